package lua

import (
	"iter"
	"slices"

	glua "github.com/yuin/gopher-lua"
)

// Table is a Lua table. Its methods are raw: they run no metamethod and ignore
// [Table.Frozen]. The zero Table is empty.
//
// Like Lua 5.4's it has an array part and a hash part, and sizes them by the
// same rule, so the length of a list with holes is the same too. Traversal takes
// the array part and then the other keys in the order of insertion.
//
// gopher-lua's own table would not do: it fills the gap below a large index,
// tells 1 from 1.0, and takes kilobytes for a single field.
type Table struct {
	// Meta is the metatable, or nil.
	Meta *Table

	// Inside both parts, Go's nil marks an absent value.
	array   []Value
	entries []entry // the capacity is the size of the hash part
	buckets []int32 // positions in entries, plus one; nil for a few entries
	hint    int32   // where the last search for the length ended

	// Frozen makes a script's writes raise, as after Luau's table.freeze.
	Frozen bool
}

// NewTable returns a table with an array part of the given size, and room for
// that many other fields.
func NewTable(array, fields int) *Table {
	t := &Table{array: make([]Value, array), hint: int32(array)}
	t.allocateHash(fields)
	return t
}

// NewList returns the table {items...}. It keeps the slice.
func NewList(items []Value) *Table {
	for i, v := range items {
		items[i] = stored(v)
	}
	return &Table{array: slices.Clip(items), hint: int32(len(items))}
}

// Type makes it a [Value].
func (*Table) Type() glua.LValueType { return glua.LTTable }
func (*Table) String() string        { return "table" }

func stored(v Value) Value {
	if IsNil(v) {
		return nil
	}
	return v
}

func orNil(v Value) Value {
	if v == nil {
		return Nil
	}
	return v
}

// Get returns t[key].
func (t *Table) Get(key Value) Value { return orNil(t.get(key)) }

// GetInt returns t[i].
func (t *Table) GetInt(i int64) Value { return orNil(t.getInt(i)) }

// GetString returns t[name].
func (t *Table) GetString(name string) Value { return orNil(t.getString(name, hashString(name))) }

func (t *Table) get(key Value) Value {
	key = normalKey(key)
	switch k := key.(type) {
	case String:
		return t.getString(string(k), hashString(string(k)))
	case Int:
		return t.getInt(int64(k))
	}
	return t.valueAt(t.find(key, hashKey(key)))
}

func (t *Table) getString(name string, hash uint32) Value {
	return t.valueAt(t.findString(name, hash))
}

func (t *Table) getInt(i int64) Value {
	if slot := t.slot(i); slot != nil {
		return *slot
	}
	return t.valueAt(t.findInt(i))
}

// slot returns the place of t[i] in the array part, or nil.
func (t *Table) slot(i int64) *Value {
	if uint64(i-1) >= uint64(len(t.array)) {
		return nil
	}
	if int32(i) > t.hint {
		t.hint = int32(i)
	}
	return &t.array[i-1]
}

// normalKey turns a whole float into the integer that it equals.
func normalKey(key Value) Value {
	if f, ok := key.(Float); ok {
		if n, whole := FloatToInt(float64(f)); whole {
			return Int(n)
		}
	}
	return key
}

// Set sets t[key]. The key is neither nil nor NaN; for one that a script chose,
// use [Thread.RawSet].
func (t *Table) Set(key, v Value) {
	key = normalKey(key)
	if i, ok := key.(Int); ok {
		t.SetInt(int64(i), v)
		return
	}
	t.setHashed(key, hashKey(key), v)
}

// SetInt sets t[i].
func (t *Table) SetInt(i int64, v Value) {
	if slot := t.slot(i); slot != nil {
		*slot = stored(v)
		return
	}
	t.setHashed(Int(i), hashInt(i), v)
}

// SetString sets t[name].
func (t *Table) SetString(name string, v Value) { t.setHashed(String(name), hashString(name), v) }

// SetFunc sets t[name] to a new function.
func (t *Table) SetFunc(name string, fn GoFunc) { t.SetString(name, NewFunction(fn)) }

// Append sets t[#t+1].
func (t *Table) Append(v Value) { t.SetInt(t.Len()+1, v) }

// Len returns a border: 0 or an index with a value, with none at the next index.
func (t *Table) Len() int64 {
	size, hint := len(t.array), int(t.hint)
	switch {
	case hint > 0 && t.array[hint-1] == nil:
		border := hint - 1
		if border == 0 || t.array[border-1] == nil {
			border = int(t.borderBetween(0, int64(hint)))
		}
		if size&(size-1) == 0 && border > size/2 {
			t.hint = int32(border)
		}
		return int64(border)
	case hint < size && t.array[hint] == nil:
		return int64(hint)
	case hint < size && t.array[size-1] == nil:
		t.hint = int32(t.borderBetween(int64(hint), int64(size)))
		return int64(t.hint)
	case t.valueAt(t.findInt(int64(size)+1)) == nil:
		return int64(size)
	}
	const last = 1<<63 - 1
	present := max(int64(size), 1)
	for present < last {
		next := int64(min(uint64(present)*2, last))
		if t.peek(next) == nil {
			return t.borderBetween(present, next)
		}
		present = next
	}
	return last
}

// borderBetween bisects between an index that has a value, or 0, and one that has none.
func (t *Table) borderBetween(present, absent int64) int64 {
	for absent-present > 1 {
		if middle := present + (absent-present)/2; t.peek(middle) == nil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// peek is getInt for a positive index, and leaves the hint alone.
func (t *Table) peek(i int64) Value {
	if i <= int64(len(t.array)) {
		return t.array[i-1]
	}
	return t.valueAt(t.findInt(i))
}

// All yields the pairs in the order of next. The loop may change or clear fields.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for key, v, at := t.pairFrom(0); v != nil && yield(key.box(), v); {
			key, v, at = t.pairFrom(at)
		}
	}
}

// pairFrom returns the first pair at or after a position, which counts through
// both parts, and the position after it. At the end the value is Go's nil.
func (t *Table) pairFrom(at int) (key operand, v Value, next int) {
	for ; at < len(t.array); at++ {
		if v := t.array[at]; v != nil {
			return intOperand(int64(at + 1)), v, at + 1
		}
	}
	for ; at-len(t.array) < len(t.entries); at++ {
		if e := &t.entries[at-len(t.array)]; e.value != nil {
			return unbox(e.key), e.value, at + 1
		}
	}
	return operand{}, nil, at
}

// positionAfter returns where a traversal goes on after key, if t has that key.
func (t *Table) positionAfter(key Value) (int, bool) {
	if IsNil(key) {
		return 0, true
	}
	key = normalKey(key)
	if i, ok := key.(Int); ok && uint64(i-1) < uint64(len(t.array)) {
		return int(i), true
	}
	at := t.find(key, hashKey(key))
	return len(t.array) + at + 1, at >= 0
}

// Clone returns a shallow copy that is not frozen. It is the quick way to give
// each VM its own copy of a library.
func (t *Table) Clone() *Table {
	return &Table{
		Meta:    t.Meta,
		array:   slices.Clone(t.array),
		entries: append(make([]entry, 0, cap(t.entries)), t.entries...),
		buckets: slices.Clone(t.buckets),
		hint:    t.hint,
	}
}

// Clear removes every field.
func (t *Table) Clear() {
	clear(t.array)
	for i := range t.entries {
		t.entries[i].value = nil
	}
}
