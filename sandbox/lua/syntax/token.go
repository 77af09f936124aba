package syntax

import (
	"fmt"
	"strings"
)

// kind is the kind of a token. A token of one character is that character.
type kind uint16

const (
	tokEOF kind = iota + 256
	tokName
	tokNumber
	tokString
	tokCompound // an operator and "=", in Luau

	tokAnd
	tokBreak
	tokDo
	tokElse
	tokElseif
	tokEnd
	tokFalse
	tokFor
	tokFunction
	tokGoto
	tokIf
	tokIn
	tokLocal
	tokNil
	tokNot
	tokOr
	tokRepeat
	tokReturn
	tokThen
	tokTrue
	tokUntil
	tokWhile

	tokFloorDiv
	tokConcat
	tokDots
	tokEqual
	tokGreaterEqual
	tokLessEqual
	tokNotEqual
	tokShiftLeft
	tokShiftRight
	tokColons
	tokArrow
)

// spellings are those of the kinds from tokAnd on.
var spellings = [...]string{
	"and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
	"in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
	"//", "..", "...", "==", ">=", "<=", "~=", "<<", ">>", "::", "->",
}

// firstKeyword is, for each letter, the index of the first spelling that starts with it or a later one.
var firstKeyword = [27]uint8{0, 1, 2, 2, 3, 6, 9, 10, 10, 12, 12, 12, 13, 13, 15, 16, 16, 16, 18, 18, 20, 21, 21, 22, 22, 22, 22}

// wordKind returns the keyword that a word is, or tokName.
func wordKind(word string) kind {
	if letter := word[0] - 'a'; letter < 26 {
		for i := firstKeyword[letter]; i < firstKeyword[letter+1]; i++ {
			if spellings[i] == word {
				return tokAnd + kind(i)
			}
		}
	}
	return tokName
}

// String names the kind as an error message does.
func (k kind) String() string {
	switch {
	case k == tokEOF:
		return "<eof>"
	case k == tokName:
		return "<name>"
	case k >= tokAnd:
		return "'" + spellings[k-tokAnd] + "'"
	case k < ' ' || k > '~':
		return fmt.Sprintf(`'<\%d>'`, uint16(k))
	}
	return "'" + string(rune(k)) + "'"
}

type token struct {
	Span
	kind kind
	// operator is the kind before the "=" of a tokCompound.
	operator kind
	// text is a name, or the value of a string.
	text   string
	number Numeral
}

// near ends a message with the text at which it arose. Like C, it stops at a zero byte.
func near(message, text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return message + " near '" + text + "'"
}

// binaryOperator returns the operator that a token is, and how tightly it binds
// to its left and right. Both are 0 for any other token.
func binaryOperator(k kind) (op Op, left, right int) {
	switch k {
	case tokOr:
		return Or, 1, 1
	case tokAnd:
		return And, 2, 2
	case '<':
		return Less, 3, 3
	case '>':
		return Greater, 3, 3
	case tokLessEqual:
		return LessEqual, 3, 3
	case tokGreaterEqual:
		return GreaterEqual, 3, 3
	case tokEqual:
		return Equal, 3, 3
	case tokNotEqual:
		return NotEqual, 3, 3
	case '|':
		return BitOr, 4, 4
	case '~':
		return BitXor, 5, 5
	case '&':
		return BitAnd, 6, 6
	case tokShiftLeft:
		return ShiftLeft, 7, 7
	case tokShiftRight:
		return ShiftRight, 7, 7
	case tokConcat:
		return Concat, 9, 8
	case '+':
		return Add, 10, 10
	case '-':
		return Sub, 10, 10
	case '*':
		return Mul, 11, 11
	case '/':
		return Div, 11, 11
	case tokFloorDiv:
		return FloorDiv, 11, 11
	case '%':
		return Mod, 11, 11
	case '^':
		return Pow, 14, 13
	}
	return 0, 0, 0
}

// unaryPriority is how tightly a unary operator binds.
const unaryPriority = 12

func unaryOperator(k kind) (Op, bool) {
	switch k {
	case tokNot:
		return Not, true
	case '-':
		return Neg, true
	case '~':
		return BitNot, true
	case '#':
		return Len, true
	}
	return 0, false
}

func (op Op) isBitwise() bool { return BitAnd <= op && op <= BitNot }
