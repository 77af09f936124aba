package luau

import (
	"encoding/binary"
	"math"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

type buffer []byte

var bufferMeta = sync.OnceValue(func() *lua.Table {
	meta := datatype.NewMetatable("buffer")
	meta.SetString("__kind", lua.String("buffer"))
	return meta
})

func newBuffer(t *lua.Thread, size int64, content string) int {
	if size < 0 || size > 1<<30 {
		t.ArgError(1, "size out of range")
	}
	t.Meter().Reserve(int(size))
	b := make(buffer, size)
	copy(b, content)
	return t.Return(&lua.Userdata{Data: b, Meta: bufferMeta()})
}

func bufferArg(t *lua.Thread, n int) buffer { return lua.CheckData[buffer](t, n, "buffer") }

// part returns size bytes of the buffer in argument n, from an offset on.
func part(t *lua.Thread, n int, offset, size int64) []byte {
	b := bufferArg(t, n)
	if offset < 0 || size < 0 || size > int64(len(b))-offset {
		t.Errorf("buffer access out of bounds")
	}
	return b[offset:][:size]
}

// rest is an optional count, which defaults to the end of a buffer.
func rest(t *lua.Thread, n, bufferAt int, offset int64) int64 {
	return t.OptInt(n, int64(len(bufferArg(t, bufferAt)))-offset)
}

// numberAccess returns readNAME and writeNAME for a number of that many bytes.
func numberAccess(name string, size int64, decode func(uint64) float64, encode func(*lua.Thread) uint64) lua.Functions {
	return lua.Functions{
		{"read" + name, func(t *lua.Thread) int {
			var bytes [8]byte
			copy(bytes[:], part(t, 1, t.CheckInt(2), size))
			return t.Return(lua.Float(decode(binary.LittleEndian.Uint64(bytes[:]))))
		}},
		{"write" + name, func(t *lua.Thread) int {
			copy(part(t, 1, t.CheckInt(2), size), binary.LittleEndian.AppendUint64(nil, encode(t)))
			return 0
		}},
	}
}

func integerAccess[T int8 | uint8 | int16 | uint16 | int32 | uint32](name string) lua.Functions {
	return numberAccess(name, int64(binary.Size(T(0))),
		func(bits uint64) float64 { return float64(T(bits)) }, func(t *lua.Thread) uint64 { return uint64(word(t, 3)) })
}

// bitRange returns the bytes that hold the bits which arguments 2 and 3 name.
func bitRange(t *lua.Thread) (bytes []byte, value uint64, shift int64, mask uint64) {
	offset, count := t.CheckInt(2), t.CheckInt(3)
	if count < 0 || count > 32 {
		t.Errorf("bit count is out of range of [0; 32]")
	}
	var padded [8]byte
	bytes = part(t, 1, offset>>3, (offset&7+count+7)/8)
	copy(padded[:], bytes)
	return bytes, binary.LittleEndian.Uint64(padded[:]), offset & 7, 1<<count - 1
}

func bufferLibrary() lua.Functions {
	library := lua.Functions{
		{"create", func(t *lua.Thread) int { return newBuffer(t, t.CheckInt(1), "") }},
		{"fromstring", func(t *lua.Thread) int { return newBuffer(t, int64(len(t.CheckString(1))), t.CheckString(1)) }},
		{"len", func(t *lua.Thread) int { return t.Return(lua.Int(len(bufferArg(t, 1)))) }},
		{"tostring", func(t *lua.Thread) int { return returnBytes(t, bufferArg(t, 1)) }},
		{"readstring", func(t *lua.Thread) int { return returnBytes(t, part(t, 1, t.CheckInt(2), t.CheckInt(3))) }},
		{"writestring", func(t *lua.Thread) int {
			text := t.CheckString(3)
			count := t.OptInt(4, int64(len(text)))
			if count > int64(len(text)) {
				t.Errorf("string length overflow")
			}
			copy(part(t, 1, t.CheckInt(2), count), text)
			return 0
		}},
		{"copy", func(t *lua.Thread) int {
			from := t.OptInt(4, 0)
			count := rest(t, 5, 3, from)
			copy(part(t, 1, t.CheckInt(2), count), part(t, 3, from, count))
			return 0
		}},
		{"fill", func(t *lua.Thread) int {
			filled, value := part(t, 1, t.CheckInt(2), rest(t, 4, 1, t.CheckInt(2))), byte(word(t, 3))
			for i := range filled {
				filled[i] = value
			}
			return 0
		}},
		{"readbits", func(t *lua.Thread) int {
			_, value, shift, mask := bitRange(t)
			return t.Return(lua.Float(value >> shift & mask))
		}},
		{"writebits", func(t *lua.Thread) int {
			bytes, value, shift, mask := bitRange(t)
			copy(bytes, binary.LittleEndian.AppendUint64(nil, value&^(mask<<shift)|uint64(word(t, 4))&mask<<shift))
			return 0
		}},
	}
	for _, access := range []lua.Functions{
		integerAccess[int8]("i8"), integerAccess[uint8]("u8"), integerAccess[int16]("i16"),
		integerAccess[uint16]("u16"), integerAccess[int32]("i32"), integerAccess[uint32]("u32"),
		numberAccess("f32", 4, func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
			func(t *lua.Thread) uint64 { return uint64(math.Float32bits(float32(t.CheckFloat(3)))) }),
		numberAccess("f64", 8, math.Float64frombits, func(t *lua.Thread) uint64 { return math.Float64bits(t.CheckFloat(3)) }),
	} {
		library = append(library, access...)
	}
	return library
}

func returnBytes(t *lua.Thread, b []byte) int {
	t.Meter().Reserve(len(b))
	return t.Return(lua.String(b))
}
