package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// This file decides which parts of a lowered function go into kernels. A kernel can
// make any call, but on Go's stack. So calls are left to gopher-lua, as far as its
// registers and its tree allow.

// countCalls counts the calls in a function, without those of inner functions.
func countCalls(fn *syntax.Function) (calls int) {
	syntax.Walk(fn.Body, func(node syntax.Node) bool {
		if _, ok := node.(*syntax.Call); ok {
			calls++
		}
		_, inner := node.(*syntax.Function)
		return !inner
	})
	return calls
}

// operands returns the parts of e that are always evaluated, in order.
func operands(e syntax.Expr) []syntax.Expr {
	switch e := e.(type) {
	case *syntax.Index:
		return []syntax.Expr{e.Object, e.Key}
	case *syntax.Unary:
		return []syntax.Expr{e.Operand}
	case *syntax.Paren:
		return []syntax.Expr{e.Inner}
	case *syntax.Binary:
		if e.Op == syntax.And || e.Op == syntax.Or {
			return []syntax.Expr{e.Left}
		}
		return []syntax.Expr{e.Left, e.Right}
	}
	return nil
}

// maxTemporaries bounds the registers for one statement's intermediate values.
const maxTemporaries = 40

// temporaries returns how many registers it may take to let gopher-lua make the
// calls in a list of expressions, or 0 if it has none.
func (l *lowering) temporaries(list ...syntax.Expr) int {
	total, calls := 0, false
	for _, e := range list {
		n := 0
		if call, ok := e.(*syntax.Call); !ok {
			n = l.temporaries(operands(e)...)
		} else if !l.huge {
			n = 4 + max(l.temporaries(call.Func), l.temporaries(call.Args...), len(call.Args))
		}
		total, calls = total+max(n, 1), calls || n > 0
	}
	if !calls {
		return 0
	}
	return total
}

// isNative reports whether gopher-lua is to make a call in a list of expressions.
func (l *lowering) isNative(list ...syntax.Expr) bool {
	n := l.temporaries(list...)
	return 0 < n && n <= maxTemporaries
}

// need is what keeps a statement from being in a kernel.
type need uint8

const (
	needsNative need = 1 << iota // it always is gopher-lua's
	needsReturn                  // the kernel must be the function's last
	needsLoop                    // the kernel must hold the loop around it
)

func when(condition bool, n need) need {
	if condition {
		return n
	}
	return 0
}

func (l *lowering) blockNeeds(block *syntax.Block) (n need) {
	if block != nil {
		for _, s := range block.Stmts {
			n |= l.needs(s)
		}
	}
	return n
}

func (l *lowering) needs(stmt syntax.Stmt) need {
	var n need
	switch s := stmt.(type) {
	case *syntax.Local:
		return when(closes(s) != nil || l.isNative(s.Values...), needsNative)
	case *syntax.Assign:
		return when(len(s.Targets) <= maxTemporaries/4 && l.isNative(s.Values...), needsNative)
	case *syntax.CallStmt:
		return when(l.isNative(s.Call), needsNative)
	case *syntax.Return:
		return needsReturn | when(l.isNative(s.Values...), needsNative)
	case *syntax.Break, *syntax.Continue:
		return needsLoop
	case *syntax.Goto, *syntax.Label:
		return needsNative
	case *syntax.LocalFunction, *syntax.CompoundAssign:
		return 0
	}
	if known, ok := l.planned[stmt]; ok {
		return known
	}
	switch s := stmt.(type) {
	case *syntax.Do:
		n = l.blockNeeds(s.Body)
	case *syntax.If:
		n = l.blockNeeds(s.Else)
		for _, clause := range s.Clauses {
			n |= l.blockNeeds(clause.Body) | when(l.isNative(clause.Cond), needsNative)
		}
	case *syntax.While:
		n = l.blockNeeds(s.Body) &^ needsLoop
	case *syntax.Repeat:
		n = l.blockNeeds(s.Body) &^ needsLoop
	case *syntax.NumericFor:
		n = l.blockNeeds(s.Body) &^ needsLoop
	case *syntax.GenericFor:
		n = l.blockNeeds(s.Body) &^ needsLoop
	}
	l.planned[stmt] = n
	return n
}

// closes returns the to-be-closed variable that a statement declares, or nil.
func closes(stmt syntax.Stmt) *syntax.Variable {
	if s, ok := stmt.(*syntax.Local); ok {
		for _, v := range s.Vars {
			if v.Attribute == "close" {
				return v
			}
		}
	}
	return nil
}

// mayClose reports whether a loop's head may give a fourth value, to be closed.
func (l *lowering) mayClose(s *syntax.GenericFor) bool {
	return l.dialect == Lua54 && (len(s.Values) > 3 || isMultiple(s.Values[len(s.Values)-1]))
}

// isMultiple reports whether e gives all its values at the end of a list.
func isMultiple(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Call, *syntax.Vararg:
		return true
	}
	return false
}
