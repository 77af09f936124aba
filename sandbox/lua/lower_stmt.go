package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// block lowers the statements of a scope. last says that the function ends with
// them. after, if not nil, adds statements that see the scope's variables.
func (l *lowering) block(stmts []syntax.Stmt, last bool, after func() []ast.Stmt) []ast.Stmt {
	active, open := l.active, l.open
	// Labels at the end are outside the scope of the block's variables.
	end := len(stmts)
	for end > 0 && after == nil && isLabel(stmts[end-1]) {
		end--
	}
	l.noteLabels(stmts[:end])
	for _, s := range stmts[end:] {
		l.noteLabels([]syntax.Stmt{s})
	}
	lowered := l.sequence(stmts[:end], last && end == len(stmts))
	if after != nil {
		lowered = append(lowered, after()...)
	}
	lowered = append(lowered, l.closeTo(open, lineAfter(stmts))...)
	l.active, l.open = active, open
	if end < len(stmts) {
		lowered = append([]ast.Stmt{&ast.DoBlockStmt{Stmts: lowered}}, l.sequence(stmts[end:], false)...)
	}
	return lowered
}

func lineAfter(stmts []syntax.Stmt) int {
	if len(stmts) == 0 {
		return 0
	}
	return int(stmts[len(stmts)-1].Range().End.Line)
}

// sequence makes one kernel of each run of statements that allows it.
func (l *lowering) sequence(stmts []syntax.Stmt, last bool) (lowered []ast.Stmt) {
	if n := len(stmts); n > 0 && !last {
		_, last = stmts[n-1].(*syntax.Return)
	}
	tail := len(stmts) // from here on, a kernel can return for the function
	for last && tail > 0 && l.needs(stmts[tail-1])&^needsReturn == 0 {
		tail--
	}
	for at := 0; at < len(stmts); {
		if at >= tail && l.open == 0 {
			return append(lowered, l.ending(stmts[at:]))
		}
		end := at
		for end < len(stmts) && l.needs(stmts[end]) == 0 {
			end++
		}
		if end == at {
			lowered = append(lowered, l.hit(stmts[at])...)
			lowered = append(lowered, l.native(stmts[at])...)
			at++
			continue
		}
		k := l.newKernel(stmts[end-1].Range().End)
		lowered = append(lowered, k.statements(stmts[at].Line(), k.sequence(stmts[at:end]).run)...)
		at = end
	}
	return lowered
}

// ending lowers the statements with which the function ends.
func (l *lowering) ending(stmts []syntax.Stmt) ast.Stmt {
	if s, ok := stmts[0].(*syntax.Return); ok && l.chunk.hits == nil && len(s.Values) < 2 && !slices.ContainsFunc(s.Values, func(e syntax.Expr) bool { return !l.isPlain(e) }) {
		return &ast.ReturnStmt{Exprs: l.list(s.Values)}
	}
	k := l.newKernel(l.source.End)
	body := k.block(stmts)
	k.declared, k.writes = nil, nil
	return &ast.ReturnStmt{Exprs: []ast.Expr{k.call(stmts[0].Line(), body.run)}}
}

func (l *lowering) hit(s syntax.Stmt) []ast.Stmt {
	if hit := l.countHit(s); hit != nil {
		return l.newKernel(syntax.Pos{}).statements(s.Line(), hit)
	}
	return nil
}

// native lowers a statement that gopher-lua runs.
func (l *lowering) native(stmt syntax.Stmt) []ast.Stmt {
	switch s := stmt.(type) {
	case *syntax.Local:
		return l.local(s)
	case *syntax.Assign:
		return l.assign(s)
	case *syntax.CallStmt:
		return []ast.Stmt{&ast.FuncCallStmt{Expr: l.nativeCall(s.Call)}}
	case *syntax.Do:
		return []ast.Stmt{&ast.DoBlockStmt{Stmts: l.block(s.Body.Stmts, false, nil)}}
	case *syntax.If:
		return l.branch(s.Clauses, s.Else)
	}
	return l.control(stmt)
}

func (l *lowering) local(s *syntax.Local) (lowered []ast.Stmt) {
	declare := &ast.LocalAssignStmt{Exprs: l.list(s.Values)}
	room := l.hasRoom(len(s.Vars))
	declare.Names = l.newRegisters(len(s.Vars))
	lowered = append(lowered, declare)
	if v := closes(s); v != nil {
		k, at := l.newKernel(s.End), l.site(int(s.End.Line))
		slot := k.register(declare.Names[slices.Index(s.Vars, v)])
		lowered = append(lowered, k.statements(s.Line(), func(t *Thread) flow {
			t.markToClose(at, v.Name, t.frame[slot].box())
			return goesOn
		})...)
		l.open++
	}
	if room {
		return append(lowered, l.adopt(s.Vars, declare.Names)...)
	}
	for _, v := range s.Vars {
		l.spill(v)
	}
	l.active -= len(s.Vars)
	return []ast.Stmt{&ast.DoBlockStmt{Stmts: append(lowered, l.move(s.Vars, declare.Names)...)}}
}

// assign evaluates the targets' parts and the values into registers, and then
// lets a kernel do the assignment.
func (l *lowering) assign(s *syntax.Assign) []ast.Stmt {
	k := l.newKernel(s.End)
	var lowered []ast.Stmt
	for _, target := range s.Targets {
		for _, part := range operands(target) {
			if !l.isFixed(part) {
				name := l.newName()
				lowered = append(lowered, local(name, l.value(part)))
				k.give(part, ident(name))
			}
		}
	}
	values := &ast.LocalAssignStmt{Exprs: l.list(s.Values)}
	rest := &syntax.Assign{Span: s.Span, Targets: s.Targets}
	for range s.Targets {
		name, value := l.newName(), &syntax.Nil{Span: s.Span}
		values.Names, rest.Values = append(values.Names, name), append(rest.Values, value)
		k.give(value, ident(name))
	}
	lowered = append(lowered, values)
	if register, ok := l.inRegister(s.Targets[0]); ok && len(s.Targets) == 1 {
		lowered = append(lowered, &ast.AssignStmt{Lhs: []ast.Expr{ident(register)}, Rhs: []ast.Expr{ident(values.Names[0])}})
	} else {
		lowered = append(lowered, k.statements(s.Line(), k.assign(rest).run)...)
	}
	return []ast.Stmt{&ast.DoBlockStmt{Stmts: lowered}}
}

func (l *lowering) branch(clauses []syntax.Clause, otherwise *syntax.Block) (lowered []ast.Stmt) {
	next := &lowered
	for _, clause := range clauses {
		s := &ast.IfStmt{Condition: l.computed(clause.Cond), Then: l.block(clause.Body.Stmts, false, nil)}
		*next, next = []ast.Stmt{s}, &s.Else
	}
	if otherwise != nil {
		*next = l.block(otherwise.Stmts, false, nil)
	}
	return lowered
}
