package cbs

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua/libm"
)

// calc evaluates {{? expression}}. It fails where the app's result is undefined.
// A group is replaced by its value as text, so 2(3) is 23.
func (p *pass) calc(expression string) (result string, ok bool) {
	var flat []byte
	var groups []int
	for i := range len(expression) {
		p.meter.Poll()
		switch c := expression[i]; {
		case c == '(':
			groups = append(groups, len(flat))
		case c == ')' && len(groups) > 0:
			start := groups[len(groups)-1]
			groups = groups[:len(groups)-1]
			flat = append(flat[:start], p.calcFlat(string(flat[start:]))...)
		default:
			flat = append(flat, c)
		}
	}
	result = p.calcFlat(string(flat))
	return result, result != undefined
}

// calcFlat evaluates an expression that has no groups.
func (p *pass) calcFlat(expression string) string {
	expression = p.fillIn(p.fillIn(expression, "$", p.Var), "@", p.Global)
	for _, spelling := range [...][2]string{{"&&", "&"}, {"||", "|"}, {"<=", "≤"}, {">=", "≥"}, {"==", "="}, {"!=", "≠"}} {
		expression = strings.ReplaceAll(expression, spelling[0], spelling[1])
	}
	expression = removeFunc(zeroForNull(expression), js.IsSpace)

	var m machine
	start, afterOperator := 0, true
	for i, r := range expression {
		p.meter.Poll()
		isOperator := precedence(r) > 0
		if isOperator && (r != '-' || !afterOperator) {
			m.operand(expression[start:i])
			m.operator(r)
			start = i + utf8.RuneLen(r)
		}
		afterOperator = isOperator
	}
	m.operand(expression[start:])
	return m.result()
}

// fillIn replaces each name after a sigil by the number that its value starts with.
func (p *pass) fillIn(expression, sigil string, value func(name string) string) string {
	out := buffer{meter: p.meter}
	for {
		plain, rest, found := strings.Cut(expression, sigil)
		if out.add(plain); !found {
			return out.String()
		}
		expression = strings.TrimLeftFunc(rest, isNameRune)
		if name := rest[:len(rest)-len(expression)]; name != "" {
			out.add(js.FormatNumber(nanAsZero(js.ParseFloat(value(name)))))
		} else {
			out.add(sigil)
		}
	}
}

func isNameRune(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func zeroForNull(expression string) string {
	var out []byte
	for i := 0; i < len(expression); i++ {
		if strings.EqualFold(expression[i:min(i+len("null"), len(expression))], "null") {
			out, i = append(out, '0'), i+len("null")-1
		} else {
			out = append(out, expression[i])
		}
	}
	return string(out)
}

// precedence is 0 for a character that is not an operator.
func precedence(r rune) int {
	switch r {
	case '<', '>', '≤', '≥', '=', '≠', '&', '|':
		return 1
	case '+', '-':
		return 2
	case '*', '/', '%':
		return 3
	case '^':
		return 4
	case '!':
		return 5
	}
	return 0
}

// operand is a number on the stack, or what popping an empty stack gives.
type operand struct {
	value  float64
	absent bool
}

// machine runs operands and operators in postfix order as they come.
type machine struct {
	stack   []operand
	waiting []rune
}

// operand pushes a number, unless the app would drop it.
func (m *machine) operand(text string) {
	if text == "" || text == "0" {
		m.stack = append(m.stack, operand{})
	} else if value := js.ParseFloat(text); js.Truthy(value) {
		m.stack = append(m.stack, operand{value: value})
	}
}

func (m *machine) operator(r rune) {
	if r != '!' { // the only one that groups from the right, and none binds tighter
		m.runDownTo(precedence(r))
	}
	m.waiting = append(m.waiting, r)
}

func (m *machine) result() string {
	if m.runDownTo(0); len(m.stack) == 0 {
		return "0"
	}
	if top := m.pop(); !top.absent {
		return js.FormatNumber(top.value)
	}
	return undefined
}

func (m *machine) runDownTo(level int) {
	for len(m.waiting) > 0 && precedence(m.waiting[len(m.waiting)-1]) >= level {
		operator := m.waiting[len(m.waiting)-1]
		m.waiting = m.waiting[:len(m.waiting)-1]
		right, left := m.pop(), m.pop()
		switch {
		case operator != '&' && operator != '|':
			m.stack = append(m.stack, operand{value: arithmetic(left.value, operator, right.value)})
		case js.Truthy(left.value) == (operator == '&'):
			m.stack = append(m.stack, right)
		default:
			m.stack = append(m.stack, left)
		}
	}
}

func (m *machine) pop() operand {
	if len(m.stack) == 0 {
		return operand{value: math.NaN(), absent: true}
	}
	top := m.stack[len(m.stack)-1]
	m.stack = m.stack[:len(m.stack)-1]
	return top
}

func arithmetic(left float64, operator rune, right float64) float64 {
	switch operator {
	case '+':
		return left + right
	case '-':
		return left - right
	case '*':
		return left * right
	case '/':
		return left / right
	case '%':
		return math.Mod(left, right)
	case '^':
		if math.Abs(left) == 1 && (math.IsNaN(right) || math.IsInf(right, 0)) {
			return math.NaN() // where C's pow gives 1
		}
		return libm.Pow(left, right)
	case '!':
		return js.ToNumber(!js.Truthy(right))
	}
	return js.ToNumber(compare(left, string(operator), right))
}

func compare(left float64, operator string, right float64) bool {
	switch operator {
	case "<":
		return left < right
	case ">":
		return left > right
	case "<=", "≤":
		return left <= right
	case ">=", "≥":
		return left >= right
	case "=":
		return left == right
	}
	return left != right
}

func nanAsZero(f float64) float64 {
	if math.IsNaN(f) {
		return 0
	}
	return f
}
