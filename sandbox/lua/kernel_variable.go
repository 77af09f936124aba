package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func inCell(v *syntax.Variable) bool { return v.Assigned && (v.Captured || v.Owner == nil) }

// slotOf returns the slot that holds a variable or its cell, unless a record does.
func (k *kernel) slotOf(v *syntax.Variable) (int, bool) {
	if slot, ok := k.slots[v]; ok {
		return slot, true
	}
	if p := k.placeOf(v); !p.inRecord {
		return k.register(p.register), true
	}
	return 0, false
}

// holder evaluates to a variable's cell if it has one, and else to its value.
func (k *kernel) holder(v *syntax.Variable) eval {
	if slot, ok := k.slotOf(v); ok {
		return readSlot(slot)
	}
	p := k.placeOf(v)
	slot, index := k.register(p.register), p.index
	return func(t *Thread) operand { return t.slot(slot).ref.(*record).items[index] }
}

func (k *kernel) setHolder(v *syntax.Variable) store {
	slot, ok := k.slotOf(v)
	if !ok {
		p := k.placeOf(v)
		slot, index := k.register(p.register), p.index
		return func(t *Thread, o operand) { t.slot(slot).ref.(*record).items[index] = o }
	}
	k.noteWrite(v, slot)
	return writeSlot(slot)
}

// noteWrite makes the kernel return a variable that it was given.
func (k *kernel) noteWrite(v *syntax.Variable, slot int) {
	_, own := k.slots[v]
	if !own && !slices.ContainsFunc(k.writes, func(a argument) bool { return a.slot == slot }) {
		k.writes = append(k.writes, argument{ident(k.placeOf(v).register), slot})
	}
}

func (k *kernel) read(v *syntax.Variable) eval {
	holder := k.holder(v)
	if !inCell(v) {
		return holder
	}
	return func(t *Thread) operand { return holder(t).ref.(*cell).value }
}

func (k *kernel) write(v *syntax.Variable) store {
	if !inCell(v) {
		return k.setHolder(v)
	}
	holder := k.holder(v)
	return func(t *Thread, o operand) { holder(t).ref.(*cell).value = o }
}

// declare finds a place for a new variable, and returns what initialises it.
func (k *kernel) declare(v *syntax.Variable) store {
	outlives := len(v.Uses) > 0 && v.Uses[len(v.Uses)-1].Start.Offset >= k.end
	switch {
	case !outlives:
		k.slots[v] = k.reserve(1)
	case k.hasRoom(1):
		k.slots[v], k.places[v] = k.reserve(1), place{register: k.newRegister()}
		k.declared = append(k.declared, argument{ident(k.places[v].register), k.slots[v]})
	default:
		k.spill(v)
	}
	return k.initialise(v)
}

func (k *kernel) initialise(v *syntax.Variable) store {
	set := k.setHolder(v)
	if !inCell(v) {
		return set
	}
	return func(t *Thread, o operand) { set(t, operand{ref: &cell{value: o}}) }
}

// closure evaluates a function expression. self, if not nil, is a variable that
// is about to hold the result and never anything else.
func (k *kernel) closure(e *syntax.Function, self *syntax.Variable) eval {
	proto, captured := k.function(e)
	own := slices.Index(captured, self)
	holders := make([]eval, len(captured))
	for i, v := range captured {
		holders[i] = k.holder(v)
	}
	return func(t *Thread) operand {
		items := make([]operand, len(holders))
		for i, holder := range holders {
			items[i] = holder(t)
		}
		fn := operand{ref: newClosure(proto, items)}
		if own >= 0 {
			items[own] = fn
		}
		return fn
	}
}
