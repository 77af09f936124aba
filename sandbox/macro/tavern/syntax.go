package tavern

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
)

// piece is part of a text, with its offset in the whole.
type piece struct {
	text string
	at   int
}

func (p piece) slice(from, to int) piece { return piece{p.text[from:to], p.at + from} }
func (p piece) from(from int) piece      { return p.slice(from, len(p.text)) }

func (p piece) trimLeft() piece {
	return p.from(len(p.text) - len(js.TrimStart(p.text)))
}

func (p piece) trim() piece {
	p = p.trimLeft()
	return p.slice(0, len(js.Trim(p.text)))
}

// span is the place of a tag in a text, braces included.
type span struct{ start, end int }

// scan returns the outermost tags of text, and the offsets of those that open
// and never close. What such an opener would have held counts as outermost.
func scan(m *meter.Meter, text string) (tags []span, unclosed []int) {
	for i := 0; i+1 < len(text); i++ {
		switch c := text[i]; {
		case c != '{' && c != '}' || text[i+1] != c:
		case c == '{':
			m.Poll()
			if _, ok := readHead(piece{text: text[i+2:]}); ok {
				unclosed = append(unclosed, i)
			}
		case len(unclosed) > 0:
			start := unclosed[len(unclosed)-1]
			unclosed = unclosed[:len(unclosed)-1]
			for len(tags) > 0 && tags[len(tags)-1].start > start {
				tags = tags[:len(tags)-1]
			}
			i++
			tags = append(tags, span{start, i + 1})
		}
	}
	return tags, unclosed
}

// head is the start of a tag, up to the end of its name.
type head struct {
	name      string
	sigil     byte // '.' or '$' in a shorthand
	closing   bool // {{/name}}
	keepSpace bool // {{#name}}
	rest      piece
}

// readHead reads what follows "{{", and reports whether it starts a tag.
func readHead(p piece) (h head, ok bool) {
	for p = p.trimLeft(); p.text != ""; p = p.from(1).trimLeft() {
		switch c := p.text[0]; {
		case strings.HasPrefix(p.text, "//") && (h.closing || !strings.HasPrefix(p.text, "///}}")):
			h.name, h.rest = "//", p.from(2)
			return h, true
		case c == '/':
			h.closing = true
		case c == '#':
			h.keepSpace = true
		case c == '.' || c == '$':
			p = p.from(1).trimLeft()
			h.sigil, h.name = c, variableName(p.text)
			h.rest = p.from(len(h.name)).trimLeft()
			return h, h.name != "" && (strings.HasPrefix(h.rest.text, "}}") || operator(h.rest.text) != "")
		default:
			h.name = macroName(p.text)
			h.rest = p.from(len(h.name))
			next, _ := js.DecodeRune(h.rest.text)
			return h, h.name != "" && (h.rest.text == "" || js.IsSpace(next) || next == ':' || next == '}')
		}
	}
	return h, false
}

// macroName returns the name at the start of text: [A-Za-z][\w-]*.
func macroName(text string) string {
	for i := range len(text) {
		c := text[i]
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || c != '_' && c != '-' && (c < '0' || c > '9')) {
			return text[:i]
		}
	}
	return text
}

// variableName is like macroName, but leaves a last "-" to the operator.
func variableName(text string) string { return strings.TrimRight(macroName(text), "-") }

// operator returns the shorthand operator at the start of text, if any.
func operator(text string) string {
	for _, op := range [...]string{"??=", "||=", "++", "--", "??", "||", "+=", "-=", "==", "!=", "<=", ">=", "<", ">", "="} {
		if strings.HasPrefix(text, op) {
			return op
		}
	}
	return ""
}

// tag is one {{...}} of a text.
type tag struct {
	span
	head
	args   []piece
	macro  *macro // nil for a shorthand and for an unknown name
	closer int    // the index of the tag that ends its body, or 0
}

// takes reports whether the tag's macro accepts its arguments and that many more.
func (t *tag) takes(more int) bool {
	return t.macro != nil && t.macro.min <= len(t.args)+more && len(t.args)+more <= t.macro.max
}

// parse returns the outermost tags of p, each opener paired with its closer,
// and the offsets in p of the tags that never close.
func parse(m *meter.Meter, p piece) (tags []tag, unclosed []int) {
	spans, unclosed := scan(m, p.text)
	const tagSize = 128
	m.Reserve(len(spans) * tagSize)
	tags = make([]tag, len(spans))
	for i, s := range spans {
		m.Poll()
		t := &tags[i]
		t.span = s
		t.head, _ = readHead(p.slice(s.start+2, s.end))
		t.rest = t.rest.slice(0, len(t.rest.text)-2)
		if t.sigil == 0 {
			t.macro, t.args = lookup(t.name), splitArguments(m, t.rest)
		}
	}
	pair(tags)
	return tags, unclosed
}

// splitArguments reads "::A::B", or a single argument after ":" or a space.
func splitArguments(m *meter.Meter, p piece) []piece {
	p = p.trim()
	switch {
	case p.text == "":
		return nil
	case strings.HasPrefix(p.text, "::"):
	case p.text[0] == ':':
		return []piece{p.from(1).trim()}
	default:
		return []piece{p}
	}
	var args []piece
	inner, _ := scan(m, p.text)
	start := 2
	for i := start; i < len(p.text); i++ {
		switch {
		case len(inner) > 0 && inner[0].start == i:
			i, inner = inner[0].end-1, inner[1:]
		case strings.HasPrefix(p.text[i:], "::"):
			m.Poll()
			args = append(args, p.slice(start, i).trim())
			i++
			start = i + 1
		}
	}
	return append(args, p.from(start).trim())
}

// pair gives each closer to the nearest open tag of its name that has room for
// a body.
func pair(tags []tag) {
	last := len(tags) - 1
	for last >= 0 && !tags[last].closing {
		last--
	}
	if last < 0 {
		return
	}
	open := map[string][]int{}
	for i := range tags[:last+1] {
		t := &tags[i]
		name := strings.ToLower(t.name)
		switch waiting := open[name]; {
		case t.closing && len(waiting) > 0:
			tags[waiting[len(waiting)-1]].closer = i
			open[name] = waiting[:len(waiting)-1]
		case !t.closing && t.takes(1):
			open[name] = append(waiting, i)
		}
	}
}

// dedent takes the indent of the first line that has text off every line, and
// trims the whole.
func dedent(text string) string {
	first := len(text) - len(js.TrimStart(text))
	indent := indentOf(text[strings.LastIndexByte(text[:first], '\n')+1:])
	if indent == 0 {
		return js.Trim(text)
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(indent, indentOf(line)):])
	}
	return js.Trim(out.String())
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
