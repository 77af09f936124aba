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

// source is an operand that is read without a call if a slot holds it.
type source struct {
	eval eval
	slot int
}

func (s source) get(t *Thread) operand {
	if s.eval != nil {
		return s.eval(t)
	}
	return t.frame[s.slot]
}

func constant(v Value) source {
	o := unbox(v)
	return source{eval: func(*Thread) operand { return o }}
}

func (k *kernel) expr(expr syntax.Expr) source {
	k.meter.Poll()
	if slot, ok := k.given[expr]; ok {
		return source{slot: slot}
	}
	if v, ok := k.literal(expr); ok {
		return k.invariant(unbox(v), constant(v))
	}
	switch e := expr.(type) {
	case *syntax.Name:
		if e.Var != nil {
			return k.read(e.Var)
		}
		expr = globalField(e)
	case *syntax.Paren:
		return k.expr(e.Inner)
	}
	return source{eval: k.eval(expr)}
}

// eval is [kernel.expr] for what needs work.
func (k *kernel) eval(expr syntax.Expr) eval {
	switch e := expr.(type) {
	case *syntax.Index:
		return k.index(e)
	case *syntax.Vararg:
		slot := k.register(k.varargs())
		return func(t *Thread) operand {
			if items := t.frame[slot].items(); len(items) > 0 {
				return items[0]
			}
			return operand{}
		}
	case *syntax.Call:
		c := k.callOf(e)
		return func(t *Thread) operand { return t.takeFirst(c.make(t)) }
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
	}
	e := expr.(*syntax.IfElse)
	cond, then, otherwise := k.test(e.Cond), k.expr(e.Then), k.expr(e.Else)
	return func(t *Thread) operand {
		if cond(t) {
			return then.get(t)
		}
		return otherwise.get(t)
	}
}

// values is a list of expressions. The last may give any number of values.
type values struct {
	single []source
	rest   func(*Thread) // stages them
}

// values compiles a list. tail marks that of a return.
func (k *kernel) values(list []syntax.Expr, tail bool) (v values) {
	for i, expr := range list {
		if _, given := k.given[expr]; given || i < len(list)-1 || !isMultiple(expr) {
			v.single = append(v.single, k.expr(expr))
		} else if e, ok := expr.(*syntax.Call); ok {
			c := k.callOf(e)
			c.at.tail, v.rest = tail && len(list) == 1, func(t *Thread) { c.make(t) }
		} else {
			slot := k.register(k.varargs())
			v.rest = func(t *Thread) {
				for _, item := range t.frame[slot].items() {
					t.stage(item)
				}
			}
		}
	}
	return v
}

func (v *values) stage(t *Thread) {
	for _, s := range v.single {
		t.stage(s.get(t))
	}
	if v.rest != nil {
		v.rest(t)
	}
}

// gather returns what evaluates a list into n slots, and the first of them.
func (k *kernel) gather(list []syntax.Expr, n int) (run func(*Thread), first int) {
	first = k.reserve(max(n, len(list)))
	v := k.values(list, false)
	return func(t *Thread) {
		for i, s := range v.single {
			o := s.get(t)
			t.frame[first+i] = o
		}
		top := t.top
		if v.rest != nil {
			v.rest(t)
		}
		t.spread(top, first+len(v.single), first+n)
	}, first
}

// spread takes off the values staged from a slot on, and sets a part of the frame to them.
func (t *Thread) spread(from, first, end int) {
	for i := first; i < end; i++ {
		t.frame[i] = t.slots[min(from+i-first, t.top)]
	}
	t.dropTo(from)
}

// callSite is a call in the source.
type callSite struct {
	at     *site
	callee source
	method *field // if not nil, callee is its object
	args   values
}

func (k *kernel) callOf(e *syntax.Call) *callSite {
	c := k.calleeOf(e)
	c.args = k.values(e.Args, false)
	return c
}

func (k *kernel) calleeOf(e *syntax.Call) *callSite {
	c := &callSite{at: k.callSite(e), callee: k.expr(e.Func)}
	if e.Method != nil {
		c.method = k.field(k.site(int(e.Method.End.Line), e.Func), e.Method.Value)
	}
	return c
}

// make makes the call, and returns the slot from which its results are staged.
func (c *callSite) make(t *Thread) int {
	base, callee := t.top, c.callee.get(t)
	if c.method != nil {
		t.stage(c.method.get(t, callee))
	}
	t.stage(callee)
	c.args.stage(t)
	t.at = c.at
	t.invoke(base)
	return base
}
