package syntax

// listFlush is how many items of a table Lua keeps in registers.
const listFlush = 50

func (p *parser) expr() Expr { return p.binaryExpr(0) }

func (p *parser) exprList() []Expr {
	registers := p.fn.registers
	list := []Expr{p.expr()}
	for p.accept(',') {
		p.hold()
		list = append(list, p.expr())
	}
	p.fn.registers = registers
	return list
}

// binaryExpr reads an expression whose operators bind more tightly than limit.
func (p *parser) binaryExpr(limit int) Expr {
	outerHeight := p.enter()
	start := p.tok.Start
	var e Expr
	if op, ok := unaryOperator(p.tok.kind); ok && p.hasOperator(op) {
		p.next()
		operand := p.binaryExpr(unaryPriority)
		e = &Unary{p.from(start), op, operand}
	} else if e = p.simpleExpr(); p.luau && p.accept(tokColons) {
		p.typeExpr()
		e = &Paren{p.from(start), e}
	}
	for {
		op, left, right := binaryOperator(p.tok.kind)
		if left <= limit || !p.hasOperator(op) {
			break
		}
		p.chain()
		at := p.take().Start
		operand := p.binaryExpr(right)
		e = &Binary{p.from(start), op, at, e, operand}
	}
	p.leave(outerHeight)
	return e
}

func (p *parser) hasOperator(op Op) bool { return !p.luau || !op.isBitwise() }

func (p *parser) simpleExpr() Expr {
	switch k := p.tok.kind; {
	case k == tokNumber:
		value := p.tok.number
		return &Number{p.take(), value}
	case k == tokString:
		return p.stringLiteral()
	case k == tokNil:
		return &Nil{p.take()}
	case k == tokTrue || k == tokFalse:
		return &Bool{p.take(), k == tokTrue}
	case k == tokDots:
		if !p.fn.IsVararg {
			p.fail("cannot use '...' outside a vararg function")
		}
		return &Vararg{p.take()}
	case k == '{':
		return p.table()
	case k == tokFunction || k == '@' && p.luau:
		p.functionAttributes()
		start := p.tok.Start
		p.expect(tokFunction)
		return p.functionBody(start, p.line, "", false)
	case k == tokIf && p.luau:
		return p.ifElse()
	case k == '`' && p.luau:
		return p.interpolation()
	}
	return p.suffixedExpr()
}

func (p *parser) stringLiteral() *String {
	text := p.tok.text
	return &String{p.take(), text}
}

// selector reads the ".name" or ":name" at hand.
func (p *parser) selector() *String {
	p.next()
	p.check(tokName)
	return p.stringLiteral()
}

func (p *parser) suffixedExpr() Expr {
	start, line := p.tok.Start, p.line
	var e Expr
	switch p.tok.kind {
	case tokName:
		e = p.variable()
	case '(':
		p.next()
		inner := p.expr()
		p.expectClosing(')', '(', line)
		e = &Paren{p.from(start), inner}
	default:
		p.fail("unexpected symbol")
	}
	for ; ; p.chain() {
		switch p.tok.kind {
		case '.':
			key := p.selector()
			e = &Index{p.from(start), e, key}
		case '[':
			key := p.bracketed()
			e = &Index{p.from(start), e, key}
		case ':':
			e = p.call(e, p.selector(), line)
		case '(', '{', tokString:
			e = p.call(e, nil, line)
		default:
			return e
		}
	}
}

func (p *parser) bracketed() Expr {
	p.next()
	e := p.expr()
	p.expect(']')
	return e
}

// call reads the arguments of a function whose expression started on a line.
func (p *parser) call(fn Expr, method *String, line int32) Expr {
	call := &Call{Func: fn, Method: method, Open: p.tok.Start}
	registers := p.fn.registers
	p.hold()
	if method != nil {
		p.hold()
	}
	switch p.tok.kind {
	case '(':
		if p.luau && call.Open.Line != p.lastEnd.Line {
			p.fail("ambiguous syntax (function call or new statement)")
		}
		if p.next(); p.tok.kind != ')' {
			call.Args = p.exprList()
		}
		p.expectClosing(')', '(', line)
	case '{':
		call.Args = []Expr{p.table()}
	case tokString:
		call.Args = []Expr{p.stringLiteral()}
	default:
		p.fail("function arguments expected")
	}
	for range call.Args {
		p.hold()
	}
	p.fn.registers = registers
	call.Span = p.from(fn.Range().Start)
	return call
}

func (p *parser) table() Expr {
	table := &Table{}
	start, registers := p.tok.Start, p.fn.registers
	p.hold()
	p.next()
	for items := 0; p.tok.kind != '}'; {
		var key Expr
		switch {
		case p.tok.kind == tokName && p.lookAhead() == '=':
			key = p.stringLiteral()
			p.next()
		case p.tok.kind == '[':
			key = p.bracketed()
			p.expect('=')
		}
		table.Fields = append(table.Fields, Field{key, p.expr()})
		if !p.accept(',') && !p.accept(';') {
			break
		}
		if key == nil && !p.luau {
			p.hold()
			if items++; items%listFlush == 0 {
				p.fn.registers -= listFlush
			}
		}
	}
	p.expectClosing('}', '{', start.Line)
	p.fn.registers = registers
	table.Span = p.from(start)
	return table
}

// functionBody reads from the parameters on. Lua's messages place the function on line.
func (p *parser) functionBody(start Pos, line int32, name string, isMethod bool) *Function {
	fn := &Function{Name: name}
	p.openFunction(fn, line)
	if p.luau {
		p.typeParameters()
	}
	open := p.tok.Span
	p.expect('(')
	if isMethod {
		fn.Params = append(fn.Params, p.declare("self", open))
	}
	for more := p.tok.kind != ')'; more; more = !fn.IsVararg && p.accept(',') {
		switch {
		case p.tok.kind == tokName:
			fn.Params = append(fn.Params, p.binding())
		case p.accept(tokDots):
			fn.IsVararg = true
			p.packAnnotation()
		default:
			p.fail("<name> or '...' expected")
		}
	}
	p.expect(')')
	p.packAnnotation()
	p.activate(fn.Params...)
	fn.Body = p.statements()
	p.expectClosing(tokEnd, tokFunction, line)
	p.closeFunction()
	fn.Span = p.from(start)
	return fn
}
