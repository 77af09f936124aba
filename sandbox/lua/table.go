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

	array   []operand
	entries []entry // the capacity is the size of the hash part
	buckets []int32 // positions in entries, plus one; nil for a few entries
	hint    int32   // where the last search for the length ended

	// Frozen makes a script's writes raise, as after Luau's table.freeze.
	Frozen bool
}

// NewTable returns a table with an array part of the given size, and room for
// that many other fields.
func NewTable(array, fields int) *Table {
	t := &Table{array: make([]operand, array), hint: int32(array)}
	t.allocateHash(fields)
	return t
}

// NewList returns the table {items...}.
func NewList(items []Value) *Table {
	t := NewTable(len(items), 0)
	for i, v := range items {
		t.array[i] = unbox(v)
	}
	return t
}

// Type makes it a [Value].
func (*Table) Type() glua.LValueType { return glua.LTTable }
func (*Table) String() string        { return "table" }

// Get returns t[key].
func (t *Table) Get(key Value) Value { return t.get(unbox(key)).box() }

// GetInt returns t[i].
func (t *Table) GetInt(i int64) Value { return t.get(intOperand(i)).box() }

// GetString returns t[name].
func (t *Table) GetString(name string) Value {
	return t.valueAt(t.findString(name, hashString(name))).box()
}

var indexHash = hashString("__index")

// indexTable returns the __index of a metatable if that is a table, or else nil.
func (t *Table) indexTable() *Table { return t.valueAt(t.findString("__index", indexHash)).table() }

func (t *Table) get(key operand) operand {
	key = key.whole()
	if slot := t.slot(key); slot != nil {
		return *slot
	}
	return t.valueAt(t.find(key, hashKey(key)))
}

func (t *Table) inArray(key operand) bool {
	return key.isInt() && uint64(key.integer()-1) < uint64(len(t.array))
}

// slot returns the place of an integer key in the array part, or nil.
func (t *Table) slot(key operand) *operand {
	if !t.inArray(key) {
		return nil
	}
	i := key.integer()
	if int32(i) > t.hint {
		t.hint = int32(i)
	}
	return &t.array[i-1]
}

// Set sets t[key]. The key is neither nil nor NaN; for one that a script chose,
// use [Thread.RawSet].
func (t *Table) Set(key, v Value) { t.set(unbox(key), unbox(v)) }

// SetInt sets t[i].
func (t *Table) SetInt(i int64, v Value) { t.set(intOperand(i), unbox(v)) }

// SetString sets t[name].
func (t *Table) SetString(name string, v Value) { t.Set(String(name), v) }

func (t *Table) set(key, value operand) {
	key = key.whole()
	if slot := t.slot(key); slot != nil {
		*slot = value
		return
	}
	t.setHashed(key, hashKey(key), value)
}

// SetFunc sets t[name] to a new function.
func (t *Table) SetFunc(name string, fn GoFunc) { t.SetString(name, NewFunction(fn)) }

// Append sets t[#t+1].
func (t *Table) Append(v Value) { t.SetInt(t.Len()+1, v) }

// Shift copies count items from one index to another, if both stretches lie in the
// array part. It reports whether they do.
func (t *Table) Shift(from, to, count int64) bool {
	if count < 1 || min(from, to) < 1 || t.slot(intOperand(max(from, to)+count-1)) == nil {
		return false
	}
	copy(t.array[to-1:], t.array[from-1:][:count])
	return true
}

// Len returns a border: 0 or an index with a value, with none at the next index.
func (t *Table) Len() int64 {
	size, hint := len(t.array), int(t.hint)
	switch {
	case hint > 0 && t.array[hint-1].isNil():
		border := hint - 1
		if border == 0 || t.array[border-1].isNil() {
			border = int(t.borderBetween(0, int64(hint)))
		}
		if size&(size-1) == 0 && border > size/2 {
			t.hint = int32(border)
		}
		return int64(border)
	case hint < size && t.array[hint].isNil():
		return int64(hint)
	case hint < size && t.array[size-1].isNil():
		t.hint = int32(t.borderBetween(int64(hint), int64(size)))
		return int64(t.hint)
	case t.peek(int64(size) + 1).isNil():
		return int64(size)
	}
	const last = 1<<63 - 1
	present := max(int64(size), 1)
	for present < last {
		next := int64(min(uint64(present)*2, last))
		if t.peek(next).isNil() {
			return t.borderBetween(present, next)
		}
		present = next
	}
	return last
}

// borderBetween bisects between an index that has a value, or 0, and one that has none.
func (t *Table) borderBetween(present, absent int64) int64 {
	for absent-present > 1 {
		if middle := present + (absent-present)/2; t.peek(middle).isNil() {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// peek is get for a positive index, and leaves the hint alone.
func (t *Table) peek(i int64) operand {
	if i <= int64(len(t.array)) {
		return t.array[i-1]
	}
	return t.valueAt(t.find(intOperand(i), hashInt(i)))
}

// All yields the pairs in the order of next. The loop may change or clear fields.
func (t *Table) All() iter.Seq2[Value, Value] {
	return func(yield func(key, v Value) bool) {
		for key, v, at := t.pairFrom(0); !v.isNil() && yield(key.box(), v.box()); {
			key, v, at = t.pairFrom(at)
		}
	}
}

// pairFrom returns the first pair at or after a position, which counts through
// both parts, and the position after it. At the end the value is nil.
func (t *Table) pairFrom(at int) (key, v operand, next int) {
	for ; at < len(t.array); at++ {
		if v := t.array[at]; !v.isNil() {
			return intOperand(int64(at + 1)), v, at + 1
		}
	}
	for ; at-len(t.array) < len(t.entries); at++ {
		if e := &t.entries[at-len(t.array)]; !e.value.isNil() {
			return e.key, e.value, at + 1
		}
	}
	return operand{}, operand{}, at
}

// positionAfter returns where a traversal goes on after key, if t has that key.
func (t *Table) positionAfter(key operand) (int, bool) {
	if key = key.whole(); key.isNil() {
		return 0, true
	}
	if t.inArray(key) {
		return int(key.integer()), true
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
		t.entries[i].value = operand{}
	}
}
