package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// inRegister returns the register that holds the value of e, if one does.
func (l *lowering) inRegister(e syntax.Expr) (string, bool) {
	if name, ok := e.(*syntax.Name); ok && name.Var != nil && !inCell(name.Var) {
		p := l.placeOf(name.Var)
		return p.register, !p.inList
	}
	return "", false
}

// isFixed reports whether no call can change the value of e.
func (l *lowering) isFixed(e syntax.Expr) bool {
	if name, ok := e.(*syntax.Name); ok {
		return name.Var != nil && !inCell(name.Var)
	}
	_, ok := l.literal(e)
	return ok
}

// isPlain reports whether e needs no kernel.
func (l *lowering) isPlain(e syntax.Expr) bool {
	_, inRegister := l.inRegister(e)
	_, literal := l.literal(e)
	return inRegister || literal
}

// value lowers an expression to exactly one value.
func (l *lowering) value(e syntax.Expr) ast.Expr {
	if v, ok := l.literal(e); ok && !l.huge {
		return l.constant(v)
	}
	return l.computed(e)
}

// computed is [lowering.value] without constants, which gopher-lua would take as true.
func (l *lowering) computed(e syntax.Expr) ast.Expr {
	if register, ok := l.inRegister(e); ok {
		return ident(register)
	}
	native := l.isNative(e)
	var call *ast.FuncCallExpr
	if c, ok := e.(*syntax.Call); ok && native {
		call = l.nativeCall(c)
	} else {
		k := l.newKernel(e.Range().End)
		if native {
			k.giveCalls(e)
		}
		value := k.expr(e)
		call = k.results(e.Line(), func(t *Thread) { t.stage(value.get(t)) })
	}
	call.AdjustRet = true
	return call
}

// giveCalls leaves to gopher-lua the last call in e, and all before it.
func (k *kernel) giveCalls(e syntax.Expr) {
	if _, ok := e.(*syntax.Call); ok {
		k.give(e, k.value(e))
		return
	}
	parts := operands(e)
	last := k.lastNative(parts)
	for _, part := range parts[:last] {
		if !k.isFixed(part) {
			k.give(part, k.value(part))
		}
	}
	k.giveCalls(parts[last])
}

func (l *lowering) lastNative(list []syntax.Expr) int {
	last := len(list) - 1
	for last >= 0 && !l.isNative(list[last]) {
		last--
	}
	return last
}

// list lowers expressions to all their values.
func (l *lowering) list(list []syntax.Expr) []ast.Expr {
	separate := 0
	switch {
	case l.isNative(list...):
		separate = l.lastNative(list) + 1
	case len(list) > maxTemporaries:
		return []ast.Expr{l.pushed(list)}
	}
	if !slices.ContainsFunc(list[separate:], func(e syntax.Expr) bool { return !l.isPlain(e) }) {
		separate = len(list)
	}
	var lowered []ast.Expr
	for _, e := range list[:separate] {
		lowered = append(lowered, l.value(e))
	}
	if separate < len(list) {
		return append(lowered, l.pushed(list[separate:]))
	}
	if separate > 0 && isMultiple(list[separate-1]) {
		lowered[separate-1].(*ast.FuncCallExpr).AdjustRet = false
	}
	return lowered
}

func (l *lowering) pushed(list []syntax.Expr) ast.Expr {
	k := l.newKernel(list[len(list)-1].Range().End)
	values := k.values(list, false)
	return k.results(list[0].Line(), values.stage)
}

func (l *lowering) nativeCall(e *syntax.Call) *ast.FuncCallExpr {
	at := l.callSite(e)
	helped := func(helper Value, args ...ast.Expr) ast.Expr {
		call := l.callAt(at, l.constant(helper), args...)
		call.AdjustRet = true
		return call
	}
	if e.Method == nil {
		return l.callAt(at, helped(helpers().callee, l.value(e.Func)), l.list(e.Args)...)
	}
	// No expression can name a value twice, so self waits in the thread.
	k := l.newKernel(e.End)
	if l.isNative(e.Func) {
		k.giveCalls(e.Func)
	}
	c := k.calleeOf(e)
	method := k.results(e.Line(), func(t *Thread) {
		self := c.callee.get(t)
		t.stage(c.method.get(t, self))
		t.self = self.box()
	})
	return l.callAt(at, helped(helpers().callee, method), append([]ast.Expr{helped(helpers().takeSelf)}, l.list(e.Args)...)...)
}
