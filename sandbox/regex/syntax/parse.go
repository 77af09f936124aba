package syntax

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
)

const (
	// end is what the parser reads past the pattern.
	end = -1
	// maxGroups is Chromium's limit. Its stack gives out near maxDepth.
	maxGroups, maxDepth = 1<<15 - 1, 4000
)

// modes are the flags that a group can switch.
type modes struct{ anyCase, lines, dotAll bool }

type parser struct {
	Pattern
	modes
	sets   bool // the v flag
	source []rune
	at     int
	depth  int
	poll   func()

	total    int      // groups in the whole pattern
	hasNames bool     // whether one of them has a name
	inScope  []string // the names of groups that may match together with the next one
	named    []namedRef
}

// namedRef is a \k<name>, which may come before its group.
type namedRef struct {
	node *Node
	name string
	at   int
}

// Parse reads a WTF-8 pattern. It calls poll at each step.
func Parse(source, flags string, poll func()) (pattern *Pattern, err *Error) {
	has := func(flag rune) bool { return strings.ContainsRune(flags, flag) }
	for i, flag := range flags {
		if !strings.ContainsRune("dgimsuvy", flag) || strings.ContainsRune(flags[:i], flag) || has('u') && has('v') {
			return nil, &Error{Cause: "Invalid flags '" + flags + "'", At: -1}
		}
	}
	p := &parser{modes: modes{has('i'), has('m'), has('s')}, sets: has('v'), poll: poll}
	p.Unicode, p.Names = has('u') || has('v'), []string{""}
	if p.Unicode {
		for rest := js.Rejoin(source); rest != ""; {
			c, size := js.DecodeRune(rest)
			p.source, rest = append(p.source, c), rest[size:]
		}
	} else {
		p.source = js.AppendUnits(p.source, source)
	}
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(*Error); err == nil {
				panic(cause)
			}
		}
	}()
	p.countGroups()
	p.Root = p.disjunction()
	if p.peek() == ')' {
		p.fail(p.at, "Unmatched ')'")
	}
	for _, ref := range p.named {
		poll()
		if ref.node.Groups = p.Numbers(ref.name); ref.node.Groups == nil {
			p.fail(ref.at, "Invalid named capture referenced")
		}
	}
	return new(p.Pattern), nil
}

func (p *parser) fail(at int, cause string) {
	panic(&Error{Cause: cause, At: js.Length(js.FromUnits(p.source[:at]))})
}

func (p *parser) peek() rune { return p.ahead(0) }

func (p *parser) ahead(n int) rune {
	if p.at+n >= len(p.source) {
		return end
	}
	return p.source[p.at+n]
}

func (p *parser) next() rune {
	p.poll()
	c := p.peek()
	if c != end {
		p.at++
	}
	return c
}

// sees reports whether the ASCII text comes next, and take also passes it.
func (p *parser) sees(text string) bool {
	for i := range len(text) {
		if p.ahead(i) != rune(text[i]) {
			return false
		}
	}
	return true
}

func (p *parser) take(text string) bool {
	seen := p.sees(text)
	if seen {
		p.at += len(text)
	}
	return seen
}

// descend enters a group or a class, and returns the way out.
func (p *parser) descend() (leave func()) {
	if p.depth++; p.depth > maxDepth {
		p.fail(p.at, "Regular expression too large")
	}
	return func() { p.depth-- }
}

// countGroups looks ahead, since what \1 and \k mean depends on later groups.
func (p *parser) countGroups() {
	for brackets := 0; p.peek() != end; {
		switch c := p.next(); {
		case c == '\\':
			p.next()
		case c == '[' && (brackets == 0 || p.sets):
			brackets++
		case c == ']' && brackets > 0:
			brackets--
		case c != '(' || brackets > 0:
		case p.sees("?<") && !p.sees("?<=") && !p.sees("?<!"):
			p.total, p.hasNames = p.total+1, true
		case !p.sees("?"):
			p.total++
		}
	}
	p.at = 0
}

func (p *parser) disjunction() *Node {
	var alternatives []*Node
	var declared []string
	for outer := len(p.inScope); ; {
		var terms []*Node
		for c := p.peek(); c != end && c != '|' && c != ')'; c = p.peek() {
			if term := p.term(); term.Op == Concat {
				terms = append(terms, term.Subs...)
			} else {
				terms = append(terms, term)
			}
		}
		alternatives = append(alternatives, join(Concat, terms))
		declared, p.inScope = append(declared, p.inScope[outer:]...), p.inScope[:outer]
		if !p.take("|") {
			p.inScope = append(p.inScope, declared...)
			return join(Alternate, alternatives)
		}
	}
}

func (p *parser) term() *Node {
	switch {
	case p.take("^"):
		return &Node{Op: Start, Lines: p.lines}
	case p.take("$"):
		return &Node{Op: End, Lines: p.lines}
	case p.take(`\b`), p.take(`\B`):
		return &Node{Op: Boundary, Negate: p.source[p.at-1] == 'B', AnyCase: p.anyCase && p.Unicode, Set: p.cased(charset.Word())}
	}
	asserts := p.sees("(?<=") || p.sees("(?<!") || p.Unicode && (p.sees("(?=") || p.sees("(?!"))
	atom := p.atom()
	start := p.at
	least, most, repeats := p.quantifier()
	if !repeats {
		return atom
	}
	if asserts {
		p.fail(start, "Invalid quantifier")
	}
	return &Node{Op: Repeat, Subs: []*Node{atom}, Min: least, Max: most, Lazy: p.take("?")}
}

func (p *parser) quantifier() (least, most int, ok bool) {
	start := p.at
	switch {
	case p.take("*"):
		return 0, Unbounded, true
	case p.take("+"):
		return 1, Unbounded, true
	case p.take("?"):
		return 0, 1, true
	case !p.sees("{"):
		return 0, 0, false
	}
	least, most, ok = p.braces()
	switch {
	case !ok && p.Unicode:
		p.fail(start, "Incomplete quantifier")
	case least > most:
		p.fail(start, "numbers out of order in {} quantifier")
	}
	return least, most, ok
}

// braces reads {n}, {n,} or {n,m}, or else nothing.
func (p *parser) braces() (least, most int, ok bool) {
	start := p.at
	if p.take("{") && isDigit(p.peek()) {
		least = p.number()
		if most = least; p.take(",") {
			if most = Unbounded; isDigit(p.peek()) {
				most = p.number()
			}
		}
		if p.take("}") {
			return least, most, true
		}
	}
	p.at = start
	return 0, 0, false
}

func (p *parser) number() int {
	var n int64
	for isDigit(p.peek()) {
		n = min(n*10+int64(p.next()-'0'), Unbounded)
	}
	return int(n)
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func (p *parser) atom() *Node {
	start := p.at
	if _, _, ok := p.braces(); ok {
		p.fail(start, "Nothing to repeat")
	}
	switch c := p.next(); {
	case c == '*', c == '+', c == '?':
		p.fail(start, "Nothing to repeat")
	case p.Unicode && (c == '{' || c == '}' || c == ']'):
		p.fail(start, "Lone quantifier brackets")
	case c == '(':
		return p.group(start)
	case c == '[' && p.sets:
		return p.setClass(start).node()
	case c == '[':
		return p.class(start)
	case c == '\\':
		return p.atomEscape(start)
	case c == '.' && p.dotAll:
		return &Node{Set: charset.Any(), Broad: true}
	case c == '.':
		return &Node{Set: charset.LineEnds().Not(), Broad: true}
	}
	return p.literal(p.source[start])
}

func (p *parser) literal(c rune) *Node { return &Node{Set: p.cased(charset.One(c))} }

// cased returns what matches the set where the parser stands.
func (p *parser) cased(set charset.Set) charset.Set {
	if !p.anyCase {
		return set
	}
	return set.AnyCase(p.Unicode)
}

func (p *parser) group(start int) *Node {
	defer p.descend()()
	outer := p.modes
	var node *Node
	switch {
	case !p.take("?"):
		node = p.capture(start, "")
	case p.take("="), p.take("!"), p.take("<="), p.take("<!"):
		node = &Node{Op: Look, Negate: p.source[p.at-1] == '!', Behind: p.source[p.at-2] == '<'}
	case p.take("<"):
		node = p.capture(start, p.name())
	default:
		p.modifiers()
	}
	body := p.disjunction()
	if !p.take(")") {
		p.fail(start, "Unterminated group")
	}
	if p.modes = outer; node == nil {
		return body
	}
	node.Subs = []*Node{body}
	return node
}

func (p *parser) capture(start int, name string) *Node {
	switch {
	case len(p.Names) > maxGroups:
		p.fail(start, "Too many captures")
	case slices.Contains(p.inScope, name):
		p.fail(start, "Duplicate capture group name")
	case name != "":
		p.inScope = append(p.inScope, name)
	}
	p.Names = append(p.Names, name)
	return &Node{Op: Capture, Group: len(p.Names) - 1}
}

// modifiers reads from after "(?" through the colon.
func (p *parser) modifiers() {
	seen := ""
	for {
		at := p.at
		c := p.next()
		on, again := !strings.Contains(seen, "-"), strings.ContainsRune(seen, c)
		switch {
		case c == ':' && seen == "-":
			p.fail(at, "Invalid flag group")
		case c == ':':
			return
		case c == '-' && again:
			p.fail(at, "Multiple dashes in flag group")
		case again:
			p.fail(at, "Repeated flag in flag group")
		case c == 'i':
			p.anyCase = on
		case c == 'm':
			p.lines = on
		case c == 's':
			p.dotAll = on
		case c != '-':
			p.fail(at, "Invalid group")
		}
		seen += string(c)
	}
}
