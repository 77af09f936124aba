package lua

import (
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
	key  operand
	last int // where the name was last found
	hash uint32
	at   *site
}

func (k *kernel) field(at *site, name string) *field {
	return &field{key: unbox(k.intern(name)), hash: hashString(name), at: at}
}

// again returns the name's entry if it is where it was last found, as it tends
// to be in the tables that one expression sees.
func (f *field) again(table *Table) *entry {
	if table != nil && uint(f.last) < uint(len(table.entries)) && table.entries[f.last].key.sameObject(f.key) {
		return &table.entries[f.last]
	}
	return nil
}

// find returns the name's entry in a table, or nil.
func (f *field) find(table *Table) *entry {
	if e := f.again(table); e != nil {
		return e
	}
	at := table.find(f.key, f.hash)
	if at < 0 {
		return nil
	}
	f.last, table.entries[at].key = at, f.key
	return &table.entries[at]
}

// get follows a few tables of __index, as a method's lookup does, and leaves the rest to [Thread.Index].
func (f *field) get(t *Thread, object operand) operand {
	const few = 4
	table := object.table()
	if object.isString() && t.vm.StringMeta != nil {
		table = t.vm.StringMeta.indexTable()
	}
	for depth := 0; table != nil && depth < few; depth++ {
		if e := f.find(table); e != nil && !e.value.isNil() {
			return e.value
		}
		if table.Meta == nil {
			return operand{}
		}
		table = table.Meta.indexTable()
	}
	t.at = f.at
	return unbox(t.Index(object.box(), f.key.box()))
}

func (f *field) set(t *Thread, object, value operand) {
	if table := object.table(); table != nil && !table.Frozen {
		if e := f.find(table); e != nil && (table.Meta == nil || !e.value.isNil()) {
			e.value = value
			return
		}
		if table.Meta == nil {
			table.setHashed(f.key, f.hash, value)
			return
		}
	}
	t.at = f.at
	t.SetIndex(object.box(), f.key.box(), value.box())
}

func (k *kernel) index(e *syntax.Index) eval {
	at, object := k.site(int(e.End.Line), e.Object), k.expr(e.Object)
	if name, ok := e.Key.(*syntax.String); ok {
		f := k.field(at, name.Value)
		return func(t *Thread) operand {
			object := object.get(t)
			if e := f.again(object.table()); e != nil && !e.value.isNil() {
				return e.value
			}
			return f.get(t, object)
		}
	}
	key := k.expr(e.Key)
	return func(t *Thread) operand {
		object, key := object.get(t), key.get(t)
		if table := object.table(); table != nil {
			if slot := table.slot(key); slot != nil && !slot.isNil() {
				return *slot
			}
			if value := table.get(key); !value.isNil() || table.Meta == nil {
				return value
			}
		}
		t.at = at
		return unbox(t.Index(object.box(), key.box()))
	}
}

// setIndex evaluates the parts of e and then the value, and sets e on a line.
func (k *kernel) setIndex(e *syntax.Index, value source, line int) effect {
	at, object := k.site(line, e.Object), k.expr(e.Object)
	if name, ok := e.Key.(*syntax.String); ok {
		f := k.field(at, name.Value)
		return func(t *Thread) flow {
			object, value := object.get(t), value.get(t)
			table := object.table()
			if e := f.again(table); e != nil && !e.value.isNil() && !table.Frozen {
				e.value = value
			} else {
				f.set(t, object, value)
			}
			return goesOn
		}
	}
	key := k.expr(e.Key)
	return func(t *Thread) flow {
		object, key, value := object.get(t), key.get(t), value.get(t)
		if table := object.table(); table != nil && table.Meta == nil && !table.Frozen {
			if slot := table.slot(key); slot != nil {
				*slot = value
				return goesOn
			}
			if key.isInt() || key.isString() {
				table.set(key, value)
				return goesOn
			}
		}
		t.at = at
		t.SetIndex(object.box(), key.box(), value.box())
		return goesOn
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
		steps = append(steps, func(t *Thread, table *Table) { table.array[position] = value.get(t) })
		items++
	}
	return func(t *Thread) operand {
		table := NewTable(items, fields)
		for _, step := range steps {
			step(t, table)
		}
		return objectOperand(table)
	}
}

// keyedItem sets a field that follows some list items, which win over it.
func (k *kernel) keyedItem(f syntax.Field, items int) func(*Thread, *Table) {
	if name, ok := f.Key.(*syntax.String); ok {
		key, hash, value := unbox(k.intern(name.Value)), hashString(name.Value), k.expr(f.Value)
		return func(t *Thread, table *Table) { table.setHashed(key, hash, value.get(t)) }
	}
	at, key, value := k.site(int(f.Value.Range().End.Line)), k.expr(f.Key), k.expr(f.Value)
	return func(t *Thread, table *Table) {
		key, value := key.get(t).whole(), value.get(t)
		if !key.isInt() || uint64(key.integer()-1) >= uint64(items) {
			t.at = at
			t.RawSet(table, key.box(), value.box())
		}
	}
}

func (k *kernel) lastItems(e syntax.Expr, position int) func(*Thread, *Table) {
	last := k.values([]syntax.Expr{e}, false)
	return func(t *Thread, table *Table) {
		top := t.top
		last.stage(t)
		table.resize(position+t.top-top, cap(table.entries))
		copy(table.array[position:], t.slots[top:t.top])
		t.dropTo(top)
	}
}
