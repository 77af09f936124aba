package lua

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// nativeLabel is the target of a jump, with the to-be-closed values in scope there.
type nativeLabel struct {
	name string
	open int
}

// loop is the innermost loop that gopher-lua runs.
type loop struct {
	next      nativeLabel
	continues bool
	until     func() []ast.Stmt // the test at the end of a repeat
}

func isLabel(s syntax.Stmt) bool {
	_, ok := s.(*syntax.Label)
	return ok
}

// noteLabels names the labels among statements that are about to be lowered.
func (l *lowering) noteLabels(stmts []syntax.Stmt) {
	open := l.open
	for _, stmt := range stmts {
		if closes(stmt) != nil {
			open++
		} else if s, ok := stmt.(*syntax.Label); ok {
			if l.labels == nil {
				l.labels = map[*syntax.Label]nativeLabel{}
			}
			l.labels[s] = nativeLabel{l.newName(), open}
		}
	}
}

// control lowers a loop or a jump.
func (l *lowering) control(stmt syntax.Stmt) []ast.Stmt {
	switch s := stmt.(type) {
	case *syntax.Return:
		values := l.list(s.Values)
		if l.open > 0 {
			values = []ast.Expr{l.closer(l.open, s.Line(), values...)}
		}
		return []ast.Stmt{&ast.ReturnStmt{Exprs: values}}
	case *syntax.Break:
		// gopher-lua miscompiles a backward jump that lands on another jump.
		return append(l.closeTo(l.loop.next.open, s.Line()), l.poll(s.Line()), &ast.BreakStmt{})
	case *syntax.Continue:
		l.loop.continues = true
		jump := &ast.GotoStmt{Label: l.loop.next.name}
		if l.loop.until != nil {
			return append(l.loop.until(), jump)
		}
		return []ast.Stmt{jump}
	case *syntax.Goto:
		target := l.labels[s.Label]
		lowered := l.closeTo(target.open, s.Line())
		if s.Label.Start.Offset < s.Start.Offset {
			lowered = append(lowered, l.poll(s.Line()))
		}
		return append(lowered, &ast.GotoStmt{Label: target.name})
	case *syntax.Label:
		return []ast.Stmt{&ast.LabelStmt{Name: l.labels[s].name}}
	case *syntax.While:
		cond := l.computed(s.Cond)
		return []ast.Stmt{&ast.WhileStmt{Condition: cond, Stmts: append([]ast.Stmt{l.poll(s.Line())}, l.loopBody(s.Body)...)}}
	case *syntax.Repeat:
		return l.repeat(s)
	case *syntax.NumericFor:
		k := l.newKernel(s.End)
		at, first, limit, step := k.loopHead(s)
		return l.forIn(at, []*syntax.Variable{s.Var}, s.Body, k.results(s.Line(), func(t *Thread) {
			t.Return(helpers().stepCounter, new(t.count(at, first.get(t), limit.get(t), step.get(t))))
		}))
	}
	return l.genericFor(stmt.(*syntax.GenericFor))
}

// poll looks at the ceilings, where a cycle might otherwise call nothing in Go.
func (l *lowering) poll(line int) ast.Stmt {
	return &ast.FuncCallStmt{Expr: l.callAt(l.site(line), l.constant(helpers().poll))}
}

// closeTo closes the to-be-closed values in scope until that many are left.
func (l *lowering) closeTo(open, line int) []ast.Stmt {
	if l.open <= open {
		return nil
	}
	return []ast.Stmt{&ast.FuncCallStmt{Expr: l.closer(l.open-open, line)}}
}

// closer is a call that closes n values and returns its arguments.
func (l *lowering) closer(n, line int, args ...ast.Expr) ast.Expr {
	at := l.site(line)
	return l.callAt(at, l.constant(newHelper(func(t *Thread) int {
		t.at = at
		for range n {
			t.closeLast(Nil)
		}
		return t.state.GetTop()
	})), args...)
}

// inLoop lowers a loop's body, and adds the label for its "continue".
func (l *lowering) inLoop(lower func() []ast.Stmt) []ast.Stmt {
	outer, inner := l.loop, &loop{next: nativeLabel{l.newName(), l.open}}
	l.loop = inner
	lowered := lower()
	if l.loop = outer; inner.continues {
		return []ast.Stmt{&ast.DoBlockStmt{Stmts: lowered}, &ast.LabelStmt{Name: inner.next.name}}
	}
	return lowered
}

func (l *lowering) loopBody(block *syntax.Block) []ast.Stmt {
	return l.inLoop(func() []ast.Stmt { return l.block(block.Stmts, false, nil) })
}

func (l *lowering) repeat(s *syntax.Repeat) []ast.Stmt {
	until := func() []ast.Stmt {
		leave := append(l.closeTo(l.loop.next.open, s.Cond.Line()), &ast.BreakStmt{})
		return []ast.Stmt{&ast.IfStmt{Condition: l.computed(s.Cond), Then: leave}}
	}
	body := l.inLoop(func() []ast.Stmt {
		l.loop.until = until
		return l.block(s.Body.Stmts, false, until)
	})
	return []ast.Stmt{&ast.WhileStmt{Condition: &ast.TrueExpr{}, Stmts: append([]ast.Stmt{l.poll(s.Line())}, body...)}}
}

func (l *lowering) genericFor(s *syntax.GenericFor) []ast.Stmt {
	k, at, open := l.newKernel(s.End), l.iteratorSite(s), l.open
	head := k.iteration(s, at)
	if l.mayClose(s) {
		l.open++
	}
	lowered := l.forIn(at, s.Vars, s.Body, k.results(s.Line(), func(t *Thread) {
		t.Return(helpers().stepIteration, new(head(t)))
	}))
	lowered = append(lowered, l.closeTo(open, int(s.End.Line))...)
	l.open = open
	return lowered
}

func (l *lowering) forIn(at *site, vars []*syntax.Variable, body *syntax.Block, head ast.Expr) []ast.Stmt {
	const hidden = 3 // registers of the loop itself
	active := l.active
	l.active += hidden
	s := &ast.GenericForStmt{Names: l.newRegisters(len(vars)), Exprs: []ast.Expr{head}}
	s.SetLine(l.lineOf(at))
	s.Stmts = append(l.adopt(vars, s.Names), l.loopBody(body)...)
	l.active = active
	return []ast.Stmt{s}
}
