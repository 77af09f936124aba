package syntax

// luauStatement reads a statement that starts with no keyword of Lua's. Luau's
// own keywords are names wherever a name makes sense.
func (p *parser) luauStatement() Stmt {
	switch {
	case p.tok.kind == '@':
		p.functionAttributes()
		if p.tok.kind == tokLocal && p.lookAhead() == tokFunction {
			return p.localStatement()
		}
		p.check(tokFunction)
		return p.functionStatement()
	case p.atWord("continue") && !continuesName(p.lookAhead()):
		return p.leaveLoop(&Continue{p.take()})
	case p.atWord("export") && p.lookAhead() == tokName && p.ahead.text == "type":
		p.next()
		p.typeDeclaration()
		return nil
	case p.atWord("type") && !continuesName(p.lookAhead()):
		p.typeDeclaration()
		return nil
	}
	return p.expressionStatement()
}

// continuesName reports whether a token can follow the name that starts a call or assignment.
func continuesName(k kind) bool {
	switch k {
	case '.', '[', ':', '(', '{', tokString, '=', ',', tokCompound:
		return true
	}
	return false
}

// functionAttributes skips hints such as "@native" and "@[deprecated {use = 'f'}]".
func (p *parser) functionAttributes() {
	for p.accept('@') {
		if !p.accept('[') {
			p.name()
			continue
		}
		p.erased(func() { p.exprList() })
		p.expect(']')
	}
}

// ifElse reads from "if" or "elseif" on.
func (p *parser) ifElse() Expr {
	start := p.take().Start
	e := &IfElse{Cond: p.expr()}
	p.expect(tokThen)
	e.Then = p.expr()
	if p.tok.kind == tokElseif {
		outerHeight := p.enter()
		e.Else = p.ifElse()
		p.leave(outerHeight)
	} else {
		p.expect(tokElse)
		e.Else = p.expr()
	}
	e.Span = p.from(start)
	return e
}

// interpolation reads a string in backticks. Each text starts where the lexer
// stands, just after the current token: the backtick, or a value's "}".
func (p *parser) interpolation() Expr {
	start, e := p.tok.Start, &Interpolation{}
	for {
		textStart := p.pos()
		if text := p.quotedText(start, '`'); text != "" {
			e.Parts = append(e.Parts, &String{Span{textStart, p.pos()}, text})
		}
		if p.next(); p.accept('`') {
			e.Span = p.from(start)
			return e
		}
		if p.peek(0) == '{' {
			p.fail(`double braces in an interpolated string (write '\{' for a brace)`)
		}
		p.next()
		e.Parts = append(e.Parts, p.expr())
		p.check('}')
	}
}
