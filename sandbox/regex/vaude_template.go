package regex

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// vaudeToken is one of JavaScript's tokens, or else a letter that switches case.
type vaudeToken struct {
	ecma.Token
	letter byte
}

func readVaudeTemplate(re *pattern, text string) (tokens []vaudeToken) {
	for text != "" {
		var token vaudeToken
		var size int
		switch plain := strings.IndexAny(text[1:], `$\{`); {
		case text[0] == '$':
			token.Token, size = re.Token(text)
		case hasMacro(text, matchMacro):
			token.Token, _ = re.Token("$&")
			size = len(matchMacro)
		case strings.HasPrefix(text, `\\`):
			token.Text, size = `\`, 2
		case text[0] == '\\' && len(text) > 1 && strings.IndexByte("ULEul", text[1]) >= 0:
			token.letter, size = text[1], 2
		case plain < 0:
			token.Text, size = text, len(text)
		default:
			token.Text, size = text[:plain+1], plain+1
		}
		tokens, text = append(tokens, token), text[size:]
	}
	return tokens
}

// write adds the replacement of a match to the new text.
func (r *vaudeRule) write(p *pass, s *ecma.Scanner) {
	var lasting, next byte // the case switches in force
	for i := range r.template {
		switch token := &r.template[i]; token.letter {
		case 'u', 'l':
			next = token.letter
		case 'U', 'L':
			lasting = token.letter | 0x20
		case 'E':
			lasting = 0
		default:
			text := s.Value(&token.Token)
			for _, trim := range r.TrimStrings {
				if p.meter.Poll(); token.Kind == ecma.Capture {
					text = strings.ReplaceAll(text, trim, "")
				}
			}
			for text != "" && lasting|next != 0 {
				p.meter.Poll()
				_, size := js.DecodeRune(text)
				if next == 'u' || next == 0 && lasting == 'u' {
					p.text.Write(js.ToUpper(text[:size]))
				} else {
					p.text.Write(js.ToLower(text[:size]))
				}
				text, next = text[size:], 0
			}
			p.text.Write(text)
		}
	}
}
