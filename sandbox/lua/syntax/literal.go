package syntax

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// equalSigns counts those that follow the next byte.
func (l *lexer) equalSigns() int {
	n := 0
	for l.peek(n+1) == '=' {
		n++
	}
	return n
}

func (l *lexer) longString() string {
	level := l.equalSigns()
	if l.peek(level+1) != '[' {
		l.failAt(l.pos(), near("invalid long string delimiter", l.src[l.at:l.at+level+1]))
	}
	return l.longText(l.pos(), level, "string")
}

// longText reads text in long brackets, with each line break as "\n".
func (l *lexer) longText(start Pos, level int, what string) string {
	l.at += level + 2
	if isNewline(l.peek(0)) {
		l.newline()
	}
	var text []byte // what precedes from, once a break had to be changed
	for from := l.at; !l.atEnd(); {
		switch at := l.at; {
		case l.src[at] == ']' && l.equalSigns() == level && l.peek(level+1) == ']':
			l.at += level + 2
			return joined(text, l.src[from:at])
		case isNewline(l.src[at]):
			if l.newline(); l.src[at:l.at] != "\n" {
				text = append(append(text, l.src[from:at]...), '\n')
				from = l.at
			}
		default:
			l.at++
		}
	}
	l.failAt(start, fmt.Sprintf("unfinished long %s (starting at line %d) near <eof>", what, start.Line))
	return ""
}

// joined shares the source's memory when there is no head.
func joined(head []byte, tail string) string {
	if len(head) == 0 {
		return tail
	}
	return string(head) + tail
}

// quotedText reads up to the closing quote or, in backticks, up to a "{".
func (l *lexer) quotedText(start Pos, quote byte) string {
	var text []byte // what precedes from, once there was an escape
	for from := l.at; !l.atEnd(); {
		switch c := l.src[l.at]; {
		case c == quote || c == '{' && quote == '`':
			return joined(text, l.src[from:l.at])
		case isNewline(c):
			l.failAt(start, near("unfinished string", string(quote)+joined(text, l.src[from:l.at])))
		case c == '\\':
			text = append(text, l.src[from:l.at]...)
			backslash := l.pos()
			var fault string
			if text, fault = l.escape(text); fault != "" {
				read := l.src[backslash.Offset:min(l.at+1, len(l.src))]
				l.failAt(backslash, near(fault, string(quote)+joined(text, read)))
			}
			from = l.at
		default:
			l.at++
		}
	}
	l.failAt(start, "unfinished string near <eof>")
	return ""
}

const noHexDigit = "hexadecimal digit expected"

// escape appends what the escape sequence at hand stands for. After a fault, the
// next byte is the one to blame.
func (l *lexer) escape(text []byte) (_ []byte, fault string) {
	l.at++
	c := l.peek(0)
	switch control := strings.IndexByte("abfnrtv", c); {
	case l.atEnd():
		return text, ""
	case isNewline(c):
		l.newline()
		return append(text, '\n'), ""
	case control >= 0:
		c = "\a\b\f\n\r\t\v"[control]
	case c == 'z':
		l.at++
		l.skipSpace()
		return text, ""
	case c == 'x':
		for range 2 {
			if l.at++; !isHexDigit(l.peek(0)) {
				return text, noHexDigit
			}
		}
		c = byte(hexValue(l.peek(-1))<<4 | hexValue(l.peek(0)))
	case c == 'u':
		return l.unicodeEscape(text)
	case isDigit(c):
		n := 0
		for end := l.at + 3; l.at < end && isDigit(l.peek(0)); l.at++ {
			n = n*10 + int(l.peek(0)-'0')
		}
		if n > math.MaxUint8 {
			return text, "decimal escape too large"
		}
		return append(text, byte(n)), ""
	case c != '\\' && c != '"' && c != '\'' && !l.luau: // Luau drops a needless backslash
		return text, "invalid escape sequence"
	}
	l.at++
	return append(text, c), ""
}

func (l *lexer) unicodeEscape(text []byte) (_ []byte, fault string) {
	if l.at++; l.peek(0) != '{' {
		return text, "missing '{'"
	}
	if l.at++; !isHexDigit(l.peek(0)) {
		return text, noHexDigit
	}
	var code int64
	for ; isHexDigit(l.peek(0)); l.at++ {
		code = code<<4 | int64(hexValue(l.peek(0)))
		if code > math.MaxInt32 || l.luau && code > unicode.MaxRune {
			return text, "UTF-8 value too large"
		}
	}
	if !l.skipIf(l.peek(0) == '}') {
		return text, "missing '}'"
	}
	return AppendUTF8(text, uint32(code)), ""
}

// AppendUTF8 appends a code below 2^31 in Lua's UTF-8, which has surrogates and
// sequences of up to six bytes.
func AppendUTF8(text []byte, code uint32) []byte {
	if code < 0x80 {
		return append(text, byte(code))
	}
	following := 1
	for code>>(5*following+6) != 0 {
		following++
	}
	text = append(text, byte(0xff)<<(7-following)|byte(code>>(6*following)))
	for i := following - 1; i >= 0; i-- {
		text = append(text, 0x80|byte(code>>(6*i))&0x3f)
	}
	return text
}
