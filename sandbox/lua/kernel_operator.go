package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func (k *kernel) unary(e *syntax.Unary) eval {
	if e.Op == syntax.Not {
		return testEval(k.test(e))
	}
	at, value, op := k.site(e.Line(), e.Operand, e.Operand), k.expr(e.Operand), e.Op
	if op != syntax.Len {
		return func(t *Thread) operand {
			o := value.get(t)
			return t.arith(at, op, o, o)
		}
	}
	return func(t *Thread) operand {
		o := value.get(t)
		if table := o.table(); table != nil && table.Meta == nil {
			return intOperand(table.Len())
		}
		if text, ok := o.text(); ok {
			return intOperand(int64(len(text)))
		}
		t.at = at
		return unbox(t.Len(o.box()))
	}
}

func testEval(cond test) eval { return func(t *Thread) operand { return boolOperand(cond(t)) } }

func (k *kernel) binary(e *syntax.Binary) eval {
	switch e.Op {
	case syntax.Concat:
		return k.concatenation(e)
	case syntax.And, syntax.Or:
		left, right, decides := k.expr(e.Left), k.expr(e.Right), e.Op == syntax.Or
		return func(t *Thread) operand {
			if o := left.get(t); o.truthy() == decides {
				return o
			}
			return right.get(t)
		}
	}
	if e.Op > syntax.Concat {
		return testEval(k.test(e))
	}
	return k.arithmetic(e)
}

// test evaluates an expression for its truth.
func (k *kernel) test(expr syntax.Expr) test {
	if _, given := k.given[expr]; !given {
		switch e := expr.(type) {
		case *syntax.Paren:
			return k.test(e.Inner)
		case *syntax.Unary:
			if e.Op == syntax.Not {
				inner := k.test(e.Operand)
				return func(t *Thread) bool { return !inner(t) }
			}
		case *syntax.Binary:
			switch e.Op {
			case syntax.And:
				left, right := k.test(e.Left), k.test(e.Right)
				return func(t *Thread) bool { return left(t) && right(t) }
			case syntax.Or:
				left, right := k.test(e.Left), k.test(e.Right)
				return func(t *Thread) bool { return left(t) || right(t) }
			case syntax.Equal, syntax.NotEqual:
				return k.equality(e)
			case syntax.Less, syntax.LessEqual, syntax.Greater, syntax.GreaterEqual:
				return k.order(e)
			}
		}
	}
	value := k.expr(expr)
	return func(t *Thread) bool { return value.get(t).truthy() }
}

func (k *kernel) equality(e *syntax.Binary) test {
	at, left, right, equal := k.site(int(e.End.Line)), k.expr(e.Left), k.expr(e.Right), e.Op == syntax.Equal
	return func(t *Thread) bool {
		a, b := left.get(t), right.get(t)
		switch {
		case a.isInt() && b.isInt():
			return a.integer() == b.integer() == equal
		case a.isNil() || b.isNil() || a.isNumber() || a.isString():
			return a.equals(b) == equal
		}
		t.at = at
		return t.Equal(a.box(), b.box()) == equal
	}
}

func (k *kernel) order(e *syntax.Binary) test {
	at, left, right := k.site(int(e.End.Line)), k.expr(e.Left), k.expr(e.Right)
	swapped := e.Op == syntax.Greater || e.Op == syntax.GreaterEqual
	orEqual := e.Op == syntax.LessEqual || e.Op == syntax.GreaterEqual
	return func(t *Thread) bool {
		a, b := left.get(t), right.get(t)
		if swapped {
			a, b = b, a
		}
		if a.isInt() && b.isInt() {
			return a.integer() < b.integer() || orEqual && a.integer() == b.integer()
		}
		t.at = at
		return t.before(a, b, orEqual)
	}
}
