package syntax

import "github.com/vaude-bench/vaude/sandbox/regex/charset"

// class reads from after the bracket at start, without the v flag.
func (p *parser) class(start int) *Node {
	node := &Node{}
	negate := p.take("^")
	var written, escaped []charset.Range // case is already ignored in escapes
	add := func(c rune, m *members) {
		if m == nil {
			written = append(written, charset.Range{Lo: c, Hi: c})
		} else {
			escaped, node.Broad = append(escaped, m.set...), node.Broad || m.broad
		}
	}
	for !p.take("]") {
		at := p.at
		lo, loClass := p.classAtom(start)
		if p.sees("-]") || !p.take("-") {
			add(lo, loClass)
			continue
		}
		switch hi, hiClass := p.classAtom(start); {
		case loClass == nil && hiClass == nil:
			written = append(written, p.span(at, lo, hi))
		case p.Unicode:
			p.fail(at, "Invalid character class")
		default:
			add(lo, loClass)
			add('-', nil)
			add(hi, hiClass)
		}
	}
	if node.Set = p.cased(charset.New(written...)).Or(escaped); negate {
		node.Set = node.Set.Not()
	}
	return node
}

// classAtom reads a character, or else an escape that stands for several.
func (p *parser) classAtom(class int) (rune, *members) {
	start := p.at
	switch c := p.next(); c {
	case end:
		p.fail(class, "Unterminated character class")
	case '\\':
		if m, ok := p.classEscape(start, "Invalid property name in character class"); ok {
			return 0, &m
		}
		return p.charEscape(start, true), nil
	}
	return p.source[start], nil
}

func (p *parser) span(at int, lo, hi rune) charset.Range {
	if lo > hi {
		p.fail(at, "Range out of order in character class")
	}
	return charset.Range{Lo: lo, Hi: hi}
}
