package syntax

import (
	"fmt"
	"slices"
)

// maxJumps is lua5.4's limit on the labels in scope, and on the gotos that wait for one.
const maxJumps = 32767

// jump is a goto that waits for its label, or a break or continue with no loop.
type jump struct {
	stmt Stmt
	// locals is how many are in scope both there and in the open block.
	locals int
}

func (p *parser) checkJumpLimit(count int) {
	if count >= maxJumps {
		p.failAt(p.tok.Start, fmt.Sprintf("too many labels/gotos (limit is %d)", maxJumps))
	}
}

func (p *parser) addJump(stmt Stmt) {
	p.checkJumpLimit(len(p.fn.jumps))
	p.fn.jumps = append(p.fn.jumps, jump{stmt, len(p.fn.locals)})
}

func (p *parser) findLabel(name string) *Label {
	for _, label := range p.fn.labels {
		if label.Name == name {
			return label
		}
	}
	return nil
}

func (p *parser) gotoStatement() Stmt {
	start := p.take().Start
	name, _ := p.name()
	stmt := &Goto{Span: p.from(start), Name: name, Label: p.findLabel(name)}
	if stmt.Label == nil {
		p.addJump(stmt)
	}
	return stmt
}

// label adds a label, and the empty statements that follow it, to a block.
func (p *parser) label(block *Block) {
	start := p.take().Start
	name, _ := p.name()
	p.expect(tokColons)
	label := &Label{p.from(start), name}
	block.Stmts = append(block.Stmts, label)
	for p.tok.kind == ';' || p.tok.kind == tokColons {
		p.statement(block)
	}
	if other := p.findLabel(name); other != nil {
		p.failAt(start, fmt.Sprintf("label '%s' already defined on line %d", name, other.Line()))
	}
	fn := p.fn
	p.checkJumpLimit(len(fn.labels))
	fn.labels = append(fn.labels, label)

	locals := len(fn.locals)
	if p.atBlockEnd() && p.tok.kind != tokUntil {
		locals = fn.scope.locals // their scope ended before the label
	}
	waiting := slices.DeleteFunc(fn.jumps[fn.scope.jumps:], func(j jump) bool {
		stmt, ok := j.stmt.(*Goto)
		if !ok || stmt.Name != name {
			return false
		}
		if j.locals < locals {
			p.failAt(stmt.Start, fmt.Sprintf("<goto %s> at line %d jumps into the scope of local '%s'",
				name, stmt.Line(), fn.locals[j.locals].Name))
		}
		stmt.Label = label
		return true
	})
	fn.jumps = fn.jumps[:fn.scope.jumps+len(waiting)]
}

// leaveLoop binds a break or continue to the innermost loop.
func (p *parser) leaveLoop(stmt Stmt) Stmt {
	loop := p.fn.scope
	for loop != nil && !loop.isLoop {
		loop = loop.outer
	}
	if loop == nil {
		p.addJump(stmt)
	} else if loop.firstContinue == nil {
		loop.firstContinue, _ = stmt.(*Continue)
	}
	return stmt
}

// checkContinue refuses a continue that skips a local which "until" needs.
func (p *parser) checkContinue(cond Expr) {
	skip := p.fn.scope.firstContinue
	if skip == nil {
		return
	}
	for _, l := range p.fn.locals[p.fn.scope.locals:] {
		if n := len(l.Uses); l.Start.Offset > skip.Start.Offset && n > 0 && l.Uses[n-1].Start.Offset >= cond.Range().Start.Offset {
			p.failAt(skip.Start, fmt.Sprintf("continue at line %d jumps over local '%s', which 'until' uses", skip.Line(), l.Name))
		}
	}
}

func (p *parser) checkJumpsLanded() {
	if len(p.fn.jumps) == 0 {
		return
	}
	switch stmt := p.fn.jumps[0].stmt.(type) {
	case *Goto:
		p.failAt(stmt.Start, fmt.Sprintf("no visible label '%s' for <goto> at line %d", stmt.Name, stmt.Line()))
	case *Break:
		p.failAt(stmt.Start, fmt.Sprintf("break outside loop at line %d", stmt.Line()))
	case *Continue:
		p.failAt(stmt.Start, fmt.Sprintf("continue outside loop at line %d", stmt.Line()))
	}
}
