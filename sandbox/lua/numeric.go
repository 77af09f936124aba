package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// numeric is a function of one number, which a kernel can apply without a call.
type numeric struct {
	internal
	of     func(float64) float64
	rounds bool
}

// NewNumeric makes a function of one number. If it rounds, an integer stays as
// it is, and in Lua 5.4 a result is an integer where one can hold it.
func NewNumeric(of func(float64) float64, rounds bool) *Function {
	n := &numeric{of: of, rounds: rounds}
	fn := NewFunction(func(t *Thread) int {
		x := unbox(t.Arg(1))
		if !x.isInt() {
			x = floatOperand(t.CheckFloat(1))
		}
		return t.Return(n.apply(t, x).box())
	})
	fn.Env = &glua.LTable{Metatable: n}
	return fn
}

func (n *numeric) apply(t *Thread, o operand) operand {
	if n.rounds && o.isInt() {
		return o
	}
	x, _ := o.number()
	x = n.of(x)
	if i, whole := FloatToInt(x); n.rounds && whole && !t.IsLuau() {
		return intOperand(i)
	}
	return floatOperand(x)
}

// callOfOne evaluates a call with one argument, of what may be a [numeric].
func (k *kernel) callOfOne(e *syntax.Call) eval {
	at, callee, argument := k.callSite(e), k.source(e.Func), k.source(e.Args[0])
	return func(t *Thread) operand {
		callee, x := both(t, callee, argument)
		if fn, ok := callee.ref.(*Function); ok && fn.Env != nil && (x.isInt() || x.isFloat()) {
			if n, ok := fn.Env.Metatable.(*numeric); ok {
				return n.apply(t, x)
			}
		}
		t.Push(callee.box())
		t.Push(x.box())
		t.at = at
		t.callDeep(1, 1)
		return unbox(t.pop())
	}
}
