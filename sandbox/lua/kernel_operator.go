package lua

import (
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func (k *kernel) unary(e *syntax.Unary) eval {
	if e.Op == syntax.Not {
		return testEval(k.test(e))
	}
	at, value, op := k.site(e.Line(), e.Operand, e.Operand), k.expr(e.Operand), e.Op
	if op != syntax.Len {
		return func(t *Thread) operand {
			o := value(t)
			return t.arith(at, op, o, o)
		}
	}
	return func(t *Thread) operand {
		o := value(t)
		switch v := o.ref.(type) {
		case String:
			return intOperand(int64(len(v)))
		case *Table:
			if v.Meta == nil {
				return intOperand(v.Len())
			}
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
			if o := left(t); Truthy(o.ref) == decides {
				return o
			}
			return right(t)
		}
	}
	if e.Op > syntax.Concat {
		return testEval(k.test(e))
	}
	at, left, right, op := k.site(int(e.At.Line), e.Left, e.Right), k.source(e.Left), k.source(e.Right), e.Op
	hasInts := k.dialect == Lua54
	if zero, _ := k.literal(folded(e.Right)); op == syntax.Sub && zero == Value(Int(0)) {
		return func(t *Thread) operand { // Lua compiles x - 0 as x + 0, which differs for -0.0
			a, b := both(t, left, right)
			if a.isFloat() {
				return t.arith(at, syntax.Add, a, b)
			}
			return t.arith(at, op, a, b)
		}
	}
	// This is the hottest code of all, so it spells out [both], and the commonest
	// operators skip the general way.
	return func(t *Thread) operand {
		var a, b operand
		if left.eval != nil {
			a = left.eval(t)
		} else {
			a = left.plain(t)
		}
		if right.eval != nil {
			b = right.eval(t)
		} else {
			b = right.plain(t)
		}
		if a.isInt() && b.isInt() && hasInts {
			switch {
			case op == syntax.Add:
				return intOperand(a.bits + b.bits)
			case op == syntax.Sub:
				return intOperand(a.bits - b.bits)
			case op == syntax.Mul:
				return intOperand(a.bits * b.bits)
			case op == syntax.Mod && b.bits != 0:
				return intOperand(floorMod(a.bits, b.bits))
			}
		} else if x, ok := a.number(); ok && op <= syntax.Div {
			if y, ok := b.number(); ok {
				return floatOperand(arithFloats(op, x, y))
			}
		}
		return t.arith(at, op, a, b)
	}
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
	return func(t *Thread) bool { return Truthy(value(t).ref) }
}

func (k *kernel) equality(e *syntax.Binary) test {
	at, left, right, equal := k.site(int(e.End.Line)), k.source(e.Left), k.source(e.Right), e.Op == syntax.Equal
	return func(t *Thread) bool {
		a, b := both(t, left, right)
		if a.isInt() && b.isInt() {
			return a.bits == b.bits == equal
		}
		t.at = at
		return t.Equal(a.box(), b.box()) == equal
	}
}

func (k *kernel) order(e *syntax.Binary) test {
	at, left, right := k.site(int(e.End.Line)), k.source(e.Left), k.source(e.Right)
	swapped := e.Op == syntax.Greater || e.Op == syntax.GreaterEqual
	orEqual := e.Op == syntax.LessEqual || e.Op == syntax.GreaterEqual
	return func(t *Thread) bool {
		a, b := both(t, left, right)
		if swapped {
			a, b = b, a
		}
		if a.isInt() && b.isInt() {
			return a.bits < b.bits || orEqual && a.bits == b.bits
		}
		const exact = 1 << 53 // below this, an integer is its float
		x, leftIsNumber := a.number()
		if y, ok := b.number(); ok && leftIsNumber && (x != y || -exact < x && x < exact) {
			return x < y || orEqual && x == y
		}
		if t.at = at; orEqual {
			return t.LessEqual(a.box(), b.box())
		}
		return t.Less(a.box(), b.box())
	}
}

// concatenation evaluates a whole chain of "..", with one allocation if it is all text.
func (k *kernel) concatenation(e *syntax.Binary) eval {
	var (
		parts []syntax.Expr
		sites []*site
	)
	for {
		parts, sites = append(parts, e.Left), append(sites, k.site(int(e.At.Line), e.Left, e.Right))
		next, ok := e.Right.(*syntax.Binary)
		if _, given := k.given[e.Right]; !ok || given || next.Op != syntax.Concat {
			break
		}
		e = next
	}
	parts = append(parts, &syntax.Paren{Inner: e.Right})
	gather, first := k.gather(parts, len(parts))
	last := len(parts) - 1
	return func(t *Thread) operand {
		gather(t)
		t.at = sites[0]
		if text, ok := t.join(t.slots[t.base+first:][:last+1]); ok {
			return operand{ref: String(text)}
		}
		result := t.slot(first + last).box()
		for i := last - 1; i >= 0; i-- {
			t.at = sites[i]
			result = t.concat(t.slot(first+i).box(), result)
		}
		return unbox(result)
	}
}

// join concatenates strings and numbers, and lets go of them.
func (t *Thread) join(parts []operand) (string, bool) {
	size := 0
	for _, part := range parts {
		if s, ok := part.ref.(String); ok {
			size += len(s)
		} else if _, ok := part.number(); ok {
			size += 8
		} else {
			return "", false
		}
	}
	t.vm.meter.Reserve(size)
	var text strings.Builder
	text.Grow(size)
	for _, part := range parts {
		if part.isInt() {
			var digits [20]byte
			text.Write(strconv.AppendInt(digits[:0], part.bits, 10))
		} else {
			s, _ := t.AsString(part.box())
			text.WriteString(s)
		}
	}
	clear(parts)
	return text.String(), true
}

func (k *kernel) interpolation(e *syntax.Interpolation) eval {
	at, n := k.site(e.Line()), len(e.Parts)
	gather, first := k.gather(e.Parts, n)
	return func(t *Thread) operand {
		gather(t)
		for i := range n {
			t.at = at
			text := String(t.ToString(t.slot(first + i).box()))
			*t.slot(first + i) = operand{ref: text}
		}
		text, _ := t.join(t.slots[t.base+first:][:n])
		return operand{ref: String(text)}
	}
}
