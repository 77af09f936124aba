package lua

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/lua/libm"
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

var arithEvents = [...]string{
	syntax.Add: "__add", syntax.Sub: "__sub", syntax.Mul: "__mul", syntax.Div: "__div",
	syntax.FloorDiv: "__idiv", syntax.Mod: "__mod", syntax.Pow: "__pow", syntax.Neg: "__unm",
	syntax.BitAnd: "__band", syntax.BitOr: "__bor", syntax.BitXor: "__bxor",
	syntax.ShiftLeft: "__shl", syntax.ShiftRight: "__shr", syntax.BitNot: "__bnot",
}

// arith applies an arithmetic or bitwise operator at a site. A unary operator
// gets its operand twice.
func (t *Thread) arith(at *site, op syntax.Op, a, b operand) operand {
	t.at = at
	if a.isInt() && b.isInt() && op != syntax.Div && op != syntax.Pow && !t.IsLuau() {
		return intOperand(t.arithInts(op, a.integer(), b.integer()))
	}
	x, y := a.number(), b.number()
	switch {
	case !a.isNumber() || !b.isNumber():
		return t.arithObjects(op, a.box(), b.box())
	case op >= syntax.BitAnd:
		return intOperand(t.arithInts(op, t.exactInt(a, 0), t.exactInt(b, 1)))
	case op == syntax.Mod && t.IsLuau():
		return floatOperand(x - float64(math.Floor(x/y)*y))
	}
	return floatOperand(arithFloats(op, x, y))
}

func (t *Thread) exactInt(n operand, which int) int64 {
	if n.isInt() {
		return n.integer()
	}
	i, ok := FloatToInt(n.float())
	if !ok {
		t.fail("number%s has no integer representation", t.origin(which))
	}
	return i
}

func (t *Thread) arithInts(op syntax.Op, x, y int64) int64 {
	switch op {
	case syntax.Add:
		return x + y
	case syntax.Sub:
		return x - y
	case syntax.Mul:
		return x * y
	case syntax.Neg:
		return -x
	case syntax.FloorDiv:
		if y == 0 {
			t.fail("attempt to divide by zero")
		}
		return floorDiv(x, y)
	case syntax.Mod:
		if y == 0 {
			t.fail("attempt to perform 'n%%0'")
		}
		return floorMod(x, y)
	}
	return bitwise(op, x, y)
}

func bitwise(op syntax.Op, x, y int64) int64 {
	switch op {
	case syntax.BitAnd:
		return x & y
	case syntax.BitOr:
		return x | y
	case syntax.BitXor:
		return x ^ y
	case syntax.BitNot:
		return ^x
	case syntax.ShiftRight:
		y = -y
	}
	if y < 0 {
		return int64(uint64(x) >> uint64(-y))
	}
	return x << y
}

func floorDiv(x, y int64) int64 {
	if x%y != 0 && x^y < 0 {
		return x/y - 1
	}
	return x / y
}

func floorMod(x, y int64) int64 {
	rest := x % y
	if rest != 0 && rest^y < 0 {
		return rest + y
	}
	return rest
}

func arithFloats(op syntax.Op, x, y float64) float64 {
	switch op {
	case syntax.Add:
		return x + y
	case syntax.Sub:
		return x - y
	case syntax.Mul:
		return x * y
	case syntax.Div:
		return x / y
	case syntax.FloorDiv:
		return math.Floor(x / y)
	case syntax.Neg:
		return -x
	case syntax.Pow:
		if y == 2 {
			return x * x
		}
		return libm.Pow(x, y)
	}
	rest := libm.Mod(x, y)
	if rest > 0 && y < 0 || rest < 0 && y > 0 {
		return rest + y
	}
	return rest
}

// arithObjects is [Thread.arith] for operands that are not both numbers.
func (t *Thread) arithObjects(op syntax.Op, a, b Value) operand {
	event, onBits := arithEvents[op], op >= syntax.BitAnd
	if handler := t.binaryHandler(a, b, event); !IsNil(handler) {
		return unbox(t.callMeta(event, handler, a, b))
	}
	x, leftConverts := ToNumber(a)
	if y, ok := ToNumber(b); ok && leftConverts && !onBits {
		return t.arith(nil, op, unbox(x), unbox(y)) // in Lua this is the string library's work
	}
	left, right := t.typeNameOf(a), t.typeNameOf(b)
	action := "perform arithmetic on"
	switch {
	case t.IsLuau() && left == right:
		t.fail("attempt to perform arithmetic (%s) on %s", event[2:], left)
	case t.IsLuau():
		t.fail("attempt to perform arithmetic (%s) on %s and %s", event[2:], left, right)
	case onBits:
		action = "perform bitwise operation on"
	case isString(a) || isString(b):
		t.fail("attempt to %s a '%s' with a '%s'", event[2:], TypeName(a), TypeName(b))
	}
	if unbox(a).isNumber() {
		t.failOperand(action, b, 1)
	}
	t.failOperand(action, a, 0)
	return operand{}
}

func isString(v Value) bool {
	_, ok := v.(String)
	return ok
}
