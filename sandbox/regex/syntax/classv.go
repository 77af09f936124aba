package syntax

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
)

// members is what a class matches. Only the v flag gives it strings.
type members struct {
	set charset.Set
	// strings holds those that are not one character long, by a key in which
	// letters that match each other are the same.
	strings map[string]*Node
	// mayHaveStrings goes by how the class is written, not by what is left in it.
	mayHaveStrings bool
	broad          bool
}

func (m *members) addString(p *parser, text []rune) {
	if len(text) == 1 {
		m.set = m.set.Or(p.literal(text[0]).Set)
		return
	}
	node, key := &Node{Op: Concat}, make([]rune, len(text))
	for i, c := range text {
		node.Subs = append(node.Subs, p.literal(c))
		key[i] = node.Subs[i].Set[0].Lo
	}
	if m.strings == nil {
		m.strings = map[string]*Node{}
	}
	m.strings[js.FromUnits(key)], m.mayHaveStrings = node, true
}

// node tries the longest strings first, and the empty one last.
func (m members) node() *Node {
	length := func(n *Node) int {
		if n.Op == Char {
			return 1
		}
		return len(n.Subs)
	}
	nodes := []*Node{{Set: m.set, Broad: m.broad}}
	for _, key := range slices.Sorted(maps.Keys(m.strings)) {
		nodes = append(nodes, m.strings[key])
	}
	slices.SortStableFunc(nodes, func(a, b *Node) int { return cmp.Compare(length(b), length(a)) })
	return join(Alternate, nodes)
}

// combine applies "--", "&&" or, for a union, "".
func (m *members) combine(operator string, other members) {
	switch m.broad = m.broad || other.broad; operator {
	case "--":
		m.set = m.set.And(other.set.Not())
		maps.DeleteFunc(m.strings, func(key string, _ *Node) bool { return other.strings[key] != nil })
	case "&&":
		m.set, m.mayHaveStrings = m.set.And(other.set), m.mayHaveStrings && other.mayHaveStrings
		maps.DeleteFunc(m.strings, func(key string, _ *Node) bool { return other.strings[key] == nil })
	default:
		m.set, m.mayHaveStrings = m.set.Or(other.set), m.mayHaveStrings || other.mayHaveStrings
		if m.strings == nil {
			m.strings = other.strings
		} else {
			maps.Copy(m.strings, other.strings)
		}
	}
}

const badOperation = "Invalid set operation in character class"

// setClass reads from after the bracket at start, under the v flag.
func (p *parser) setClass(start int) members {
	defer p.descend()()
	negate := p.take("^")
	var m members
	if !p.take("]") {
		first, c := p.operand(start)
		if p.sees("--") || p.sees("&&") {
			m = p.operation(start, first)
		} else {
			m = p.union(start, first, c)
		}
	}
	if negate {
		if m.mayHaveStrings {
			p.fail(start, "Negated character class may contain strings")
		}
		m.set = m.set.Not()
	}
	return m
}

// operation reads the rest of a class whose operands have one operator between them.
func (p *parser) operation(class int, m members) members {
	operator := string(p.source[p.at : p.at+2])
	for !p.take("]") {
		switch {
		case p.peek() == end:
			p.fail(class, "Unterminated character class")
		case !p.take(operator):
			p.fail(p.at, badOperation)
		case operator == "&&" && p.sees("&"):
			p.fail(p.at, "Invalid character in character class")
		}
		next, _ := p.operand(class)
		m.combine(operator, next)
	}
	return m
}

// union reads the rest of a class with no operator. c is the last operand, if
// that was one character.
func (p *parser) union(class int, m members, c rune) members {
	for !p.take("]") {
		at := p.at
		switch {
		case p.sees("--"):
			p.fail(at, badOperation)
		case !p.take("-"):
			var next members
			next, c = p.operand(class)
			m.combine("", next)
			continue
		case c == end && p.peek() != end:
			p.fail(at, "Invalid character class")
		}
		_, hi := p.operand(class)
		if hi == end {
			p.fail(at, "Invalid character class")
		}
		m.set, c = m.set.Or(p.cased(charset.Set{p.span(at, c, hi)})), end
	}
	return m
}

// operand also returns its character, if it is written as one, or else end.
func (p *parser) operand(class int) (m members, c rune) {
	start := p.at
	switch {
	case p.peek() == end:
		p.fail(class, "Unterminated character class")
	case p.take("["):
		return p.setClass(start), end
	case p.take(`\q`):
		return p.stringList(start), end
	case p.take(`\`):
		if m, ok := p.classEscape(start, "Invalid property name in character class"); ok {
			return m, end
		}
		p.at = start
	}
	c = p.setChar()
	return members{set: p.literal(c).Set}, c
}

// stringList reads the braces of a \q.
func (p *parser) stringList(start int) (m members) {
	if !p.take("{") {
		p.fail(start, "Invalid escape")
	}
	var text []rune
	for p.peek() != end {
		if !p.sees("|") && !p.sees("}") {
			text = append(text, p.setChar())
			continue
		}
		m.addString(p, text)
		if text = nil; p.next() == '}' {
			break
		}
	}
	return m
}

func (p *parser) setChar() rune {
	start := p.at
	c := p.next()
	switch {
	case c == '\\':
		return p.charEscape(start, true)
	case strings.ContainsRune(`()[]{}/-|`, c):
		p.fail(start, "Invalid character in character class")
	case c == p.peek() && strings.ContainsRune("&!#$%*+,.:;<=>?@^`~", c):
		p.fail(start, badOperation)
	}
	return c
}
