package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// plan decides which parts of a chunk go into kernels. A kernel can make any
// call, but on Go's stack, which takes ten times the memory of gopher-lua's. So
// a call that may recurse is left to gopher-lua. A wrong guess costs depth or
// speed, never a wrong value.
type plan struct {
	// named lists what the chunk stores under each global's or field's name.
	named     map[string][]syntax.Expr
	assigned  map[string]bool // the globals among those
	functions map[*syntax.Variable]*syntax.Function
	shallow   map[any]bool
	needs     map[syntax.Stmt]need
}

func newPlan(file *syntax.File) *plan {
	p := &plan{
		named: map[string][]syntax.Expr{}, functions: map[*syntax.Variable]*syntax.Function{},
		assigned: map[string]bool{}, shallow: map[any]bool{}, needs: map[syntax.Stmt]need{},
	}
	store := func(place, value syntax.Expr) {
		if name, ok := lastName(place); ok {
			p.named[name] = append(p.named[name], value)
		}
	}
	syntax.Walk(file.Main, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.LocalFunction:
			p.functions[n.Var] = n.Func
		case *syntax.Assign:
			for i, target := range n.Targets {
				store(target, n.Values[min(i, len(n.Values)-1)])
				if name, ok := target.(*syntax.Name); ok && name.Var == nil {
					p.assigned[name.Name] = true
				}
			}
		case *syntax.Table:
			for _, field := range n.Fields {
				store(field.Key, field.Value)
			}
		}
		return true
	})
	return p
}

// lastName returns the name of a global, or of a field.
func lastName(e syntax.Expr) (string, bool) {
	switch e := e.(type) {
	case *syntax.Name:
		return e.Name, e.Var == nil
	case *syntax.String:
		return e.Value, true
	case *syntax.Index:
		if key, ok := e.Key.(*syntax.String); ok {
			return key.Value, true
		}
	}
	return "", false
}

func callee(call *syntax.Call) syntax.Expr {
	if call.Method != nil {
		return call.Method
	}
	return call.Func
}

// isShallow reports whether a call of e's value looks unable to recurse.
func (p *plan) isShallow(e syntax.Expr) bool {
	if name, ok := lastName(e); ok {
		return p.remember(name, func() bool {
			return !slices.ContainsFunc(p.named[name], func(v syntax.Expr) bool { return !p.isShallow(v) })
		})
	}
	switch e := e.(type) {
	case *syntax.Name:
		if fn := p.functions[e.Var]; fn != nil && !e.Var.Assigned {
			return p.isShallow(fn)
		}
		return !e.Var.Assigned && e.Var.Value != nil && p.isShallow(e.Var.Value)
	case *syntax.Function:
		return p.remember(e, func() bool {
			shallow := true
			eachCall(e, func(call *syntax.Call) { shallow = shallow && p.isShallow(callee(call)) })
			return shallow
		})
	case *syntax.Binary:
		return e.Op != syntax.And && e.Op != syntax.Or || p.isShallow(e.Left) && p.isShallow(e.Right)
	case *syntax.Nil, *syntax.Bool, *syntax.Number, *syntax.Table, *syntax.Unary:
		return true
	}
	return false
}

// remember answers false to a question that comes up again while it is open.
func (p *plan) remember(key any, decide func() bool) bool {
	if _, known := p.shallow[key]; !known {
		p.shallow[key] = false
		p.shallow[key] = decide()
	}
	return p.shallow[key]
}

// eachCall visits the calls in a function, without those of inner functions.
func eachCall(fn *syntax.Function, visit func(*syntax.Call)) {
	syntax.Walk(fn.Body, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.Call); ok {
			visit(call)
		}
		_, inner := node.(*syntax.Function)
		return !inner
	})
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
// deep calls in a list of expressions, or 0 if it has none.
func (l *lowering) temporaries(list ...syntax.Expr) int {
	total, deep := 0, false
	for _, e := range list {
		n := 0
		if call, ok := e.(*syntax.Call); !ok {
			n = l.temporaries(operands(e)...)
		} else if l.isDeep(call) {
			n = 3 + max(l.temporaries(call.Func), l.temporaries(call.Args...), len(call.Args))
		}
		total, deep = total+max(n, 1), deep || n > 0
	}
	if !deep {
		return 0
	}
	return total
}

func (l *lowering) isDeep(call *syntax.Call) bool { return !l.huge && !l.plan.isShallow(callee(call)) }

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
	if known, ok := l.plan.needs[stmt]; ok {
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
		n = l.blockNeeds(s.Body)&^needsLoop | when(l.mayClose(s), needsNative)
	}
	l.plan.needs[stmt] = n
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
	last := s.Values[len(s.Values)-1]
	if call, ok := last.(*syntax.Call); ok && len(s.Values) == 1 {
		switch name, _ := lastName(callee(call)); name {
		case "pairs", "ipairs", "gmatch", "codes":
			if l.plan.named[name] == nil {
				return false
			}
		}
	}
	return l.dialect == Lua54 && (len(s.Values) > 3 || isMultiple(last))
}

// isMultiple reports whether e gives all its values at the end of a list.
func isMultiple(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.Call, *syntax.Vararg:
		return true
	}
	return false
}
