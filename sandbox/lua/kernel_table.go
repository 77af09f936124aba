package lua

import (
	"unsafe"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// globalField spells a global as the field of _ENV that it is.
func globalField(e *syntax.Name) *syntax.Index {
	return &syntax.Index{
		Span:   e.Span,
		Object: &syntax.Name{Span: e.Span, Name: "_ENV", Var: e.Env},
		Key:    &syntax.String{Span: e.Span, Value: e.Name},
	}
}

// field is an access by a constant name.
type field struct {
	at   *site
	name string
	key  Value
	hash uint32
	last int // where the name was last found
}

func (k *kernel) field(at *site, name string) *field {
	key := k.intern(name)
	return &field{at, string(key.(String)), key, hashString(name), 0}
}

// find returns the name's entry in a table, or nil. Tables that one expression
// sees tend to have it in the same place.
func (f *field) find(table *Table) *entry {
	if f.last < len(table.entries) {
		e := &table.entries[f.last]
		if key, ok := e.key.(String); ok && e.hash == f.hash && sameString(string(key), f.name) {
			return e
		}
	}
	at := table.findString(f.name, f.hash)
	if at < 0 {
		return nil
	}
	f.last = at
	return &table.entries[at]
}

// sameString is a == b, without a call for two uses of one constant.
func sameString(a, b string) bool {
	return len(a) == len(b) && (unsafe.StringData(a) == unsafe.StringData(b) || a == b)
}

func (f *field) get(t *Thread, object Value) operand {
	table, ok := object.(*Table)
	if !ok && isString(object) && t.vm.StringMeta != nil {
		table, ok = t.vm.StringMeta.getString("__index", indexHash).(*Table)
	}
	if ok {
		if e := f.find(table); e != nil && e.value != nil {
			return unbox(e.value)
		}
		if table.Meta == nil {
			return operand{ref: Nil}
		}
	}
	t.at = f.at
	return unbox(t.Index(object, f.key))
}

func (f *field) set(t *Thread, object operand, v Value) {
	if table, ok := object.ref.(*Table); ok && !table.Frozen {
		if e := f.find(table); e != nil && (table.Meta == nil || e.value != nil) {
			e.value = stored(v)
			return
		}
	}
	t.at = f.at
	t.SetIndex(object.box(), f.key, v)
}

func (k *kernel) index(e *syntax.Index) eval {
	at, object := k.site(int(e.End.Line), e.Object), k.source(e.Object)
	if name, ok := e.Key.(*syntax.String); ok {
		f := k.field(at, name.Value)
		if object.eval == nil {
			return func(t *Thread) operand { return f.get(t, object.plain(t).box()) }
		}
		return func(t *Thread) operand { return f.get(t, object.eval(t).box()) }
	}
	key := k.source(e.Key)
	return func(t *Thread) operand {
		object, key := both(t, object, key)
		if table, ok := object.ref.(*Table); ok {
			var v Value
			if key.isInt() {
				v = table.getInt(key.bits)
			} else {
				v = table.get(key.box())
			}
			if v != nil {
				return unbox(v)
			}
			if table.Meta == nil {
				return operand{ref: Nil}
			}
		}
		t.at = at
		return unbox(t.Index(object.box(), key.box()))
	}
}

// setter returns what sets object[key] for an index expression, on a line.
func (k *kernel) setter(e *syntax.Index, line int) func(t *Thread, object, key operand, v Value) {
	at := k.site(line, e.Object)
	if name, ok := e.Key.(*syntax.String); ok {
		f := k.field(at, name.Value)
		return func(t *Thread, object, _ operand, v Value) { f.set(t, object, v) }
	}
	return func(t *Thread, object, key operand, v Value) {
		if table, ok := object.ref.(*Table); ok && key.isInt() && table.Meta == nil && !table.Frozen {
			table.SetInt(key.bits, v)
			return
		}
		t.at = at
		t.SetIndex(object.box(), key.box(), v)
	}
}

func (k *kernel) table(e *syntax.Table) eval {
	var (
		steps         []func(*Thread, *Table)
		items, fields int
	)
	for i, f := range e.Fields {
		if f.Key != nil {
			steps = append(steps, k.keyedItem(f, items))
			fields++
			continue
		}
		position := items
		if i == len(e.Fields)-1 && isMultiple(f.Value) {
			steps = append(steps, k.lastItems(f.Value, position))
			break
		}
		value := k.expr(f.Value)
		steps = append(steps, func(t *Thread, table *Table) { table.array[position] = stored(value(t).box()) })
		items++
	}
	return func(t *Thread) operand {
		table := NewTable(items, fields)
		for _, step := range steps {
			step(t, table)
		}
		return operand{ref: table}
	}
}

// keyedItem sets a field that follows some list items, which win over it.
func (k *kernel) keyedItem(f syntax.Field, items int) func(*Thread, *Table) {
	if name, ok := f.Key.(*syntax.String); ok {
		key, hash, value := k.intern(name.Value), hashString(name.Value), k.expr(f.Value)
		return func(t *Thread, table *Table) { table.setHashed(key, hash, value(t).box()) }
	}
	at, key, value := k.site(int(f.Value.Range().End.Line)), k.source(f.Key), k.source(f.Value)
	return func(t *Thread, table *Table) {
		key, value := both(t, key, value)
		if i, ok := normalKey(key.box()).(Int); !ok || uint64(i-1) >= uint64(items) {
			t.at = at
			t.RawSet(table, key.box(), value.box())
		}
	}
}

func (k *kernel) lastItems(e syntax.Expr, position int) func(*Thread, *Table) {
	push := k.push([]syntax.Expr{e}, false)
	return func(t *Thread, table *Table) {
		top := t.NumArgs()
		push(t)
		n := t.NumArgs() - top
		table.resize(position+n, cap(table.entries))
		for i := range n {
			table.array[position+i] = stored(t.Arg(top + 1 + i))
		}
		t.state.SetTop(top)
	}
}
