package stdlib

import (
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

func stringLibrary() *lua.Table {
	return lua.Functions{
		{"byte", byteValues}, {"char", char}, {"dump", dump}, {"len", length}, {"rep", rep}, {"sub", sub},
		{"lower", rewriter(func(b []byte) { shiftCase(b, 'A', 'a') })},
		{"upper", rewriter(func(b []byte) { shiftCase(b, 'a', 'A') })},
		{"reverse", rewriter(slices.Reverse[[]byte])},
		{"pack", pack}, {"packsize", packSize}, {"unpack", unpackString},
	}.Table()
}

// startOffset turns a first position, from 1 or from the end, into an offset.
// It is at most one past the length.
func startOffset(position int64, length int) int {
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 1)-1, int64(length)+1))
}

// endOffset turns a last position into the offset after it.
func endOffset(position int64, length int) int {
	if position < 0 {
		position += int64(length) + 1
	}
	return int(min(max(position, 0), int64(length)))
}

// piece returns text[start:end]. It copies a small part of a long text, which
// would otherwise keep all of that text alive.
func piece(text string, start, end int) lua.String {
	const long = 4 << 10
	if len(text) > long && end-start < len(text)/8 {
		return lua.String(strings.Clone(text[start:end]))
	}
	return lua.String(text[start:end])
}

func length(t *lua.Thread) int { return returnInt(t, len(t.CheckString(1))) }

func sub(t *lua.Thread) int {
	text := t.CheckString(1)
	start, end := startOffset(t.CheckInt(2), len(text)), endOffset(t.OptInt(3, -1), len(text))
	t.Push(piece(text, min(start, end), end))
	return 1
}

// rewriter makes a function that changes a copy of its argument in place.
func rewriter(change func([]byte)) lua.GoFunc {
	return func(t *lua.Thread) int {
		text := t.CheckString(1)
		t.Meter().Reserve(2 * len(text))
		bytes := []byte(text)
		change(bytes)
		return returnString(t, string(bytes))
	}
}

func rep(t *lua.Thread) int {
	text, count, separator := t.CheckString(1), t.CheckInt(2), t.OptString(3, "")
	round := len(text) + len(separator)
	if count <= 0 || round == 0 {
		return returnString(t, "")
	}
	if int64(round) > math.MaxInt/count { // anything less meets the memory ceiling
		t.Errorf("resulting string too large")
	}
	t.Meter().Reserve(round * int(count))
	return returnString(t, strings.Repeat(separator+text, int(count))[len(separator):])
}

// growForSlice makes room for a result for each of count bytes.
func growForSlice(t *lua.Thread, count int) {
	if !t.Grow(count) {
		t.Errorf("stack overflow (string slice too long)")
	}
}

func byteValues(t *lua.Thread) int {
	text, first := t.CheckString(1), t.OptInt(2, 1)
	start, end := startOffset(first, len(text)), endOffset(t.OptInt(3, first), len(text))
	if start >= end {
		return 0
	}
	growForSlice(t, end-start)
	for i := start; i < end; i++ {
		t.Push(lua.Int(text[i]))
	}
	return end - start
}

func char(t *lua.Thread) int {
	bytes := make([]byte, t.NumArgs())
	for i := range bytes {
		code := t.CheckInt(i + 1)
		need(t, uint64(code) <= math.MaxUint8, i+1, "value out of range")
		bytes[i] = byte(code)
	}
	return returnString(t, string(bytes))
}

func dump(t *lua.Thread) int {
	if !t.CheckFunction(1).IsGo() {
		warnUnavailable(t, "string.dump", "binary chunks")
	}
	t.Errorf("unable to dump given function")
	return 0
}
