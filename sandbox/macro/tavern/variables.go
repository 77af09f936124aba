package tavern

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
)

// variables is the chat's variables or the global ones.
type variables struct {
	meter  *meter.Meter
	values map[string]string
}

// variables returns the set that a shorthand's sigil names.
func (e *Engine) variables(sigil byte) variables {
	if sigil == '$' {
		return variables{e.meter, e.state.Globals}
	}
	return variables{e.meter, e.state.Vars}
}

// addVariables adds the macros of one set, whose names end in noun.
func (t table) addVariables(sigil byte, noun string) {
	define := func(names string, count int, accepts func([]string) bool, run func(v variables, args []string) string) {
		t.add(strings.ReplaceAll(names, "*", noun), &macro{min: count, max: count, accepts: accepts,
			run: func(c *call) string { return run(c.variables(sigil), c.args) }})
	}
	named := func(args []string) bool { return args[0] != "" }
	define("get*", 1, nil, func(v variables, args []string) string { return v.get(args[0]) })
	define("has* *exists", 1, nil, func(v variables, args []string) string { return strconv.FormatBool(v.has(args[0])) })
	define("inc*", 1, named, func(v variables, args []string) string { return v.addNumber(args[0], 1) })
	define("dec*", 1, named, func(v variables, args []string) string { return v.addNumber(args[0], -1) })
	define("set*", 2, named, func(v variables, args []string) string {
		v.values[args[0]] = args[1]
		return ""
	})
	define("add*", 2, named, func(v variables, args []string) string {
		v.addText(args[0], args[1])
		return ""
	})
	define("delete* flush*", 1, nil, func(v variables, args []string) string {
		delete(v.values, args[0])
		return ""
	})
}

func (v variables) has(name string) bool {
	_, set := v.values[name]
	return set
}

// get reads a variable, reprinting it if it is a number.
func (v variables) get(name string) string {
	value := v.values[name]
	if n := js.Number(value); js.Trim(value) != "" && !math.IsNaN(n) {
		return js.FormatNumber(n)
	}
	return value
}

func (v variables) addText(name, text string) {
	item, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, which will do
	v.add(name, text, string(item))
}

func (v variables) addNumber(name string, n float64) string {
	text := js.FormatNumber(n)
	if math.IsInf(n, 0) {
		return v.add(name, text, "null")
	}
	return v.add(name, text, text)
}

// add pushes item, which is text as JSON, onto an array. To any other value it
// adds or appends text. It returns the new value.
func (v variables) add(name, text, item string) string {
	value := v.get(name)
	v.meter.Reserve(2*len(value) + len(item))
	switch current, step := js.Number(value), js.Number(text); {
	case isArray(value):
		value = push(value, item)
	case value == "0" && math.IsNaN(step):
		value = text
	case math.IsNaN(current) || math.IsNaN(step):
		value += text
	case math.IsNaN(current + step):
		return ""
	default:
		value = js.FormatNumber(current + step)
	}
	v.values[name] = value
	return value
}

func isArray(text string) bool {
	if !strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "[") {
		return false
	}
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true))
}

// push returns a valid JSON array, reprinted, with one more item.
func push(array, item string) string {
	value := jsontext.Value(array)
	_ = value.Format(jsontext.AllowDuplicateNames(true), jsontext.CanonicalizeRawInts(true), jsontext.CanonicalizeRawFloats(true)) // it is valid
	if len(value) == len("[]") {
		return "[" + item + "]"
	}
	return string(value[:len(value)-1]) + "," + item + "]"
}

// shorthand runs {{.name}} or {{$name}} with its operator. The operand is
// expanded only if it is needed.
func (x *expansion) shorthand(t *tag) string {
	v, op := x.variables(t.sigil), operator(t.rest.text)
	operand := func() string { return x.run(t.rest.from(len(op)).trim()) }
	value := v.get(t.name)
	switch op {
	case "":
		return value
	case "++":
		return v.addNumber(t.name, 1)
	case "--":
		return v.addNumber(t.name, -1)
	case "=":
		v.values[t.name] = operand()
	case "+=":
		v.addText(t.name, operand())
	case "-=":
		if n := js.Number(operand()); !math.IsNaN(n) {
			v.addNumber(t.name, -n)
		}
	case "||", "||=", "??", "??=":
		if op[0] == '|' && isFalse(value) || op[0] == '?' && !v.has(t.name) {
			if value = operand(); strings.HasSuffix(op, "=") {
				v.values[t.name] = value
			}
		}
		return value
	default:
		return strconv.FormatBool(compare(value, op, operand()))
	}
	return ""
}

func compare(left, op, right string) bool {
	switch a, b := js.Number(left), js.Number(right); op {
	case "<":
		return a < b
	case "<=":
		return a <= b
	case ">":
		return a > b
	case ">=":
		return a >= b
	}
	return (left == right) == (op == "==")
}
