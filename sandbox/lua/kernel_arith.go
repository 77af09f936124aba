package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// arithmetic gives the commonest operators a closure each, which leaves to
// [Thread.arith] all but their commonest operands. This is the hottest code of all.
func (k *kernel) arithmetic(e *syntax.Binary) eval {
	at, left, right, op := k.site(int(e.At.Line), e.Left, e.Right), k.expr(e.Left), k.expr(e.Right), e.Op
	hasInts := k.dialect == Lua54
	if zero, _ := k.literal(folded(e.Right)); op == syntax.Sub && zero == Value(Int(0)) {
		return func(t *Thread) operand { // Lua compiles x - 0 as x + 0, which differs for -0.0
			a, b := left.get(t), right.get(t)
			if a.isFloat() {
				return t.arith(at, syntax.Add, a, b)
			}
			return t.arith(at, op, a, b)
		}
	}
	switch op {
	case syntax.Add:
		return func(t *Thread) operand {
			switch a, b := left.get(t), right.get(t); {
			case a.isInt() && b.isInt() && hasInts:
				return intOperand(a.integer() + b.integer())
			case a.isNumber() && b.isNumber():
				return floatOperand(a.number() + b.number())
			default:
				return t.arith(at, op, a, b)
			}
		}
	case syntax.Sub:
		return func(t *Thread) operand {
			switch a, b := left.get(t), right.get(t); {
			case a.isInt() && b.isInt() && hasInts:
				return intOperand(a.integer() - b.integer())
			case a.isNumber() && b.isNumber():
				return floatOperand(a.number() - b.number())
			default:
				return t.arith(at, op, a, b)
			}
		}
	case syntax.Mul:
		return func(t *Thread) operand {
			switch a, b := left.get(t), right.get(t); {
			case a.isInt() && b.isInt() && hasInts:
				return intOperand(a.integer() * b.integer())
			case a.isNumber() && b.isNumber():
				return floatOperand(a.number() * b.number())
			default:
				return t.arith(at, op, a, b)
			}
		}
	case syntax.Div:
		return func(t *Thread) operand {
			a, b := left.get(t), right.get(t)
			if a.isNumber() && b.isNumber() {
				return floatOperand(a.number() / b.number())
			}
			return t.arith(at, op, a, b)
		}
	case syntax.Mod, syntax.FloorDiv: // without signs these are quicker than [floorMod] and [floorDiv]
		return func(t *Thread) operand {
			switch a, b := left.get(t), right.get(t); {
			case !a.isInt() || !b.isInt() || !hasInts || a.integer() < 0 || b.integer() <= 0:
				return t.arith(at, op, a, b)
			case op == syntax.Mod:
				return intOperand(int64(uint64(a.integer()) % uint64(b.integer())))
			default:
				return intOperand(int64(uint64(a.integer()) / uint64(b.integer())))
			}
		}
	}
	return func(t *Thread) operand {
		a, b := left.get(t), right.get(t)
		if a.isInt() && b.isInt() && op >= syntax.BitAnd {
			return intOperand(bitwise(op, a.integer(), b.integer()))
		}
		return t.arith(at, op, a, b)
	}
}
