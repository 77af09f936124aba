package ecma

import "strings"

// TokenKind is what a [Token] stands for.
type TokenKind uint8

// The kinds.
const (
	Literal TokenKind = iota // Text itself
	Capture                  // the one of Groups that took part, if any did
	Before                   // the text before the match
	After                    // the text after it
)

// Token is a part of a replacement string.
type Token struct {
	Kind   TokenKind
	Text   string
	Groups []int
}

// Template is a replacement string, read for one pattern.
type Template []Token

// Template reads a replacement as String.prototype.replace does.
func (re *Regexp) Template(text string) Template {
	var template Template
	for text != "" {
		token, size := re.Token(text)
		template, text = append(template, token), text[size:]
	}
	return template
}

// Token reads the first token of a replacement that is not empty.
func (re *Regexp) Token(text string) (token Token, size int) {
	if plain, _, _ := strings.Cut(text, "$"); plain != "" {
		return Token{Text: plain}, len(plain)
	}
	switch text[1:min(2, len(text))] {
	case "$":
		return Token{Text: "$"}, 2
	case "&":
		return Token{Kind: Capture, Groups: []int{0}}, 2
	case "`":
		return Token{Kind: Before}, 2
	case "'":
		return Token{Kind: After}, 2
	case "<":
		if name, _, closed := strings.Cut(text[2:], ">"); closed && re.HasNames() {
			return Token{Kind: Capture, Groups: re.Numbers(name)}, len(name) + 3
		}
	}
	token, size = Token{Text: "$"}, 1
	for i, group := 1, 0; i < min(3, len(text)) && '0' <= text[i] && text[i] <= '9'; i++ {
		if group = group*10 + int(text[i]-'0'); 1 <= group && group <= re.Groups() {
			token, size = Token{Kind: Capture, Groups: []int{group}}, i+1
		}
	}
	return token, size
}

// span returns the part of the text that a token other than a literal stands for.
func (s *Scanner) span(token *Token) (start, end int) {
	switch start, end = s.Span(0); token.Kind {
	case Before:
		return 0, start
	case After:
		return end, s.text.Len()
	}
	for _, group := range token.Groups {
		if start, end = s.Span(group); start >= 0 {
			return start, end
		}
	}
	return 0, 0
}

// Value returns what a token stands for in the match.
func (s *Scanner) Value(token *Token) string {
	if token.Kind == Literal {
		return token.Text
	}
	return s.text.Slice(s.span(token))
}

// Expand adds the template, filled in from the match, to the new text.
func (s *Scanner) Expand(template Template) {
	for i := range template {
		if token := &template[i]; token.Kind == Literal {
			s.text.Write(token.Text)
		} else {
			s.text.Keep(s.span(token))
		}
	}
}
