package lua

import "math"

// maxMetaChain is Lua's limit on a chain of __index or __newindex tables.
const maxMetaChain = 2000

// Metatable returns the metatable of v, whatever its __metatable says, or nil.
func (t *Thread) Metatable(v Value) *Table {
	switch v := v.(type) {
	case *Table:
		return v.Meta
	case *Userdata:
		return v.Meta
	case String:
		return t.vm.StringMeta
	}
	return nil
}

// Metafield returns a field of v's metatable, or Nil.
func (t *Thread) Metafield(v Value, name string) Value {
	if meta := t.Metatable(v); meta != nil {
		return meta.GetString(name)
	}
	return Nil
}

// callMeta calls a metamethod. It may yield if an operator of Lua 5.4 called it.
func (t *Thread) callMeta(event string, handler Value, args ...Value) Value {
	if t.at == nil || t.IsLuau() {
		return t.Call1(handler, args...)
	}
	if fn, ok := handler.(*Function); !ok || fn.IsGo() { // these may have to name it
		t.at = t.at.withoutNames()
		t.at.operands[0] = origin{"metamethod", event[2:]}
	}
	return t.call1(handler, args...)
}

// Index returns object[key].
func (t *Thread) Index(object, key Value) Value {
	for depth := range maxMetaChain {
		table, isTable := object.(*Table)
		if isTable {
			if v := table.get(unbox(key)); !v.isNil() {
				return v.box()
			}
		}
		handler := t.Metafield(object, "__index")
		if _, ok := handler.(*Function); ok {
			return t.callMeta("__index", handler, object, key)
		}
		if IsNil(handler) {
			if !isTable {
				t.failIndex(object, key, depth)
			}
			return Nil
		}
		object = handler
	}
	t.fail("'__index' chain too long; possible loop")
	return Nil
}

// SetIndex sets object[key].
func (t *Thread) SetIndex(object, key, v Value) {
	for depth := range maxMetaChain {
		handler := t.Metafield(object, "__newindex")
		if table, ok := object.(*Table); ok && (IsNil(handler) || !table.get(unbox(key)).isNil()) {
			t.RawSet(table, key, v)
			return
		}
		if _, ok := handler.(*Function); ok {
			t.callMeta("__newindex", handler, object, key, v)
			return
		}
		if IsNil(handler) {
			t.failIndex(object, key, depth)
		}
		object = handler
	}
	t.fail("'__newindex' chain too long; possible loop")
}

func (t *Thread) failIndex(object, key Value, depth int) {
	if t.IsLuau() {
		if name, ok := key.(String); ok {
			t.fail("attempt to index %s with '%s'", t.typeNameOf(object), string(name))
		}
		t.fail("attempt to index %s with %s", t.typeNameOf(object), t.typeNameOf(key))
	}
	if depth > 0 {
		t.at = t.at.withoutNames()
	}
	t.failOperand("index", object, 0)
}

// RawSet is rawset. It raises for a nil or NaN key, and for a frozen table.
func (t *Thread) RawSet(table *Table, key, v Value) {
	t.CheckWritable(table)
	if IsNil(key) {
		t.fail("table index is nil")
	}
	if f, ok := key.(Float); ok && math.IsNaN(float64(f)) {
		t.fail("table index is NaN")
	}
	table.Set(key, v)
}

// CheckWritable raises if table is frozen.
func (t *Thread) CheckWritable(table *Table) {
	if table.Frozen {
		t.fail("attempt to modify a readonly table")
	}
}

// Len returns #v, which a __len may make any value.
func (t *Thread) Len(v Value) Value {
	if s, ok := v.(String); ok {
		return Int(len(s))
	}
	if handler := t.Metafield(v, "__len"); !IsNil(handler) {
		return t.callMeta("__len", handler, v, v)
	}
	table, ok := v.(*Table)
	if !ok {
		t.failOperand("get length of", v, 0)
	}
	return Int(table.Len())
}

// LenInt returns #v, and raises unless that is an integer.
func (t *Thread) LenInt(v Value) int64 {
	if table, ok := v.(*Table); ok && table.Meta == nil {
		return table.Len()
	}
	n, ok := ToInt(t.Len(v))
	if !ok {
		t.Errorf("object length is not an integer")
	}
	return n
}
