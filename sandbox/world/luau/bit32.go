package luau

import (
	"math"
	"math/bits"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// word reads an argument modulo 2^32.
func word(t *lua.Thread, n int) uint32 {
	return uint32(int64(math.Mod(t.CheckFloat(n), 1<<32)))
}

func givingWord(f func(t *lua.Thread) uint32) lua.GoFunc {
	return func(t *lua.Thread) int { return t.Return(lua.Float(f(t))) }
}

func folding(start uint32, f func(a, b uint32) uint32) func(*lua.Thread) uint32 {
	return func(t *lua.Thread) uint32 {
		result := start
		for n := range t.NumArgs() {
			result = f(result, word(t, n+1))
		}
		return result
	}
}

func shifting(f func(x uint32, by int) uint32) lua.GoFunc {
	return givingWord(func(t *lua.Thread) uint32 { return f(word(t, 1), int(int32(t.CheckInt(2)))) })
}

func shiftLeft(x uint32, by int) uint32 {
	if by < 0 {
		return x >> -by
	}
	return x << by
}

// bitField reads a field's start and width, from argument n on.
func bitField(t *lua.Thread, n int) (start int64, mask uint32) {
	start, width := t.CheckInt(n), t.OptInt(n+1, 1)
	switch {
	case start < 0:
		t.ArgError(n, "field cannot be negative")
	case width < 1:
		t.ArgError(n+1, "width must be positive")
	case width > 32-start:
		t.Errorf("trying to access non-existent bits")
	}
	return start, 1<<width - 1
}

func bit32Library() lua.Functions {
	and := folding(math.MaxUint32, func(a, b uint32) uint32 { return a & b })
	return lua.Functions{
		{"band", givingWord(and)},
		{"btest", func(t *lua.Thread) int { return t.Return(lua.Bool(and(t) != 0)) }},
		{"bor", givingWord(folding(0, func(a, b uint32) uint32 { return a | b }))},
		{"bxor", givingWord(folding(0, func(a, b uint32) uint32 { return a ^ b }))},
		{"bnot", givingWord(func(t *lua.Thread) uint32 { return ^word(t, 1) })},
		{"byteswap", givingWord(func(t *lua.Thread) uint32 { return bits.ReverseBytes32(word(t, 1)) })},
		{"countlz", givingWord(func(t *lua.Thread) uint32 { return uint32(bits.LeadingZeros32(word(t, 1))) })},
		{"countrz", givingWord(func(t *lua.Thread) uint32 { return uint32(bits.TrailingZeros32(word(t, 1))) })},
		{"lshift", shifting(shiftLeft)},
		{"rshift", shifting(func(x uint32, by int) uint32 { return shiftLeft(x, -by) })},
		{"lrotate", shifting(bits.RotateLeft32)},
		{"rrotate", shifting(func(x uint32, by int) uint32 { return bits.RotateLeft32(x, -by) })},
		{"arshift", shifting(func(x uint32, by int) uint32 {
			if by < 0 {
				return x << -by
			}
			return uint32(int32(x) >> by)
		})},
		{"extract", givingWord(func(t *lua.Thread) uint32 {
			start, mask := bitField(t, 2)
			return word(t, 1) >> start & mask
		})},
		{"replace", givingWord(func(t *lua.Thread) uint32 {
			start, mask := bitField(t, 3)
			return word(t, 1)&^(mask<<start) | word(t, 2)&mask<<start
		})},
	}
}
