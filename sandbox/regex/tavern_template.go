package regex

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// tavernToken is a part of a template: a named group, a numbered one, or else text.
type tavernToken struct {
	text  string
	name  string
	group int // or -1
}

const matchMacro = "{{match}}"

// hasMacro reports whether text starts with a macro, in any case.
func hasMacro(text, macro string) bool {
	return len(text) >= len(macro) && strings.EqualFold(text[:len(macro)], macro)
}

// replaceMacros replaces macros that take no argument. pairs has each and its value in turn.
func replaceMacros(text string, pairs ...string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, "{{")
		if at < 0 {
			return out.String() + text
		}
		found := []string{"{", "{"}
		for pair := range slices.Chunk(pairs, 2) {
			if hasMacro(text[at:], pair[0]) {
				found = pair
			}
		}
		out.WriteString(text[:at])
		out.WriteString(found[1])
		text = text[at+len(found[0]):]
	}
}

func readTavernTemplate(text string) (tokens []tavernToken) {
	for text = replaceMacros(text, matchMacro, "$0"); text != ""; {
		token := tavernToken{group: -1}
		digits := leadingDigits(text[1:])
		if token.text, _, _ = strings.Cut(text, "$"); token.text == "" {
			token.text = "$" + digits
			if digits != "" {
				group, _ := strconv.ParseFloat(digits, 64)
				token.group = int(min(group, math.MaxInt32))
			} else if end := strings.IndexByte(text, '>'); end > 2 && text[1] == '<' {
				token.text, token.name = text[:end+1], text[2:end]
			}
		}
		tokens, text = append(tokens, token), text[len(token.text):]
	}
	return tokens
}

// write adds the replacement of a match to the new text.
func (r *tavernRule) write(p *pass, s *ecma.Scanner) {
	const lost = ", which makes the app's whole pass fail"
	if r.ReplaceString == nil {
		p.fail("the rule has no replaceString" + lost)
		return
	}
	var filled strings.Builder
	for _, token := range r.template {
		text, fault := token.text, ""
		if token.group >= 0 || token.name != "" {
			text, fault = r.capture(p, s, token)
		}
		if fault != "" {
			p.fail(fault + lost)
			return
		}
		p.meter.Reserve(filled.Len() + len(text))
		filled.WriteString(text)
	}
	p.text.Write(p.tavern.Expand(filled.String(), tavern.Options{}))
}

// capture returns what a token stands for, or why the app throws. Past the last
// group come the other arguments of JavaScript's replacer function.
func (r *tavernRule) capture(p *pass, s *ecma.Scanner, token tavernToken) (text, fault string) {
	switch extra := token.group - r.re.Groups(); {
	case token.name != "":
		text, _ = s.Group(r.re.Numbers(token.name)...)
	case extra <= 0:
		text, _ = s.Group(token.group)
	case extra == 1:
		if offset, _ := s.Span(0); offset > 0 {
			text = strconv.Itoa(offset)
		}
		if text != "" && r.TrimStrings != nil && len(*r.TrimStrings) > 0 {
			return "", token.text + " is no group but the match's offset, and cannot be trimmed"
		}
	case extra == 2:
		text = p.text.String()
	case extra == 3 && r.re.HasNames():
		return "", token.text + " is no group but the object of the named ones"
	}
	if text == "" {
		return "", ""
	}
	if r.TrimStrings == nil {
		return "", "the rule has no trimStrings list"
	}
	var options tavern.Options
	if p.message.Role == protocol.RoleUser && (p.phase == protocol.PhaseDisplay || p.message.Edit) {
		options.Char = p.state.Persona.Name
	}
	for _, trim := range *r.TrimStrings {
		p.meter.Poll()
		text = strings.ReplaceAll(text, p.tavern.Expand(trim, options), "")
	}
	return text, ""
}
