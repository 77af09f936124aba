package syntax

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// Error is a syntax error.
type Error struct {
	// Message lacks the "name:line: " that Lua puts before it.
	Message string
	// Line is the line that Lua names: the one that it had reached.
	Line int
	// Pos is where the fault lies, which may be on an earlier line.
	Pos Pos
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Parse parses a file, which may start with a byte order mark and a "#!" line.
// It polls m, so it panics at a ceiling.
func Parse(m *meter.Meter, text string, dialect Dialect) (*File, *Error) {
	p := newParser(m, text, dialect)
	p.skipFileHeader()
	return p.file()
}

// ParseString is [Parse] for the argument of load, which has no such header.
func ParseString(m *meter.Meter, text string, dialect Dialect) (*File, *Error) {
	return newParser(m, text, dialect).file()
}

// Limits on nesting.
const (
	maxLevels     = 198 // what lua5.4's C stack has left when it reads a file
	maxLuauLevels = 1000
	// maxHeight bounds chains such as a+b+c and a.b.c, which Lua reads in a loop.
	maxHeight = 5000
)

// parser descends the grammar. Like its lexer, it panics with an [*Error].
type parser struct {
	lexer
	meter *meter.Meter

	tok      token
	ahead    token
	hasAhead bool
	lastEnd  Pos // of the token before tok

	// level is the depth of recursion, and height that of the deepest node in
	// the statement or expression at hand.
	level, height int

	fn      *function
	visible map[string]*local
	// erasing counts the open types. Their expressions use no variable.
	erasing int
}

func newParser(m *meter.Meter, text string, dialect Dialect) *parser {
	return &parser{
		lexer:   lexer{src: text, luau: dialect == Luau, line: 1},
		meter:   m,
		visible: map[string]*local{},
	}
}

func (p *parser) file() (file *File, err *Error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	env := &Variable{Name: envName}
	p.visible[envName] = &local{Variable: env}
	main := &Function{IsVararg: true}
	start := p.pos()
	p.tok.End = start
	p.openFunction(main, 0)
	p.next()
	main.Body = p.statements()
	p.check(tokEOF)
	p.closeFunction()
	main.Span = Span{start, p.tok.End}
	return &File{Main: main, Env: env, Comments: p.comments}, nil
}

func (p *parser) next() {
	p.meter.Poll()
	p.lastEnd = p.tok.End
	if p.hasAhead {
		p.tok, p.hasAhead = p.ahead, false
		return
	}
	p.scan(&p.tok)
}

// lookAhead returns the kind of the token after the current one.
func (p *parser) lookAhead() kind {
	if !p.hasAhead {
		p.scan(&p.ahead)
		p.hasAhead = true
	}
	return p.ahead.kind
}

// from returns the span from start to the end of the last token taken.
func (p *parser) from(start Pos) Span { return Span{start, p.lastEnd} }

// take returns the span of the current token and moves on.
func (p *parser) take() Span {
	span := p.tok.Span
	p.next()
	return span
}

func (p *parser) accept(k kind) bool {
	if p.tok.kind != k {
		return false
	}
	p.next()
	return true
}

func (p *parser) check(k kind) {
	if p.tok.kind != k {
		p.fail(k.String() + " expected")
	}
}

func (p *parser) expect(k kind) {
	p.check(k)
	p.next()
}

// expectClosing takes the token that closes one which was opened on a line.
func (p *parser) expectClosing(closer, opener kind, line int32) {
	if p.tok.kind != closer && line != p.line {
		p.fail(fmt.Sprintf("%s expected (to close %s at line %d)", closer, opener, line))
	}
	p.expect(closer)
}

func (p *parser) name() (string, Span) {
	p.check(tokName)
	text := p.tok.text
	return text, p.take()
}

// atWord reports whether the current token is a name that Luau may read as a keyword.
func (p *parser) atWord(word string) bool { return p.tok.kind == tokName && p.tok.text == word }

// fail reports a fault at the current token.
func (p *parser) fail(message string) {
	source := p.src[p.tok.Start.Offset:p.tok.End.Offset]
	switch p.tok.kind {
	case 0: // to Lua, a zero byte is no token
	case tokString:
		delimiter := 1
		if source[0] == '[' {
			delimiter = strings.IndexByte(source[1:], '[') + 2
		}
		message = near(message, source[:delimiter]+p.tok.text+source[len(source)-delimiter:])
	case tokName, tokNumber, tokCompound:
		message = near(message, source)
	default:
		message += " near " + p.tok.kind.String()
	}
	p.failAt(p.tok.Start, message)
}

// enter starts a level of recursion, and returns what leave needs to end it.
func (p *parser) enter() (outerHeight int) {
	p.descend()
	outerHeight, p.height = p.height, p.level
	return outerHeight
}

func (p *parser) leave(outerHeight int) {
	p.level--
	p.height = max(p.height, outerHeight)
}

func (p *parser) descend() {
	p.level++
	switch {
	case p.level > maxLevels && !p.luau:
		p.failAt(p.tok.Start, "C stack overflow")
	case p.level > maxLuauLevels:
		p.fail(fmt.Sprintf("too many nested levels (limit is %d)", maxLuauLevels))
	}
}

// chain notes that the expression at hand becomes the left side of a new one.
func (p *parser) chain() {
	if p.height++; p.height > maxHeight {
		p.fail(fmt.Sprintf("expression too long (limit is %d operations)", maxHeight))
	}
}
