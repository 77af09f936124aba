package syntax

import (
	"fmt"
	"slices"
)

// lua5.4's limits on one function.
const (
	maxLocals    = 200
	maxUpvalues  = 255
	maxRegisters = 254
)

const envName = "_ENV"

// local is a variable in scope.
type local struct {
	*Variable
	shadowed *local
	// folded marks a constant that Lua puts in place of its uses.
	folded bool
}

// function is the state of a function that is being parsed.
type function struct {
	*Function
	outer    *function
	line     int32 // where it is defined, and 0 for the chunk
	scope    *scope
	locals   []*local
	upvalues int
	labels   []*Label
	jumps    []jump
	// declared counts towards maxLocals: the locals, those that are not yet in
	// scope, and the hidden state of loops.
	declared int
	// registers is the least number that Lua would be using.
	registers int
}

// scope holds what the counts of its function were when a block opened.
type scope struct {
	outer                                      *scope
	locals, labels, jumps, declared, registers int
	isLoop                                     bool
	// firstContinue is the earliest continue of a loop.
	firstContinue *Continue
}

func (p *parser) openFunction(node *Function, line int32) {
	p.fn = &function{Function: node, outer: p.fn, line: line}
	if p.fn.outer == nil {
		p.fn.Captures, p.fn.upvalues = []*Variable{p.visible[envName].Variable}, 1
	}
	p.openScope(false)
}

func (p *parser) closeFunction() {
	p.closeScope()
	p.checkJumpsLanded()
	p.fn = p.fn.outer
}

func (p *parser) openScope(isLoop bool) {
	fn := p.fn
	fn.scope = &scope{
		outer: fn.scope, isLoop: isLoop,
		locals: len(fn.locals), labels: len(fn.labels), jumps: len(fn.jumps),
		declared: fn.declared, registers: fn.registers,
	}
}

func (p *parser) closeScope() {
	fn, s := p.fn, p.fn.scope
	for _, l := range slices.Backward(fn.locals[s.locals:]) {
		p.visible[l.Name] = l.shadowed
	}
	for i := s.jumps; i < len(fn.jumps); i++ {
		fn.jumps[i].locals = s.locals
	}
	fn.locals, fn.labels = fn.locals[:s.locals], fn.labels[:s.labels]
	fn.declared, fn.registers, fn.scope = s.declared, s.registers, s.outer
}

func (p *parser) checkLimit(fn *function, count, limit int, what string) {
	if count <= limit {
		return
	}
	where := "main function"
	if fn.line != 0 {
		where = fmt.Sprintf("function at line %d", fn.line)
	}
	p.fail(fmt.Sprintf("too many %s (limit is %d) in %s", what, limit, where))
}

func (p *parser) countLocals(n int) {
	p.fn.declared += n
	p.checkLimit(p.fn, p.fn.declared, maxLocals, "local variables")
}

// hold counts one more value that must wait in a register.
func (p *parser) hold() {
	if p.fn.registers++; p.fn.registers > maxRegisters {
		p.fail("function or expression needs too many registers")
	}
}

// declare makes a variable, which is in scope only after activate.
func (p *parser) declare(name string, span Span) *Variable {
	p.countLocals(1)
	return &Variable{Span: span, Name: name, Owner: p.fn.Function}
}

func (p *parser) activate(vars ...*Variable) {
	for _, v := range vars {
		l := &local{Variable: v, shadowed: p.visible[v.Name], folded: v.Attribute == "const" && isLiteral(v.Value)}
		p.visible[v.Name], p.fn.Closes = l, p.fn.Closes || v.Attribute == "close"
		p.fn.locals = append(p.fn.locals, l)
		if !l.folded {
			p.fn.registers++
		}
	}
}

func isLiteral(e Expr) bool {
	switch e := e.(type) {
	case *Nil, *Bool, *Number, *String:
		return true
	case *Unary:
		return e.Op != Len && isLiteral(e.Operand)
	}
	return false
}

// variable reads a name and resolves it.
func (p *parser) variable() *Name {
	text, span := p.name()
	name := &Name{Span: span, Name: text}
	if p.erasing > 0 {
		return name
	}
	l := p.visible[text]
	if l != nil {
		name.Var = l.Variable
	} else {
		l = p.visible[envName]
		name.Env = l.Variable
	}
	l.Uses = append(l.Uses, name)
	if l.Owner != p.fn.Function {
		l.Captured = true
		p.capture(p.fn, l)
	}
	return name
}

// capture makes l an upvalue of fn and of the functions between fn and l's own.
func (p *parser) capture(fn *function, l *local) {
	if fn.Function == l.Owner || slices.Contains(fn.Captures, l.Variable) {
		return
	}
	p.capture(fn.outer, l)
	if fn.Captures = append(fn.Captures, l.Variable); !l.folded {
		fn.upvalues++
		p.checkLimit(fn, fn.upvalues, maxUpvalues, "upvalues")
	}
}

// assignTo checks that e can be set, and notes that it is.
func (p *parser) assignTo(e Expr) {
	switch e := e.(type) {
	case *Index:
	case *Name:
		if e.Assigned = true; e.Var == nil {
			return
		}
		if e.Var.Attribute != "" {
			p.failAt(e.Start, fmt.Sprintf("attempt to assign to const variable '%s'", e.Name))
		}
		e.Var.Assigned = true
	default:
		p.fail("syntax error")
	}
}
