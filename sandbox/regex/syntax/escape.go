package syntax

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
)

// atomEscape reads what follows the backslash at start, outside a class.
func (p *parser) atomEscape(start int) *Node {
	switch c := p.peek(); {
	case '1' <= c && c <= '9':
		if group := p.number(); group <= p.total {
			return &Node{Op: Backref, Groups: []int{group}, AnyCase: p.anyCase}
		}
		if p.at = start + 1; p.Unicode {
			p.fail(start, "Invalid escape")
		}
	case c == 'k' && (p.Unicode || p.hasNames):
		if !p.take("k<") {
			p.fail(start, "Invalid named reference")
		}
		node := &Node{Op: Backref, AnyCase: p.anyCase}
		p.named = append(p.named, namedRef{node, p.name(), start})
		return node
	}
	if members, ok := p.classEscape(start, "Invalid property name"); ok {
		return members.node()
	}
	return p.literal(p.charEscape(start, false))
}

// classEscape reads \d, \p{...} or one of their kin, if one follows the backslash.
func (p *parser) classEscape(start int, unknownProperty string) (m members, ok bool) {
	c := p.peek()
	switch {
	case c == 'd', c == 'D':
		m.set = charset.Digits()
	case c == 's', c == 'S':
		m.set = charset.Spaces()
	case c == 'w', c == 'W':
		m.set = p.cased(charset.Word())
	case p.Unicode && (c == 'p' || c == 'P'):
		p.next()
		if m, ok = p.property(c == 'P'); !ok {
			p.fail(start, unknownProperty)
		}
		return m, true
	default:
		return m, false
	}
	if p.next(); unicode.IsUpper(c) {
		m.set = m.set.Not()
	}
	return m, true
}

func (p *parser) property(negate bool) (m members, ok bool) {
	if !p.take("{") {
		return m, false
	}
	start := p.at
	for c := p.next(); c != '}'; c = p.next() {
		if c == end {
			return m, false
		}
	}
	name := string(p.source[start : p.at-1])
	set, ok := charset.Property(name)
	switch {
	case !ok && p.sets && !negate:
		var texts [][]rune
		set, texts, ok = charset.StringProperty(name)
		for _, text := range texts {
			m.addString(p, text)
		}
		m.set = p.cased(set)
	case !negate:
		m.set = p.cased(set)
	case p.sets: // v ignores case before it negates, and u after
		m.set = p.cased(set).Not()
	default:
		m.set = p.cased(set.Not())
	}
	m.broad = true
	return m, ok
}

// charEscape reads the character that the backslash at start stands for.
func (p *parser) charEscape(start int, inClass bool) rune {
	c := p.next()
	if i := strings.IndexRune("fnrtv", c); i >= 0 {
		return rune("\f\n\r\t\v"[i])
	}
	switch {
	case c == end:
		p.fail(start, `\ at end of pattern`)
	case c == 'b' && inClass:
		return '\b'
	case c == 'c':
		return p.control(start, inClass)
	case c == '0' && !isDigit(p.peek()):
		return 0
	case '0' <= c && c <= '7':
		if p.Unicode {
			p.fail(start, "Invalid decimal escape")
		}
		return p.octal(c - '0')
	case c == 'x':
		if value, ok := p.hex(2); ok {
			return value
		}
	case c == 'u':
		if value, ok := p.unicodeEscape(p.Unicode); ok {
			return value
		}
		if p.Unicode {
			p.fail(start, "Invalid Unicode escape")
		}
	case c == 'k' && p.hasNames:
		p.fail(start, "Invalid escape")
	}
	escapes := strings.ContainsRune(`^$\.*+?()[]{}|/`, c) || inClass && (c == '-' || p.sets && strings.ContainsRune("&!#%,:;<=>@`~", c))
	if p.Unicode && !escapes {
		p.fail(start, "Invalid escape")
	}
	return c
}

// control reads the letter after \c. Without one, the backslash is itself.
func (p *parser) control(start int, inClass bool) rune {
	c := p.peek()
	switch {
	case 'a' <= c|0x20 && c|0x20 <= 'z':
	case p.Unicode:
		p.fail(start, "Invalid Unicode escape")
	case !inClass || !isDigit(c) && c != '_':
		p.at = start + 1
		return '\\'
	}
	return p.next() & 0x1F
}

func (p *parser) octal(value rune) rune {
	for digits := 1; digits < 3 && value < 32 && '0' <= p.peek() && p.peek() <= '7'; digits++ {
		value = value*8 + p.next() - '0'
	}
	return value
}

// hex reads that many hexadecimal digits, or else nothing.
func (p *parser) hex(digits int) (value rune, ok bool) {
	for i := range digits {
		digit := strings.IndexRune("0123456789abcdefABCDEF", p.ahead(i))
		if digit < 0 {
			return 0, false
		}
		if digit > 15 {
			digit -= 6
		}
		value = value*16 + rune(digit)
	}
	p.at += digits
	return value, true
}

// unicodeEscape reads what follows \u. Only where characters are code points
// may it have braces, or make a pair with the next escape.
func (p *parser) unicodeEscape(points bool) (value rune, ok bool) {
	if points && p.take("{") {
		for value <= unicode.MaxRune {
			digit, more := p.hex(1)
			if !more {
				return value, ok && p.take("}")
			}
			value, ok = value*16+digit, true
		}
		return 0, false
	}
	value, ok = p.hex(4)
	if after := p.at; ok && points && p.take(`\u`) {
		low, _ := p.hex(4)
		if pair := utf16.DecodeRune(value, low); pair != unicode.ReplacementChar {
			return pair, true
		}
		p.at = after
	}
	return value, ok
}

// name reads a group's name, from after "<" through ">".
func (p *parser) name() string {
	var name []rune
	for {
		at := p.at
		c := p.next()
		if c == '>' && len(name) > 0 {
			return js.FromUnits(name)
		}
		if pair := utf16.DecodeRune(c, p.peek()); pair != unicode.ReplacementChar {
			c, p.at = pair, p.at+1
		} else if c == '\\' && p.take("u") {
			var ok bool
			if c, ok = p.unicodeEscape(true); !ok {
				p.fail(at, "Invalid Unicode escape")
			}
		}
		if !inName(c, len(name) == 0) {
			p.fail(at, "Invalid capture group name")
		}
		name = append(name, c)
	}
}

func inName(c rune, first bool) bool {
	if c <= unicode.MaxASCII {
		return c == '$' || charset.Word().Has(c) && (!first || !isDigit(c))
	}
	if first {
		return charset.NameStart().Has(c)
	}
	return charset.NameRest().Has(c)
}
