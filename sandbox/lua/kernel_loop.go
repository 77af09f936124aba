package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// hoisted holds what cannot change during a loop, and is put into slots before it.
type hoisted struct {
	steps
	slots map[any]int
}

// loop compiles a loop, behind what its outermost one hoists.
func (k *kernel) loop(compile func() effect) steps {
	if k.hoisted != nil {
		return steps{compile()}
	}
	k.hoisted = &hoisted{slots: map[any]int{}}
	defer func() { k.hoisted = nil }()
	loop := compile()
	return append(k.hoisted.steps, loop)
}

// invariant spares a loop the call for a value that is always the same for one key.
func (k *kernel) invariant(key any, value source) source {
	const most = 32
	h := k.hoisted
	if h == nil {
		return value
	}
	if _, ok := h.slots[key]; !ok {
		if len(h.slots) == most {
			return value
		}
		h.slots[key] = k.keep()
		h.steps = append(h.steps, set(target{slot: h.slots[key]}, value))
	}
	return source{slot: h.slots[key]}
}

// turn starts a turn of a loop.
func (t *Thread) turn(at *site) {
	t.at = at
	t.vm.meter.Poll()
}

// endsLoop reports whether a loop ends after a body that ended so.
func (f flow) endsLoop() bool { return f >= broke }

// pastLoop is how a loop ends whose last turn ended so.
func (f flow) pastLoop() flow {
	if f <= broke {
		return goesOn
	}
	return f
}

func (k *kernel) while(s *syntax.While) effect {
	at, cond, body := k.site(s.Line()), k.test(s.Cond), k.block(s.Body.Stmts)
	return func(t *Thread) flow {
		for cond(t) {
			t.turn(at)
			if f := body.run(t); f.endsLoop() {
				return f.pastLoop()
			}
		}
		return goesOn
	}
}

func (k *kernel) repeat(s *syntax.Repeat) effect {
	at, body, cond := k.site(s.Line()), k.sequence(s.Body.Stmts), k.test(s.Cond)
	return func(t *Thread) flow {
		for {
			t.turn(at)
			if f := body.run(t); f.endsLoop() {
				return f.pastLoop()
			}
			if cond(t) {
				return goesOn
			}
		}
	}
}

func (k *kernel) loopHead(s *syntax.NumericFor) (at *site, first, limit, step source) {
	at, first, limit, step = k.site(s.Line()), k.expr(s.First), k.expr(s.Limit), constant(Int(1))
	if s.Step != nil {
		step = k.expr(s.Step)
	}
	return at, first, limit, step
}

func (k *kernel) numericFor(s *syntax.NumericFor) effect {
	at, first, limit, step := k.loopHead(s)
	variable, body := k.declare(s.Var), k.block(s.Body.Stmts)
	return func(t *Thread) flow {
		c := t.count(at, first.get(t), limit.get(t), step.get(t))
		for ; !c.done; c.advance() {
			variable.set(t, c.now)
			t.turn(at)
			if f := body.run(t); f.endsLoop() {
				return f.pastLoop()
			}
		}
		return goesOn
	}
}

// iteration returns what evaluates the head of a generic for, and opens its fourth value.
func (k *kernel) iteration(s *syntax.GenericFor, at *site) func(*Thread) iteration {
	gather, first := k.gather(s.Values, 4)
	closes := k.mayClose(s)
	return func(t *Thread) iteration {
		gather(t)
		head := [4]operand(t.frame[first:])
		if closes {
			t.markToClose(at, "(for state)", head[3].box())
		}
		return t.iterate(at, head[0], head[1], head[2])
	}
}

func (k *kernel) genericFor(s *syntax.GenericFor) effect {
	at, end, closes := k.iteratorSite(s), k.site(int(s.End.Line)), k.mayClose(s)
	head, variables := k.iteration(s, at), k.declareAll(s.Vars)
	body := k.block(s.Body.Stmts)
	return func(t *Thread) (f flow) {
		for it := head(t); !f.endsLoop() && it.step(t, variables); {
			t.turn(at)
			f = body.run(t)
		}
		if t.at = end; closes {
			t.closeLast(Nil)
		}
		return f.pastLoop()
	}
}

// step sets the loop's variables for another turn, if there is one.
func (it *iteration) step(t *Thread, variables []target) bool {
	if it.table != nil && len(variables) == 2 {
		key, value := it.next(t)
		variables[0].set(t, key)
		variables[1].set(t, value)
		return !value.isNil()
	}
	base := t.top
	it.stage(t)
	for i, variable := range variables {
		variable.set(t, t.slots[min(base+i, t.top)])
	}
	return !t.takeFirst(base).isNil()
}
