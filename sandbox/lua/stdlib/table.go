package stdlib

import (
	"math"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

func tableLibrary() *lua.Table {
	return lua.Functions{
		{"concat", concat}, {"insert", insert}, {"move", move}, {"pack", packList},
		{"remove", remove}, {"sort", sortList}, {"unpack", unpackList},
	}.Table()
}

// list is a table, or anything else with the metamethods to stand in for one.
type list struct {
	t     *lua.Thread
	value lua.Value
	table *lua.Table // nil if value is none
}

func asList(t *lua.Thread, value lua.Value) list {
	table, _ := value.(*lua.Table)
	return list{t, value, table}
}

// listArg returns an argument that is a table or has all of the metamethods.
func listArg(t *lua.Thread, arg int, metamethods ...string) list {
	l := asList(t, t.Arg(arg))
	for _, name := range metamethods {
		if l.table == nil && lua.IsNil(t.Metafield(l.value, name)) {
			t.TypeError(arg, "table")
		}
	}
	return l
}

func changedListArg(t *lua.Thread) (l list, length int64) {
	l = listArg(t, 1, "__index", "__newindex", "__len")
	return l, t.LenInt(l.value)
}

// get polls the meter, and so does every loop in this library.
func (l *list) get(i int64) lua.Value {
	l.t.Meter().Poll()
	if l.table != nil && l.table.Meta == nil {
		return l.table.GetInt(i)
	}
	return l.t.Index(l.value, lua.Int(i))
}

func (l *list) set(i int64, v lua.Value) {
	if l.isPlain() {
		l.table.SetInt(i, v)
		return
	}
	l.t.SetIndex(l.value, lua.Int(i), v)
}

func (l *list) isPlain() bool { return l.table != nil && l.table.Meta == nil && !l.table.Frozen }

// shift moves items at once, if no script could tell.
func (l *list) shift(from, to, count int64) bool {
	return l.isPlain() && l.table.Shift(from, to, count)
}

func insert(t *lua.Thread) int {
	l, length := changedListArg(t)
	at := length + 1
	switch t.NumArgs() {
	case 2:
	case 3:
		at = t.CheckInt(2)
		need(t, uint64(at-1) < uint64(length+1), 2, "position out of bounds")
		for i := length + 1; i > at && !l.shift(at, at+1, i-at); i-- {
			l.set(i, l.get(i-1))
		}
	default:
		t.Errorf("wrong number of arguments to 'insert'")
	}
	l.set(at, t.Arg(t.NumArgs()))
	return 0
}

func remove(t *lua.Thread) int {
	l, length := changedListArg(t)
	at := t.OptInt(2, length)
	if at != length && uint64(at-1) > uint64(length) {
		if t.IsLuau() {
			return 0
		}
		t.ArgError(2, "position out of bounds")
	}
	removed := l.get(at)
	if at < length && l.shift(at+1, at, length-at) {
		at = length
	}
	for ; at < length; at++ {
		l.set(at, l.get(at+1))
	}
	l.set(at, lua.Nil)
	return t.Return(removed)
}

func move(t *lua.Thread) int {
	first, last, to, targetArg := t.CheckInt(2), t.CheckInt(3), t.CheckInt(4), 5
	if lua.IsNil(t.Arg(targetArg)) {
		targetArg = 1
	}
	source, target := listArg(t, 1, "__index"), listArg(t, targetArg, "__newindex")
	if last < first {
		return t.Return(target.value)
	}
	need(t, first > 0 || last < math.MaxInt64+first, 3, "too many elements to move")
	count := last - first + 1
	need(t, to <= math.MaxInt64-count+1, 4, "destination wrap around")
	backwards := first < to && to <= last && t.Equal(source.value, target.value)
	for i := range count {
		if backwards {
			i = count - 1 - i
		}
		target.set(to+i, source.get(first+i))
	}
	return t.Return(target.value)
}

func concat(t *lua.Thread) int {
	const usual = 1 << 10
	l := listArg(t, 1, "__index", "__len")
	length := t.LenInt(l.value)
	separator, first, last := t.OptString(2, ""), t.OptInt(3, 1), t.OptInt(4, length)
	parts, size := make([]string, 0, min(max(last-first+1, 0), usual)), 0
	for i := first; i <= last; i++ {
		v := l.get(i)
		part, ok := t.AsString(v)
		if !ok {
			t.Errorf("invalid value (%s) at index %d in table for 'concat'", lua.TypeName(v), i)
		}
		parts, size = append(parts, part), size+len(part)+len(separator)
		if i == math.MaxInt64 {
			break
		}
	}
	t.Meter().Reserve(size)
	return returnString(t, strings.Join(parts, separator))
}

func packList(t *lua.Thread) int {
	packed := lua.NewTable(t.NumArgs(), 1)
	for n := 1; n <= t.NumArgs(); n++ {
		packed.SetInt(int64(n), t.Arg(n))
	}
	packed.SetString("n", lua.Int(t.NumArgs()))
	return t.Return(packed)
}

func unpackList(t *lua.Thread) int {
	l, first := asList(t, t.Arg(1)), t.OptInt(2, 1)
	last := t.OptInt(3, 0)
	if lua.IsNil(t.Arg(3)) {
		last = t.LenInt(l.value)
	}
	if first > last {
		return 0
	}
	count := int(min(uint64(last-first), math.MaxInt32)) + 1
	if !t.Grow(count) {
		t.Errorf("too many results to unpack")
	}
	for i := range count {
		t.Push(l.get(first + int64(i)))
	}
	return count
}
