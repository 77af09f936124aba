package lua

import "github.com/vaude-bench/vaude/sandbox/lua/syntax"

// folded looks through parentheses, and through a constant that Lua's compiler replaces.
func folded(expr syntax.Expr) syntax.Expr {
	switch e := expr.(type) {
	case *syntax.Paren:
		return folded(e.Inner)
	case *syntax.Name:
		if e.Var != nil && e.Var.Attribute == "const" {
			switch value := folded(e.Var.Value).(type) {
			case *syntax.Nil, *syntax.Bool, *syntax.String:
				return value
			default:
				if _, ok := foldNumber(value); ok {
					return value
				}
			}
		}
	}
	return expr
}

// foldNumber computes arithmetic on numerals alone, if Lua's compiler would.
func foldNumber(expr syntax.Expr) (operand, bool) {
	switch e := expr.(type) {
	case *syntax.Number:
		return unbox(numeralValue(e.Numeral)), true
	case *syntax.Paren:
		return foldNumber(e.Inner)
	case *syntax.Unary:
		if a, ok := foldNumber(e.Operand); ok {
			return foldOperator(e.Op, a, a)
		}
	case *syntax.Binary:
		a, leftFolds := foldNumber(e.Left)
		if b, ok := foldNumber(e.Right); ok && leftFolds {
			return foldOperator(e.Op, a, b)
		}
	}
	return operand{}, false
}

// foldOperator leaves alone what could raise an error, and a float result that is zero or NaN.
func foldOperator(op syntax.Op, a, b operand) (operand, bool) {
	divides, onBits := syntax.Div <= op && op <= syntax.Mod, op >= syntax.BitAnd
	if op > syntax.BitNot || onBits && (!a.whole().isInt() || !b.whole().isInt()) || divides && b.number() == 0 {
		return operand{}, false
	}
	result := (&Thread{vm: new(VM)}).arith(nil, op, a, b)
	return result, result.isInt() || result.float() < 0 || result.float() > 0
}
