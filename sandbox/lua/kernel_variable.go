package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func inCell(v *syntax.Variable) bool { return v.Assigned && (v.Captured || v.Owner == nil) }

// slotOf returns the slot that holds a variable or its cell, unless a list does.
func (k *kernel) slotOf(v *syntax.Variable) (int, bool) {
	if slot, ok := k.slots[v]; ok {
		return slot, true
	}
	if p := k.placeOf(v); !p.inList {
		return k.register(p.register), true
	}
	return 0, false
}

// holder evaluates to a variable's cell if it has one, and else to its value.
func (k *kernel) holder(v *syntax.Variable) source {
	if slot, ok := k.slotOf(v); ok {
		return source{slot: slot}
	}
	p := k.placeOf(v)
	slot, index := k.register(p.register), p.index
	if p.register == capturedRegister {
		return k.invariant(v, source{eval: func(t *Thread) operand { return t.frame[slot].function().captured[index] }})
	}
	return source{eval: func(t *Thread) operand { return t.frame[slot].items()[index] }}
}

// target is where a value goes: through store, or if that is nil into slot.
type target struct {
	store store
	slot  int
}

func (to target) set(t *Thread, o operand) {
	if to.store != nil {
		to.store(t, o)
	} else {
		t.frame[to.slot] = o
	}
}

func (k *kernel) setHolder(v *syntax.Variable) target {
	slot, ok := k.slotOf(v)
	if !ok {
		p := k.placeOf(v)
		slot, index := k.register(p.register), p.index
		return target{store: func(t *Thread, o operand) { t.frame[slot].items()[index] = o }}
	}
	k.noteWrite(v, slot)
	return target{slot: slot}
}

// noteWrite makes the kernel return a variable that it was given.
func (k *kernel) noteWrite(v *syntax.Variable, slot int) {
	_, own := k.slots[v]
	if !own && !slices.ContainsFunc(k.writes, func(a argument) bool { return a.slot == slot }) {
		k.writes = append(k.writes, argument{ident(k.placeOf(v).register), slot})
	}
}

func (k *kernel) read(v *syntax.Variable) source {
	holder := k.holder(v)
	if !inCell(v) {
		return holder
	}
	return source{eval: func(t *Thread) operand { return holder.get(t).cell().value }}
}

func (k *kernel) write(v *syntax.Variable) target {
	if !inCell(v) {
		return k.setHolder(v)
	}
	holder := k.holder(v)
	return target{store: func(t *Thread, o operand) { holder.get(t).cell().value = o }}
}

// declare finds a place for a new variable, and returns what initialises it.
func (k *kernel) declare(v *syntax.Variable) target {
	outlives := len(v.Uses) > 0 && v.Uses[len(v.Uses)-1].Start.Offset >= k.end
	switch {
	case !outlives:
		k.slots[v] = k.reserve(1)
	case k.hasRoom(1):
		k.slots[v], k.places[v] = k.keep(), place{register: k.newRegister()}
		k.declared = append(k.declared, argument{ident(k.places[v].register), k.slots[v]})
	default:
		k.spill(v)
	}
	return k.initialise(v)
}

func (k *kernel) declareAll(vars []*syntax.Variable) []target {
	targets := make([]target, len(vars))
	for i, v := range vars {
		targets[i] = k.declare(v)
	}
	return targets
}

func (k *kernel) initialise(v *syntax.Variable) target {
	holder := k.setHolder(v)
	if !inCell(v) {
		return holder
	}
	return target{store: func(t *Thread, o operand) { holder.set(t, objectOperand(&cell{value: o})) }}
}

// closure evaluates a function expression. self, if not nil, is a variable that
// is about to hold the result and never anything else.
func (k *kernel) closure(e *syntax.Function, self *syntax.Variable) eval {
	body, own := k.compiler.body(e), slices.Index(e.Captures, self)
	holders := make([]source, len(e.Captures))
	for i, v := range e.Captures {
		holders[i] = k.holder(v)
	}
	return func(t *Thread) operand {
		captured := make([]operand, len(holders))
		for i, holder := range holders {
			captured[i] = holder.get(t)
		}
		fn := objectOperand(&Function{body: body, captured: captured})
		if own >= 0 {
			captured[own] = fn
		}
		return fn
	}
}
