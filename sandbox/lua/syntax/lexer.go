package syntax

import "strings"

// lexer cuts source into tokens. It reports a fault by panicking with an [*Error].
type lexer struct {
	src  string
	luau bool
	// at is the offset of the next byte, on the line that starts at lineStart.
	at, lineStart int
	line          int32
	comments      []Comment
}

func (l *lexer) pos() Pos {
	return Pos{Offset: int32(l.at), Line: l.line, Column: int32(l.at-l.lineStart) + 1}
}

// peek returns the byte n places on, or 0 past the end.
func (l *lexer) peek(n int) byte {
	if l.at+n < len(l.src) {
		return l.src[l.at+n]
	}
	return 0
}

func (l *lexer) atEnd() bool { return l.at >= len(l.src) }

func (l *lexer) failAt(pos Pos, message string) {
	panic(&Error{Message: message, Line: int(l.line), Pos: pos})
}

// skipFileHeader skips a byte order mark and a first line that starts with "#".
func (l *lexer) skipFileHeader() {
	l.at = len(l.src) - len(strings.TrimPrefix(l.src, "\uFEFF"))
	l.lineStart = l.at
	if l.peek(0) == '#' {
		l.skipLine()
	}
}

func (l *lexer) skipLine() {
	for !l.atEnd() && !isNewline(l.src[l.at]) {
		l.at++
	}
}

// newline skips one line break: CR, LF, or one of each in either order.
func (l *lexer) newline() {
	if next := l.peek(1); isNewline(next) && next != l.src[l.at] {
		l.at++
	}
	l.at++
	l.line++
	l.lineStart = l.at
}

func (l *lexer) skipSpace() {
	for !l.atEnd() {
		switch l.src[l.at] {
		case ' ', '\t', '\f', '\v':
			l.at++
		case '\n', '\r':
			l.newline()
		default:
			return
		}
	}
}

func (l *lexer) comment() {
	start := l.pos()
	l.at += 2
	if level := l.equalSigns(); l.peek(0) == '[' && l.peek(level+1) == '[' {
		l.longText(start, level, "comment")
	} else {
		l.skipLine()
	}
	l.comments = append(l.comments, Comment{Span{start, l.pos()}, l.src[start.Offset:l.at]})
}

// scan reads the next token into t.
func (l *lexer) scan(t *token) {
	for l.skipSpace(); l.peek(0) == '-' && l.peek(1) == '-'; l.skipSpace() {
		l.comment()
	}
	t.Start = l.pos()
	switch c := l.peek(0); {
	case isLetter(c):
		l.skipWord()
		t.text = l.src[t.Start.Offset:l.at]
		if t.kind = wordKind(t.text); t.kind == tokGoto && l.luau {
			t.kind = tokName
		}
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		t.kind, t.number = tokNumber, l.numeral()
	case c == '"' || c == '\'':
		l.at++
		t.kind, t.text = tokString, l.quotedText(t.Start, c)
		l.at++
	case c == '[' && (l.peek(1) == '[' || l.peek(1) == '='):
		t.kind, t.text = tokString, l.longString()
	case l.atEnd():
		t.kind = tokEOF
	default:
		t.kind = l.symbol()
		if l.luau && l.peek(0) == '=' {
			if op, binds, _ := binaryOperator(t.kind); binds > 0 && (op <= Pow || op == Concat) {
				l.at++
				t.kind, t.operator = tokCompound, t.kind
			}
		}
	}
	t.End = l.pos()
}

func (l *lexer) skipWord() {
	at := l.at
	for at < len(l.src) && (isLetter(l.src[at]) || isDigit(l.src[at])) {
		at++
	}
	l.at = at
}

func (l *lexer) symbol() kind {
	first, second := l.peek(0), l.peek(1)
	var long kind
	switch {
	case first == '.' && second == '.' && l.peek(2) == '.':
		l.at++
		long = tokDots
	case first == '.' && second == '.':
		long = tokConcat
	case first == '=' && second == '=':
		long = tokEqual
	case first == '~' && second == '=':
		long = tokNotEqual
	case first == '<' && second == '=':
		long = tokLessEqual
	case first == '>' && second == '=':
		long = tokGreaterEqual
	case first == '/' && second == '/':
		long = tokFloorDiv
	case first == ':' && second == ':':
		long = tokColons
	case first == '<' && second == '<' && !l.luau:
		long = tokShiftLeft
	case first == '>' && second == '>' && !l.luau:
		long = tokShiftRight
	case first == '-' && second == '>' && l.luau:
		long = tokArrow
	default:
		l.at++
		return kind(first)
	}
	l.at += 2
	return long
}

// numeral takes all that could belong to a number, and then judges it.
func (l *lexer) numeral() Numeral {
	start := l.pos()
	skip, parse := l.skipNumeral, ParseNumeral
	if l.luau {
		skip, parse = l.skipLuauNumeral, parseLuauNumeral
	}
	skip()
	text := l.src[start.Offset:l.at]
	n, ok := parse(text)
	if !ok {
		l.failAt(start, near("malformed number", text))
	}
	return n
}

func (l *lexer) skipNumeral() {
	if l.peek(0) == '.' {
		l.at++
	}
	exponent := byte('e')
	if l.peek(0) == '0' && l.peek(1)|0x20 == 'x' {
		exponent = 'p'
		l.at += 2
	}
	for more := true; more; {
		more = l.skipExponentMark(exponent) || l.skipIf(isHexDigit(l.peek(0)) || l.peek(0) == '.')
	}
	l.skipIf(isLetter(l.peek(0)))
}

func (l *lexer) skipLuauNumeral() {
	for c := l.peek(0); isDigit(c) || c == '.' || c == '_'; c = l.peek(0) {
		l.at++
	}
	l.skipExponentMark('e')
	l.skipWord()
}

func (l *lexer) skipExponentMark(letter byte) bool {
	if !l.skipIf(l.peek(0)|0x20 == letter) {
		return false
	}
	l.skipIf(l.peek(0) == '+' || l.peek(0) == '-')
	return true
}

func (l *lexer) skipIf(wanted bool) bool {
	if wanted {
		l.at++
	}
	return wanted
}

func isLetter(c byte) bool  { return c|0x20-'a' < 26 || c == '_' }
func isNewline(c byte) bool { return c == '\n' || c == '\r' }
