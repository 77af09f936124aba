package stdlib

import (
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

const (
	integerSize = 8  // of a Lua integer
	wordSize    = 4  // of a C int, long and size_t in the app
	maxIntSize  = 16 // that a format may ask for
	nativeAlign = 8
)

type packKind uint8

const (
	packSigned packKind = iota
	packUnsigned
	packFloat
	packFixed      // c
	packCounted    // s
	packTerminated // z
	packPadding    // x
	packAlign      // X
	packNothing
)

// packItem is one option of a format, and the zero bytes that come before it.
type packItem struct {
	kind          packKind
	size, padding int
}

// packFormat reads the format of string.pack and its kin.
type packFormat struct {
	t        *lua.Thread
	rest     string
	big      bool // most significant byte first
	maxAlign int
}

func newPackFormat(t *lua.Thread) *packFormat {
	format, _, _ := strings.Cut(t.CheckString(1), "\x00")
	return &packFormat{t: t, rest: format, maxAlign: 1}
}

func (f *packFormat) number(otherwise int) int {
	if f.rest == "" || !isDigit(f.rest[0]) {
		return otherwise
	}
	n := 0
	for f.rest != "" && isDigit(f.rest[0]) && n <= (math.MaxInt32-9)/10 {
		n, f.rest = n*10+int(f.rest[0]-'0'), f.rest[1:]
	}
	return n
}

func (f *packFormat) intSize(otherwise int) int {
	size := f.number(otherwise)
	if size < 1 || size > maxIntSize {
		f.t.Errorf("integral size (%d) out of limits [1,%d]", size, maxIntSize)
	}
	return size
}

func (f *packFormat) option() (kind packKind, size int) {
	name := f.rest[0]
	f.rest = f.rest[1:]
	if kind = packSigned; name < 'a' {
		kind = packUnsigned
	}
	switch name {
	case 'b', 'B':
		return kind, 1
	case 'h', 'H':
		return kind, 2
	case 'l', 'L', 'T':
		return kind, wordSize
	case 'j', 'J':
		return kind, integerSize
	case 'i', 'I':
		return kind, f.intSize(wordSize)
	case 'f':
		return packFloat, 4
	case 'd', 'n':
		return packFloat, 8
	case 's':
		return packCounted, f.intSize(wordSize)
	case 'c':
		if size = f.number(-1); size < 0 {
			f.t.Errorf("missing size for format option 'c'")
		}
		return packFixed, size
	case 'z':
		return packTerminated, 0
	case 'x':
		return packPadding, 1
	case 'X':
		return packAlign, 0
	case '<', '>', '=':
		f.big = name == '>'
	case '!':
		f.maxAlign = f.intSize(nativeAlign)
	case ' ':
	default:
		f.t.Errorf("invalid format option '%s'", []byte{name})
	}
	return packNothing, 0
}

// next reads the item that is to stand at offset.
func (f *packFormat) next(offset int) (item packItem) {
	f.t.Meter().Poll()
	item.kind, item.size = f.option()
	align := item.size
	if item.kind == packAlign {
		like := packFixed
		if f.rest != "" {
			like, align = f.option()
		}
		need(f.t, like != packFixed && align != 0, 1, "invalid next option for option 'X'")
	}
	if align > 1 && item.kind != packFixed {
		align = min(align, f.maxAlign)
		need(f.t, align&(align-1) == 0, 1, "format asks for alignment not power of 2")
		item.padding = -offset & (align - 1)
	}
	return item
}

func (f *packFormat) writeInteger(out *buffer, n uint64, size int, negative bool) {
	bytes := make([]byte, size)
	for i := range bytes {
		if bytes[i] = byte(n >> (8 * i)); i >= integerSize && negative {
			bytes[i] = 0xff
		}
	}
	if f.big {
		slices.Reverse(bytes)
	}
	out.write(string(bytes))
}

func (f *packFormat) readInteger(data string, signed bool) int64 {
	bytes := []byte(data)
	if f.big {
		slices.Reverse(bytes)
	}
	used := min(len(bytes), integerSize)
	var n int64
	for i, b := range bytes[:used] {
		n |= int64(b) << (8 * i)
	}
	var extension byte
	if spare := 64 - 8*used; signed {
		n = n << spare >> spare
		extension = byte(n >> 63)
	}
	if slices.ContainsFunc(bytes[used:], func(b byte) bool { return b != extension }) {
		f.t.Errorf("%d-byte integer does not fit into Lua Integer", len(bytes))
	}
	return n
}

func (b *buffer) writeZeros(count int) {
	b.grow(count)
	b.bytes = appendRepeat(b.bytes, 0, count)
}

func pack(t *lua.Thread) int {
	f, out := newPackFormat(t), buffer{meter: t.Meter()}
	t.Push(lua.Nil) // as in Lua, the first missing value is called nil
	for arg := 2; f.rest != ""; {
		item := f.next(len(out.bytes))
		out.writeZeros(item.padding)
		if item.kind >= packPadding {
			out.writeZeros(item.size)
			continue
		}
		f.writeValue(&out, item, arg)
		arg++
	}
	return returnString(t, out.text())
}

func (f *packFormat) writeValue(out *buffer, item packItem, arg int) {
	t, bits := f.t, 8*item.size
	fits := func(n int64) bool { return item.size >= integerSize || uint64(n) < 1<<bits }
	switch item.kind {
	case packSigned:
		n := t.CheckInt(arg)
		need(t, fits(n+1<<(bits-1)), arg, "integer overflow")
		f.writeInteger(out, uint64(n), item.size, n < 0)
	case packUnsigned:
		n := t.CheckInt(arg)
		need(t, fits(n), arg, "unsigned overflow")
		f.writeInteger(out, uint64(n), item.size, false)
	case packFloat:
		x := t.CheckFloat(arg)
		pattern := math.Float64bits(x)
		if item.size == 4 {
			pattern = uint64(math.Float32bits(float32(x)))
		}
		f.writeInteger(out, pattern, item.size, false)
	case packFixed:
		text := t.CheckString(arg)
		need(t, len(text) <= item.size, arg, "string longer than given size")
		out.write(text)
		out.writeZeros(item.size - len(text))
	case packCounted:
		text := t.CheckString(arg)
		need(t, fits(int64(len(text))), arg, "string length does not fit in given size")
		f.writeInteger(out, uint64(len(text)), item.size, false)
		out.write(text)
	default:
		text := t.CheckString(arg)
		need(t, strings.IndexByte(text, 0) < 0, arg, "string contains zeros")
		out.write(text)
		out.writeZeros(1)
	}
}

func packSize(t *lua.Thread) int {
	f, total := newPackFormat(t), 0
	for f.rest != "" {
		item := f.next(total)
		need(t, item.kind != packCounted && item.kind != packTerminated, 1, "variable-length format")
		total += item.padding + item.size
		need(t, total <= math.MaxInt32, 1, "format result too large")
	}
	return returnInt(t, total)
}

func unpackString(t *lua.Thread) int {
	f, data := newPackFormat(t), t.CheckString(2)
	at := startOffset(t.OptInt(3, 1), len(data))
	need(t, at <= len(data), 3, "initial position out of string")
	var values []lua.Value
	for f.rest != "" {
		item := f.next(at)
		need(t, item.padding+item.size <= len(data)-at, 2, "data string too short")
		at += item.padding + item.size
		if item.kind < packPadding {
			value, extra := f.readValue(item, data[at-item.size:at], data[at:])
			values, at = append(values, value), at+extra
		}
	}
	return t.Return(append(values, lua.Int(at+1))...)
}

// readValue reads an item from its own bytes, and says how many of the rest it took too.
func (f *packFormat) readValue(item packItem, own, rest string) (value lua.Value, extra int) {
	switch item.kind {
	case packFixed:
		return lua.String(own), 0
	case packTerminated:
		text, _, ended := strings.Cut(rest, "\x00")
		need(f.t, ended, 2, "unfinished string for format 'z'")
		return lua.String(text), len(text) + 1
	}
	n := f.readInteger(own, item.kind == packSigned)
	switch {
	case item.kind == packCounted:
		need(f.t, uint64(n) <= uint64(len(rest)), 2, "data string too short")
		return lua.String(rest[:n]), int(n)
	case item.kind != packFloat:
		return lua.Int(n), 0
	case item.size == 4:
		return lua.Float(math.Float32frombits(uint32(n))), 0
	}
	return lua.Float(math.Float64frombits(uint64(n))), 0
}
