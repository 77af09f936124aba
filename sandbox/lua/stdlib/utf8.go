package stdlib

import (
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

const invalidUTF8 = "invalid UTF-8 code"

func utf8Library() *lua.Table {
	library := lua.Functions{
		{"char", encodeCodes}, {"codepoint", codePoints}, {"len", countCodes}, {"offset", codeOffset},
		{"codes", codeWalker(lua.NewFunction(nextCode(false)), lua.NewFunction(nextCode(true)))},
	}.Table()
	library.SetString("charpattern", lua.String("[\x00-\x7F\xC2-\xFD][\x80-\xBF]*"))
	return library
}

// continues reports whether text has a byte at i that starts no character.
func continues(text string, i int64) bool { return i < int64(len(text)) && !utf8.RuneStart(text[i]) }

// decode reads the code that starts text. Its size is 0 if the bytes are invalid.
// Lax allows surrogates, and the codes of up to 31 bits that UTF-8 once had.
func decode(text string, lax bool) (code, size int64) {
	if r, size := utf8.DecodeRuneInString(text); r != utf8.RuneError || size > 1 {
		return int64(r), int64(size)
	}
	size = int64(bits.LeadingZeros8(^text[0]))
	if !lax || size < 3 || size > 6 {
		return 0, 0
	}
	code = int64(text[0]) & (0x7f >> size)
	for i := int64(1); i < size; i++ {
		if !continues(text, i) {
			return 0, 0
		}
		code = code<<6 | int64(text[i]&0x3f)
	}
	if code < 1<<(5*size-4) { // fewer bytes would have held it
		return 0, 0
	}
	return code, size
}

// positionArg reads a position that may count from the end. It is not clamped,
// except that one before the start is 0.
func positionArg(t *lua.Thread, arg int, otherwise int64, text string) int64 {
	position := t.OptInt(arg, otherwise)
	if position < 0 {
		return max(position+int64(len(text))+1, 0)
	}
	return position
}

func encodeCodes(t *lua.Thread) int {
	var text []byte
	for arg := 1; arg <= t.NumArgs(); arg++ {
		code := t.CheckInt(arg)
		need(t, uint64(code) <= math.MaxInt32, arg, "value out of range")
		text = syntax.AppendUTF8(text, uint32(code))
	}
	return returnString(t, string(text))
}

func countCodes(t *lua.Thread) int {
	text := t.CheckString(1)
	first, last, lax := positionArg(t, 2, 1, text), positionArg(t, 3, -1, text), lua.Truthy(t.Arg(4))
	need(t, first >= 1 && first-1 <= int64(len(text)), 2, "initial position out of bounds")
	need(t, last <= int64(len(text)), 3, "final position out of bounds")
	count := 0
	for at := first - 1; at < last; count++ {
		_, size := decode(text[at:], lax)
		if size == 0 {
			return t.Return(lua.Nil, lua.Int(at+1))
		}
		at += size
	}
	return returnInt(t, count)
}

func codePoints(t *lua.Thread) int {
	text := t.CheckString(1)
	first := positionArg(t, 2, 1, text)
	last, lax := positionArg(t, 3, first, text), lua.Truthy(t.Arg(4))
	need(t, first >= 1, 2, "out of bounds")
	need(t, last <= int64(len(text)), 3, "out of bounds")
	growForSlice(t, int(max(last-first+1, 0)))
	count := 0
	for at := first - 1; at < last; count++ {
		code, size := decode(text[at:], lax)
		if size == 0 {
			t.Errorf(invalidUTF8)
		}
		t.Push(lua.Int(code))
		at += size
	}
	return count
}

func codeOffset(t *lua.Thread) int {
	text, n := t.CheckString(1), t.CheckInt(2)
	end, start := int64(len(text)), int64(1)
	if n < 0 {
		start = end + 1
	}
	at := positionArg(t, 3, start, text) - 1
	need(t, 0 <= at && at <= end, 3, "position out of bounds")
	skip := func(direction int64) {
		for at > 0 && continues(text, at) {
			at += direction
		}
	}
	if n == 0 {
		skip(-1)
	} else if continues(text, at) {
		t.Errorf("initial position is a continuation byte")
	}
	for ; n < 0 && at > 0; n++ {
		at--
		skip(-1)
	}
	for ; n > 1 && at < end; n-- {
		at++
		skip(1)
	}
	if n < 0 || n > 1 {
		return t.Return(lua.Nil)
	}
	return returnInt(t, at+1)
}

// codeWalker makes utf8.codes from its two iterators.
func codeWalker(strict, lax *lua.Function) lua.GoFunc {
	return func(t *lua.Thread) int {
		text, iterator := t.CheckString(1), strict
		need(t, !continues(text, 0), 1, invalidUTF8)
		if lua.Truthy(t.Arg(2)) {
			iterator = lax
		}
		return t.Return(iterator, lua.String(text), lua.Int(0))
	}
}

func nextCode(lax bool) lua.GoFunc {
	return func(t *lua.Thread) int {
		text := t.CheckString(1)
		at, _ := lua.ToInt(t.Arg(2))
		for at >= 0 && continues(text, at) {
			at++
		}
		if uint64(at) >= uint64(len(text)) {
			return 0
		}
		code, size := decode(text[at:], lax)
		if size == 0 || continues(text, at+size) {
			t.Errorf(invalidUTF8)
		}
		return t.Return(lua.Int(at+1), lua.Int(code))
	}
}
