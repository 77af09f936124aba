package regex

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

const noMessage = "the chat has no message at this index"

// direct runs a rule that has an action or a directive. If that comes to a
// normal replace after all, it returns where that starts.
func (r *risuRule) direct(p *pass) (from int, done bool) {
	index := p.message.Index
	s := p.scan(r.re, 0)
	if s == nil || !s.Next() {
		if r.does("repeat_back") && index != -1 {
			r.repeatBack(p, index)
		}
		return 0, true
	}
	// The app's test leaves lastIndex behind its match. A global replace resets that.
	_, lastIndex := s.Span(0)
	if r.re.Sticky && !r.re.Global {
		from = lastIndex
	}
	switch {
	case strings.HasPrefix(r.out, "@@emo "):
		p.matched(r.re, s)
	case r.does("inject") && index != -1:
		if index < 0 || index >= len(p.state.Chat) {
			p.fail(noMessage)
			break
		}
		p.state.Chat[index].Data = js.WellFormed(p.text.String())
		r.remove(p, from)
	case r.does("move_top") || r.does("move_bottom"):
		r.move(p, from, lastIndex)
	default:
		return from, false
	}
	return 0, true
}

func (r *risuRule) remove(p *pass, from int) {
	p.replace(r.re, from, r.re.Global, func(*ecma.Scanner) {})
}

func (r *risuRule) move(p *pass, from, lastIndex int) {
	start := from
	if r.re.Global {
		start = lastIndex
	}
	var moved []string
	from = 0
	for s := p.scan(r.re, start); s.Next(); {
		if moved = append(moved, r.moveText(p, s)); r.re.Global {
			continue
		}
		if r.re.Sticky {
			_, from = s.Span(0)
		}
		break
	}
	r.remove(p, from)
	p.text.Begin()
	if r.does("move_top") {
		for _, text := range slices.Backward(moved) {
			p.text.Write(text + "\n")
		}
		moved = nil
	}
	p.text.Keep(0, p.text.Len())
	for _, text := range moved {
		p.text.Write("\n" + text)
	}
	p.commit()
}

// moveText fills in the template of a move rule, which has tokens of its own.
func (r *risuRule) moveText(p *pass, s *ecma.Scanner) string {
	template := strings.Replace(strings.Replace(r.out, "@@move_top ", "", 1), "@@move_bottom ", "", 1)
	var filled strings.Builder
	for i := 0; i < len(template); i++ {
		digits := leadingDigits(template[i+1:])
		group, err := strconv.Atoi(digits)
		if template[i] != '$' || i > 0 && template[i-1] == '$' || err != nil || group > r.re.Groups() {
			filled.WriteByte(template[i])
			continue
		}
		text, ok := s.Group(group)
		if !ok {
			text = "undefined"
		}
		p.meter.Reserve(filled.Len() + len(text))
		filled.WriteString(text)
		i += len(digits)
	}
	if !strings.Contains(filled.String(), "$&") {
		return filled.String()
	}
	// The app puts the match in with replace, which reads it as a template.
	whole, _ := s.Group(0)
	token := p.compile(`\$&`, "g")
	inner := pass{meter: p.meter, request: new(protocol.RegexRequest), text: ecma.NewText(p.meter), started: p.started}
	inner.set(filled.String())
	inner.replace(token, 0, true, func(s *ecma.Scanner) { s.Expand(token.Template(whole)) })
	return inner.text.String()
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

func (r *risuRule) repeatBack(p *pass, index int) {
	p.work()
	chat, source := p.state.Chat, p.state.Character.FirstMessage
	if index > 0 && index >= len(chat) {
		p.fail(noMessage)
		return
	}
	for i := index - 1; i >= 0; i-- {
		if chat[i].Role == chat[index].Role {
			source = chat[i].Data
			break
		}
	}
	earlier := ecma.NewText(p.meter)
	earlier.Set(source)
	s := r.re.Scan(earlier, 0)
	if !s.Next() {
		p.fail("the earlier message has no match to repeat")
		return
	}
	copied, _ := s.Group(0)
	text := p.text.String()
	switch place := append(strings.Split(r.out, " "), "")[1]; {
	case copied == "":
	case place == "" || place == "end":
		p.set(text + copied)
	case place == "start":
		p.set(copied + text)
	case place == "end_nl":
		p.set(text + "\n" + copied)
	case place == "start_nl":
		p.set(copied + "\n" + text)
	}
}
