package cbs

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

const (
	maxPasses = 20
	tooDeep   = "ERROR: Call stack limit reached"
)

// pass is one scan of one text.
type pass struct {
	*Engine
	Options

	// input[next:] is still to be read. The space before it is free for #each.
	input []byte
	next  int

	// out holds every open buffer, end to end, and open says where each starts.
	out  buffer
	open []frame
	raw  int // how many open blocks have a raw body

	// calls numbers the sub-passes of functions, and fields those of macros such
	// as {{description}}. Neither count ever goes down.
	calls  *int
	fields int

	functions map[string]string
	temp      map[string]string

	// Either of these ends the pass.
	returned *string
	fatal    error
}

// frame is an open tag or, if it has a block, an open block.
type frame struct {
	start int
	block *block
}

// subPass expands text as the next pass in a count.
func (e *Engine) subPass(text string, options Options, count *int, functions map[string]string) (string, error) {
	if *count++; *count > maxPasses {
		return tooDeep, nil
	}
	p := &pass{
		Engine: e, Options: options, out: buffer{meter: e.meter},
		calls: count, fields: *count, functions: functions, temp: map[string]string{},
	}
	p.load(text)
	for p.next < len(p.input) && p.returned == nil && p.fatal == nil {
		p.step()
	}
	if p.returned != nil {
		return *p.returned, nil
	}
	return p.output(), p.fatal
}

// load makes text the input, with <user> and its kin written as tags.
func (p *pass) load(text string) {
	in := buffer{meter: p.meter}
	for start, end := findAngleName(text); start >= 0; start, end = findAngleName(text) {
		in.add(text[:start], "{{", text[start+1:end-1], "}}")
		text = text[end:]
	}
	in.add(text)
	p.input = in.bytes
}

// findAngleName locates the first <user>, <char> or <bot>, in any case.
func findAngleName(text string) (start, end int) {
	for from := 0; ; {
		i := strings.IndexByte(text[from:], '<')
		if i < 0 {
			return -1, -1
		}
		from += i + 1
		for _, name := range [...]string{"user>", "char>", "bot>"} {
			if end = from + len(name); end <= len(text) && text[end-1] == '>' && strings.EqualFold(text[from:end], name) {
				return from - 1, end
			}
		}
	}
}

// step reads up to and including the next character that may have a meaning.
func (p *pass) step() {
	rest := p.input[p.next:]
	plain := bytes.IndexAny(rest, "{}#")
	if plain < 0 {
		plain = len(rest) - 1
	}
	p.meter.Poll()
	p.out.bytes = append(p.out.bytes, rest[:plain]...)
	p.next += plain + 2
	inTag := len(p.open) > 0 && p.open[len(p.open)-1].block == nil
	switch mark := string(rest[plain:min(plain+2, len(rest))]); {
	case mark == "{{" || mark == "{#":
		p.push(nil)
	case mark == "}}" && inTag:
		p.closeTag(p.pop())
	case mark == "#}" && inTag:
		p.out.add(legacyBlock(p.pop()))
	default:
		p.out.bytes = append(p.out.bytes, rest[plain])
		p.next--
	}
}

func (p *pass) push(b *block) { p.open = append(p.open, frame{len(p.out.bytes), b}) }

// top returns the innermost open buffer, or the root one.
func (p *pass) top() frame {
	if len(p.open) == 0 {
		return frame{}
	}
	return p.open[len(p.open)-1]
}

// take empties the top buffer and returns its text.
func (p *pass) take() string {
	start := p.top().start
	text := p.out.from(start)
	p.out.bytes = p.out.bytes[:start]
	return text
}

func (p *pass) pop() string {
	text := p.take()
	p.open = p.open[:len(p.open)-1]
	return text
}

// insert puts text before the rest of the input.
func (p *pass) insert(text string) {
	if len(text) > p.next {
		rest := p.input[p.next:]
		room := len(text) + len(rest)/2
		p.meter.Reserve(room + len(rest))
		p.input, p.next = append(make([]byte, room, room+len(rest)), rest...), room
	}
	p.next -= len(text)
	copy(p.input[p.next:], text)
}

// output joins the buffers, with a mark at the start of each unclosed one.
func (p *pass) output() string {
	text := p.out.bytes
	if len(p.open) == 0 {
		return p.out.String()
	}
	whole, from := buffer{meter: p.meter}, 0
	for _, f := range p.open {
		mark := "<"
		if f.block == nil {
			mark = "{{"
		}
		whole.add(string(text[from:f.start]), mark)
		from = f.start
	}
	whole.add(string(text[from:]))
	return whole.String()
}

func (p *pass) closeTag(content string) {
	switch {
	case isHeader(content):
		p.openBlock(content)
	case isEndTag(content) && p.top().block != nil:
		p.closeBlock(content)
	case p.callFunction(content):
	case p.raw > 0:
		p.keep(content)
	default:
		if result, ok := p.evaluate(content); ok {
			p.out.add(result)
		} else {
			p.keep(content)
		}
	}
}

func isHeader(content string) bool { return content != "" && (content[0] == '#' || content[0] == ':') }

func isEndTag(content string) bool {
	return strings.HasPrefix(content, "/") && !strings.HasPrefix(content, "//")
}

func (p *pass) keep(content string) { p.out.add("{{", content, "}}") }

// callFunction runs a tag that calls a defined function, and reports whether
// content was one.
func (p *pass) callFunction(content string) bool {
	arguments, isCall := strings.CutPrefix(content, "call::")
	if !isCall {
		return false
	}
	pieces := split(p.meter, arguments, "::")
	body, defined := p.functions[pieces[0]]
	if !defined {
		return false
	}
	for i, piece := range pieces {
		body = SpliceIn(p.meter, body, "{{arg::"+strconv.Itoa(i)+"}}", piece)
	}
	body, p.fatal = p.subPass(body, p.Options, p.calls, p.functions)
	p.out.add(body)
	return true
}

// legacyBlock evaluates the content of {#...#}.
func legacyBlock(content string) string {
	header, body, hasBody := strings.Cut(content, "\n")
	name, _, hasCondition := strings.Cut(header, " ")
	switch condition := secondWord(header); {
	case !hasBody || name != "if":
		return "{#" + content + "#}"
	case hasCondition && (condition == "" || condition == "0" || condition == "-1"):
		return ""
	}
	return js.Trim(body)
}

// secondWord is the second piece of text split on single spaces.
func secondWord(text string) string {
	_, rest, _ := strings.Cut(text, " ")
	word, _, _ := strings.Cut(rest, " ")
	return word
}
