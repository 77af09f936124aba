package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// literal returns the value of a constant expression.
func (c *compiler) literal(e syntax.Expr) (Value, bool) {
	switch e := e.(type) {
	case *syntax.Nil:
		return Nil, true
	case *syntax.Bool:
		return Bool(e.Value), true
	case *syntax.Number:
		return numeralValue(e.Numeral), true
	case *syntax.String:
		return c.intern(e.Value), true
	}
	return nil, false
}

func constantEval(v Value) eval {
	o := unbox(v)
	return func(*Thread) operand { return o }
}

// source is an operand that an operator reads without a call, where it can.
type source struct {
	eval     eval
	slot     int // or -1
	constant operand
}

func (k *kernel) source(e syntax.Expr) *source {
	if slot, ok := k.given[e]; ok {
		return &source{slot: slot}
	}
	if name, ok := e.(*syntax.Name); ok && name.Var != nil && !inCell(name.Var) {
		if slot, ok := k.slotOf(name.Var); ok {
			return &source{slot: slot}
		}
	}
	if v, ok := k.literal(e); ok {
		return &source{slot: -1, constant: unbox(v)}
	}
	return &source{eval: k.expr(e)}
}

// plain reads a source that has no eval.
func (s *source) plain(t *Thread) operand {
	if s.slot < 0 {
		return s.constant
	}
	return t.slots[t.base+s.slot]
}

// both evaluates two sources in order.
func both(t *Thread, left, right *source) (a, b operand) {
	if left.eval != nil {
		a = left.eval(t)
	} else {
		a = left.plain(t)
	}
	if right.eval != nil {
		return a, right.eval(t)
	}
	return a, right.plain(t)
}

func (k *kernel) expr(expr syntax.Expr) eval {
	k.meter.Poll()
	if slot, ok := k.given[expr]; ok {
		return readSlot(slot)
	}
	switch e := expr.(type) {
	case *syntax.Name:
		if e.Var != nil {
			return k.read(e.Var)
		}
		return k.index(globalField(e))
	case *syntax.Index:
		return k.index(e)
	case *syntax.Paren:
		return k.expr(e.Inner)
	case *syntax.Vararg:
		slot := k.register(k.varargs())
		return func(t *Thread) operand {
			if items := t.slot(slot).ref.(*record).items; len(items) > 0 {
				return items[0]
			}
			return operand{ref: Nil}
		}
	case *syntax.Call:
		if e.Method == nil && len(e.Args) == 1 && !isMultiple(e.Args[0]) {
			return k.callOfOne(e)
		}
		call := k.invoke(e, 1)
		return func(t *Thread) operand {
			call(t)
			return unbox(t.pop())
		}
	case *syntax.Function:
		return k.closure(e, nil)
	case *syntax.Table:
		return k.table(e)
	case *syntax.Unary:
		return k.unary(e)
	case *syntax.Binary:
		return k.binary(e)
	case *syntax.Interpolation:
		return k.interpolation(e)
	case *syntax.IfElse:
		cond, then, otherwise := k.test(e.Cond), k.expr(e.Then), k.expr(e.Else)
		return func(t *Thread) operand {
			if cond(t) {
				return then(t)
			}
			return otherwise(t)
		}
	}
	v, _ := k.literal(expr)
	return constantEval(v)
}

// push returns what pushes the values of a list. tail marks the list of a return.
func (k *kernel) push(list []syntax.Expr, tail bool) func(*Thread) {
	var rest func(*Thread)
	single, last := k.splitList(list)
	evals := make([]eval, len(single))
	for i, e := range single {
		evals[i] = k.expr(e)
	}
	switch e := last.(type) {
	case *syntax.Call:
		at := k.callSite(e)
		at.tail = tail && len(list) == 1
		rest = k.invokeAt(at, e, multipleResults)
	case *syntax.Vararg:
		slot := k.register(k.varargs())
		rest = func(t *Thread) {
			items := t.slot(slot).ref.(*record).items
			t.Grow(len(items))
			for _, item := range items {
				t.Push(item.box())
			}
		}
	}
	return func(t *Thread) {
		for _, e := range evals {
			t.Push(e(t).box())
		}
		if rest != nil {
			rest(t)
		}
	}
}

// splitList takes off the end of a list an expression with multiple values.
func (k *kernel) splitList(list []syntax.Expr) (single []syntax.Expr, last syntax.Expr) {
	if n := len(list) - 1; n >= 0 && isMultiple(list[n]) {
		if _, given := k.given[list[n]]; !given {
			return list[:n], list[n]
		}
	}
	return list, nil
}

// gather returns what evaluates a list into n slots, and the first of them.
func (k *kernel) gather(list []syntax.Expr, n int) (run func(*Thread), first int) {
	single, last := k.splitList(list)
	first = k.reserve(max(n, len(single)))
	evals := make([]eval, len(single))
	for i, e := range single {
		evals[i] = k.expr(e)
	}
	rest := func(*Thread) {}
	if last != nil {
		rest = k.push([]syntax.Expr{last}, false)
	}
	return func(t *Thread) {
		for i, e := range evals {
			o := e(t)
			*t.slot(first + i) = o
		}
		if len(evals) >= n && last == nil {
			return
		}
		top := t.NumArgs()
		rest(t)
		for i := range n - len(evals) {
			*t.slot(first + len(evals) + i) = unbox(t.Arg(top + 1 + i))
		}
		t.state.SetTop(top)
	}, first
}

func (k *kernel) invoke(e *syntax.Call, results int) func(*Thread) {
	return k.invokeAt(k.callSite(e), e, results)
}

// invokeAt returns what makes a call and leaves its results pushed.
func (k *kernel) invokeAt(at *site, e *syntax.Call, results int) func(*Thread) {
	head := k.pushCallee(e)
	args := k.push(e.Args, false)
	return func(t *Thread) {
		top := t.NumArgs()
		head(t)
		args(t)
		t.at = at
		t.callDeep(t.NumArgs()-top-1, results)
	}
}

// pushCallee returns what pushes the function of a call and, for a method, its self.
func (k *kernel) pushCallee(e *syntax.Call) func(*Thread) {
	object := k.expr(e.Func)
	if e.Method == nil {
		return func(t *Thread) { t.Push(object(t).box()) }
	}
	method := k.field(k.site(int(e.Method.End.Line), e.Func), e.Method.Value)
	return func(t *Thread) {
		self := object(t).box()
		t.Push(method.get(t, self).box())
		t.Push(self)
	}
}
