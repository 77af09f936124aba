package cbs

import (
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// block is an open {{#...}} block.
type block struct {
	// raw keeps the tags in the body as text.
	raw bool
	// finish turns the body into the block's result. It is nil for a header
	// inside a raw body, which only waits for an end tag.
	finish func(body string) string
}

func (p *pass) openBlock(header string) {
	if p.raw > 0 {
		p.keep(header)
		p.push(&block{})
		return
	}
	b := p.readHeader(header)
	if b == nil {
		p.keep(header)
		return
	}
	if b.raw {
		p.raw++
	}
	p.push(b)
}

func (p *pass) closeBlock(endTag string) {
	b := p.top().block
	if b.finish == nil {
		p.open = p.open[:len(p.open)-1]
		p.keep(endTag)
		return
	}
	if b.raw {
		p.raw--
	}
	p.out.add(b.finish(p.pop()))
}

// readHeader returns the block that a header opens, or nil if it is unknown.
func (p *pass) readHeader(header string) *block {
	switch {
	case strings.HasPrefix(header, "#if_pure"):
		return conditional(truthy(secondWord(header)), func(body string) string { return body })
	case strings.HasPrefix(header, "#if"):
		return conditional(truthy(secondWord(header)), p.dedent)
	case strings.HasPrefix(header, "#when"):
		return p.when(header)
	case strings.HasPrefix(header, "#each"):
		return &block{raw: true, finish: func(body string) string {
			p.insert(p.each(header, body))
			return ""
		}}
	case strings.HasPrefix(header, "#func") && strings.Contains(header, " "):
		return &block{raw: true, finish: func(body string) string {
			p.functions[secondWord(header)] = js.Trim(body)
			return ""
		}}
	case header == "#pure":
		return &block{raw: true, finish: js.Trim}
	case header == "#puredisplay" || header == "#pure_display":
		return p.escaping("{{", `\{\{`, "}}", `\}\}`)
	case header == "#escape":
		return p.escaping("{", openBrace, "}", closeBrace, "(", openParen, ")", closeParen)
	case header == "#code":
		return &block{finish: code}
	}
	return nil
}

func truthy(text string) bool { return text == "1" || text == "true" }

// conditional is an #if: a false one skips its body.
func conditional(holds bool, finish func(string) string) *block {
	if !holds {
		return &block{raw: true, finish: func(string) string { return "" }}
	}
	return &block{finish: finish}
}

// escaping is a raw block that trims its body and makes the given replacements.
func (p *pass) escaping(oldAndNew ...string) *block {
	return &block{raw: true, finish: func(body string) string {
		p.meter.Reserve(3 * len(body))
		return strings.NewReplacer(oldAndNew...).Replace(js.Trim(body))
	}}
}

func (p *pass) dedent(body string) string {
	lines := split(p.meter, js.Trim(body), "\n")
	for i, line := range lines {
		lines[i] = js.TrimStart(line)
	}
	return strings.Join(lines, "\n")
}

// each returns the body once for each item, to be scanned next.
func (p *pass) each(header, body string) string {
	header, keep := strings.CutPrefix(js.Trim(header[len("#each"):]), "::keep ")
	header = js.Trim(strings.TrimPrefix(js.Trim(header), "as "))
	var items, name string
	if i := strings.LastIndex(header, " as "); i >= 0 {
		items, name = header[:i], js.Trim(header[i+len(" as "):])
	} else if i := strings.LastIndexByte(header, ' '); i >= 0 {
		items, name = header[:i], header[i+1:]
	} else {
		return ""
	}
	if !keep {
		body = p.dedent(body)
	}
	out, slot := buffer{meter: p.meter}, "{{slot::"+name+"}}"
	for _, item := range p.list(items) {
		out.add(SpliceIn(p.meter, body, slot, p.bare(item)))
	}
	if keep {
		return out.String()
	}
	return js.Trim(out.String())
}

// code decodes in two rounds, so \u005c can start an escape.
func code(body string) string {
	body = strings.NewReplacer("\n", "", "\t", "").Replace(js.Trim(body))
	body = unescape(body, func(out []byte, rest string) ([]byte, string) {
		if len(rest) >= 5 && rest[0] == 'u' {
			if unit, err := strconv.ParseUint(rest[1:5], 16, 16); err == nil {
				return js.AppendRune(out, rune(unit)), rest[5:]
			}
		}
		return append(out, '\\'), rest
	})
	return unescape(body, func(out []byte, rest string) ([]byte, string) {
		if i := strings.IndexByte("nrtbfvx", rest[0]); i >= 0 {
			return append(out, "\n\r\t\b\f\v\x00"[i]), rest[1:]
		}
		return append(out, rest[0]), rest[1:]
	})
}

// unescape hands what follows each backslash to decode, which appends its
// meaning and returns the text that it left. A final backslash stays.
func unescape(text string, decode func(out []byte, rest string) ([]byte, string)) string {
	var out []byte
	for {
		plain, rest, _ := strings.Cut(text, `\`)
		if rest == "" {
			return string(append(out, text...))
		}
		out, text = decode(append(out, plain...), rest)
	}
}
