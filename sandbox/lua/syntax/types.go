package syntax

// Luau's types are read for their form alone.

// erased reads code that never runs.
func (p *parser) erased(read func()) {
	p.erasing++
	read()
	p.erasing--
}

// annotation reads an optional ": type".
func (p *parser) annotation() {
	if p.luau && p.accept(':') {
		p.typeExpr()
	}
}

// packAnnotation reads the optional types of "..." or of a function's results.
func (p *parser) packAnnotation() {
	if p.luau && p.accept(':') {
		p.typeOrPack()
	}
}

// typeDeclaration reads from "type" on.
func (p *parser) typeDeclaration() {
	start := p.take().Start
	if p.accept(tokFunction) {
		name, _ := p.name()
		p.erased(func() { p.functionBody(start, start.Line, name, false) })
		return
	}
	p.name()
	p.typeParameters()
	p.expect('=')
	p.typeExpr()
}

// typeParameters reads an optional "<T, U = number, V...>".
func (p *parser) typeParameters() {
	line := p.line
	if !p.accept('<') {
		return
	}
	for more := true; more; more = p.accept(',') {
		p.name()
		p.accept(tokDots)
		if p.accept('=') {
			p.typeOrPack()
		}
	}
	p.expectClosing('>', '<', line)
}

func (p *parser) typeExpr() { p.unionType(false) }

// typeOrPack also takes "...T", "T..." and "(T, U)".
func (p *parser) typeOrPack() {
	switch {
	case p.accept(tokDots):
		p.typeExpr()
	case p.tok.kind == tokName && p.lookAhead() == tokDots:
		p.next()
		p.next()
	default:
		p.unionType(true)
	}
}

// unionType reads types joined by "|" or "&", which may also lead.
func (p *parser) unionType(mayBePack bool) {
	outerHeight := p.enter()
	joins := func() bool { return p.accept('|') || p.accept('&') }
	joins()
	for more := true; more; more = joins() {
		p.simpleType(mayBePack)
		mayBePack = false
		for optional := true; optional; {
			optional = p.accept('?')
		}
	}
	p.leave(outerHeight)
}

func (p *parser) simpleType(mayBePack bool) {
	switch p.tok.kind {
	case tokNil, tokTrue, tokFalse, tokString:
		p.next()
	case tokName:
		p.namedType()
	case '{':
		p.tableType()
	case '(', '<':
		p.functionType(mayBePack)
	default:
		p.fail("type expected")
	}
}

func (p *parser) namedType() {
	line := p.line
	if name, _ := p.name(); name == "typeof" && p.accept('(') {
		p.erased(func() { p.expr() })
		p.expectClosing(')', '(', line)
		return
	}
	if p.accept('.') {
		p.name()
	}
	if p.accept('<') {
		for more := p.tok.kind != '>'; more; more = p.accept(',') {
			p.typeOrPack()
		}
		p.expectClosing('>', '<', line)
	}
}

// tableType reads "{T}" or "{name: T, [K]: V}".
func (p *parser) tableType() {
	line := p.take().Start.Line
	for first := true; p.tok.kind != '}'; first = false {
		if (p.atWord("read") || p.atWord("write")) && p.lookAhead() != ':' {
			p.next()
		}
		switch {
		case p.accept('['):
			p.typeExpr()
			p.expect(']')
		case first && (p.tok.kind != tokName || p.lookAhead() != ':'):
			p.typeExpr()
			p.expectClosing('}', '{', line)
			return
		default:
			p.name()
		}
		p.expect(':')
		p.typeExpr()
		if !p.accept(',') && !p.accept(';') {
			break
		}
	}
	p.expectClosing('}', '{', line)
}

// functionType reads "<T>(name: T) -> R", or what only starts like it: a type in
// parentheses or a pack.
func (p *parser) functionType(mayBePack bool) {
	needsArrow := p.tok.kind == '<'
	p.typeParameters()
	line, count := p.line, 0
	p.expect('(')
	for more := p.tok.kind != ')'; more; more = p.accept(',') {
		if p.tok.kind == tokName && p.lookAhead() == ':' {
			p.next()
			p.next()
			needsArrow = true
		}
		p.typeOrPack()
		count++
	}
	p.expectClosing(')', '(', line)
	if needsArrow || p.tok.kind == tokArrow || count != 1 && !mayBePack {
		p.expect(tokArrow)
		p.typeOrPack()
	}
}
