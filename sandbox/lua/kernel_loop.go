package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// turn runs a loop's body once, and reports how the loop ends if it does.
func (t *Thread) turn(at *site, body effect) (f flow, ends bool) {
	t.at = at
	t.vm.meter.Poll()
	switch body(t) {
	case broke:
		return goesOn, true
	case returned:
		return returned, true
	}
	return goesOn, false
}

func (k *kernel) while(s *syntax.While) effect {
	at, cond, body := k.site(s.Line()), k.test(s.Cond), k.block(s.Body.Stmts)
	return func(t *Thread) flow {
		for cond(t) {
			if f, ends := t.turn(at, body); ends {
				return f
			}
		}
		return goesOn
	}
}

func (k *kernel) repeat(s *syntax.Repeat) effect {
	at, body, cond := k.site(s.Line()), k.block(s.Body.Stmts), k.test(s.Cond)
	return func(t *Thread) flow {
		for {
			if f, ends := t.turn(at, body); ends || cond(t) {
				return f
			}
		}
	}
}

// counter returns what evaluates the head of a numeric for.
func (k *kernel) counter(s *syntax.NumericFor) func(*Thread) counter {
	at, first, limit, step := k.site(s.Line()), k.expr(s.First), k.expr(s.Limit), constantEval(Int(1))
	if s.Step != nil {
		step = k.expr(s.Step)
	}
	return func(t *Thread) counter { return t.count(at, first(t), limit(t), step(t)) }
}

func (k *kernel) numericFor(s *syntax.NumericFor) effect {
	at, head, set := k.site(s.Line()), k.counter(s), k.declare(s.Var)
	body := k.block(s.Body.Stmts)
	slot, plain := k.slots[s.Var], !inCell(s.Var)
	return func(t *Thread) flow {
		for c := head(t); !c.done; c.advance() {
			if now := t.slot(slot); plain {
				now.ref, now.bits = c.now.ref, c.now.bits
			} else {
				set(t, c.now)
			}
			if f, ends := t.turn(at, body); ends {
				return f
			}
		}
		return goesOn
	}
}

// iteration returns what evaluates the head of a generic for.
func (k *kernel) iteration(s *syntax.GenericFor, at *site) func(*Thread) iteration {
	gather, first := k.gather(s.Values, 4)
	closes := k.mayClose(s)
	return func(t *Thread) iteration {
		gather(t)
		if closes {
			t.markToClose(at, "(for state)", t.slot(first+3).box())
		}
		return t.iterate(at, t.slot(first).box(), t.slot(first+1).box(), t.slot(first+2).box())
	}
}

func (k *kernel) genericFor(s *syntax.GenericFor) effect {
	at := k.iteratorSite(s)
	head, stores := k.iteration(s, at), k.declareAll(s.Vars)
	body := k.block(s.Body.Stmts)
	return func(t *Thread) flow {
		for it := head(t); it.step(t, at, stores); {
			if f, ends := t.turn(at, body); ends {
				return f
			}
		}
		return goesOn
	}
}

// step sets the loop's variables for another turn, if there is one.
func (it *iteration) step(t *Thread, at *site, stores []store) bool {
	if t.at = at; it.table != nil {
		key, v := it.next(t)
		if v == nil {
			return false
		}
		stores[0](t, key)
		for _, store := range stores[1:] {
			store(t, unbox(v))
			v = Nil
		}
		return true
	}
	t.Push(it.fn)
	t.Push(it.state)
	t.Push(it.control)
	t.callDeep(2, len(stores))
	for _, store := range slices.Backward(stores) {
		it.control = t.pop()
		store(t, unbox(it.control))
	}
	return !IsNil(it.control)
}
