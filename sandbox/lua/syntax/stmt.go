package syntax

import "fmt"

func (p *parser) atBlockEnd() bool {
	switch p.tok.kind {
	case tokElse, tokElseif, tokEnd, tokUntil, tokEOF:
		return true
	}
	return false
}

// statements reads a block in the open scope. Its span ends where the closing word starts.
func (p *parser) statements() *Block {
	block := &Block{}
	block.Start = p.tok.Start
	for last := false; !last && !p.atBlockEnd(); {
		last = p.tok.kind == tokReturn
		p.statement(block)
	}
	block.End = p.tok.Start
	return block
}

// block reads a block in a scope of its own, which starts with vars.
func (p *parser) block(isLoop bool, vars ...*Variable) *Block {
	p.openScope(isLoop)
	p.activate(vars...)
	block := p.statements()
	p.closeScope()
	return block
}

// statement adds the next statement to a block, unless it is empty or declares a type.
func (p *parser) statement(block *Block) {
	outerHeight := p.enter()
	var stmt Stmt
	switch start := p.tok.Start; p.tok.kind {
	case ';':
		p.next()
	case tokIf:
		stmt = p.ifStatement()
	case tokWhile:
		p.next()
		cond := p.expr()
		p.expect(tokDo)
		body := p.block(true)
		p.expectClosing(tokEnd, tokWhile, start.Line)
		stmt = &While{p.from(start), cond, body}
	case tokDo:
		p.next()
		body := p.block(false)
		p.expectClosing(tokEnd, tokDo, start.Line)
		stmt = &Do{p.from(start), body}
	case tokFor:
		stmt = p.forStatement()
	case tokRepeat:
		stmt = p.repeatStatement()
	case tokFunction:
		stmt = p.functionStatement()
	case tokLocal:
		stmt = p.localStatement()
	case tokReturn:
		stmt = p.returnStatement()
	case tokBreak:
		stmt = p.leaveLoop(&Break{p.take()})
	case tokGoto:
		stmt = p.gotoStatement()
	default:
		switch {
		case p.luau:
			stmt = p.luauStatement()
		case p.tok.kind == tokColons:
			p.label(block)
		default:
			stmt = p.expressionStatement()
		}
	}
	if stmt != nil {
		block.Stmts = append(block.Stmts, stmt)
	}
	p.leave(outerHeight)
}

func (p *parser) ifStatement() Stmt {
	start, stmt := p.tok.Start, &If{}
	for more := true; more; more = p.tok.kind == tokElseif {
		p.next()
		cond := p.expr()
		p.expect(tokThen)
		stmt.Clauses = append(stmt.Clauses, Clause{cond, p.block(false)})
	}
	if p.accept(tokElse) {
		stmt.Else = p.block(false)
	}
	p.expectClosing(tokEnd, tokIf, start.Line)
	stmt.Span = p.from(start)
	return stmt
}

func (p *parser) repeatStatement() Stmt {
	start := p.take().Start
	p.openScope(true)
	body := p.statements()
	p.expectClosing(tokUntil, tokRepeat, start.Line)
	cond := p.expr()
	p.checkContinue(cond)
	p.closeScope()
	return &Repeat{p.from(start), body, cond}
}

func (p *parser) forStatement() Stmt {
	start := p.take().Start
	p.openScope(false) // for the loop's hidden state
	name, span := p.name()
	p.annotation()
	hidden := 4
	switch p.tok.kind {
	case '=':
		hidden = 3
	case ',', tokIn:
	default:
		p.fail("'=' or 'in' expected")
	}
	if !p.luau {
		p.countLocals(hidden)
	}
	vars := []*Variable{p.declare(name, span)}
	body := func() *Block {
		p.expect(tokDo)
		p.fn.registers += hidden
		block := p.block(true, vars...)
		p.expectClosing(tokEnd, tokFor, start.Line)
		p.closeScope()
		return block
	}

	if p.accept('=') {
		stmt := &NumericFor{Var: vars[0], First: p.expr()}
		p.expect(',')
		stmt.Limit = p.expr()
		if p.accept(',') {
			stmt.Step = p.expr()
		}
		stmt.Body = body()
		stmt.Span = p.from(start)
		return stmt
	}
	for p.accept(',') {
		vars = append(vars, p.binding())
	}
	p.expect(tokIn)
	values := p.exprList()
	block := body()
	return &GenericFor{p.from(start), vars, values, block}
}

// binding declares the next name, which Luau may give a type.
func (p *parser) binding() *Variable {
	v := p.declare(p.name())
	p.annotation()
	return v
}

func (p *parser) functionStatement() Stmt {
	start := p.take().Start
	first := p.variable()
	target, name, isMethod := Expr(first), []byte(first.Name), false
	for ; !isMethod && (p.tok.kind == '.' || p.tok.kind == ':'); p.chain() {
		isMethod = p.tok.kind == ':'
		separator := byte(p.tok.kind)
		key := p.selector()
		name = append(append(name, separator), key.Value...)
		target = &Index{p.from(first.Start), target, key}
	}
	fn := p.functionBody(start, start.Line, string(name), isMethod)
	p.assignTo(target)
	return &Assign{fn.Span, []Expr{target}, []Expr{fn}}
}

func (p *parser) localStatement() Stmt {
	start := p.take().Start
	if p.tok.kind == tokFunction {
		keyword := p.take().Start
		v := p.declare(p.name())
		p.activate(v)
		fn := p.functionBody(keyword, p.line, v.Name, false)
		return &LocalFunction{p.from(start), v, fn}
	}
	stmt, closes := &Local{}, false
	for more := true; more; more = p.accept(',') {
		v := p.binding()
		if v.Attribute = p.attribute(); v.Attribute == "close" {
			if closes {
				p.failAt(v.Start, "multiple to-be-closed variables in local list")
			}
			closes = true
		}
		stmt.Vars = append(stmt.Vars, v)
	}
	if p.accept('=') {
		stmt.Values = p.exprList()
	}
	for i := range min(len(stmt.Vars), len(stmt.Values)) {
		stmt.Vars[i].Value = stmt.Values[i]
	}
	p.activate(stmt.Vars...)
	stmt.Span = p.from(start)
	return stmt
}

func (p *parser) attribute() string {
	if p.luau || !p.accept('<') {
		return ""
	}
	name, span := p.name()
	p.expect('>')
	if name != "const" && name != "close" {
		p.failAt(span.Start, fmt.Sprintf("unknown attribute '%s'", name))
	}
	return name
}

func (p *parser) returnStatement() Stmt {
	start := p.take().Start
	var values []Expr
	if !p.atBlockEnd() && p.tok.kind != ';' {
		values = p.exprList()
	}
	stmt := &Return{p.from(start), values}
	p.accept(';')
	return stmt
}

// expressionStatement reads a call or an assignment.
func (p *parser) expressionStatement() Stmt {
	start := p.tok.Start
	first := p.suffixedExpr()
	switch p.tok.kind {
	case tokCompound:
		p.assignTo(first)
		op, _, _ := binaryOperator(p.tok.operator)
		p.next()
		value := p.expr()
		return &CompoundAssign{p.from(start), op, first, value}
	case '=', ',':
		p.assignTo(first)
		targets, level := []Expr{first}, p.level
		for p.accept(',') {
			target := p.suffixedExpr()
			p.descend() // Lua recurses for each target
			p.assignTo(target)
			targets = append(targets, target)
		}
		p.expect('=')
		values := p.exprList()
		p.level = level
		return &Assign{p.from(start), targets, values}
	}
	call, ok := first.(*Call)
	if !ok {
		p.fail("syntax error")
	}
	return &CallStmt{call.Span, call}
}
