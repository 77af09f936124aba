package cbs

import (
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

func testMacros() table {
	comparison := func(operator string) macro {
		return func(c *call) string { return boolean(compare(c.number(0), operator, c.number(1))) }
	}
	search := func(test func(text, part string) bool) macro {
		return withText(func(c *call, text string) string { return boolean(test(text, c.arg(1))) })
	}
	return table{
		"equal":        func(c *call) string { return boolean(same(c.optional(0), c.optional(1))) },
		"notequal":     func(c *call) string { return boolean(!same(c.optional(0), c.optional(1))) },
		"greater":      comparison(">"),
		"less":         comparison("<"),
		"greaterequal": comparison(">="),
		"lessequal":    comparison("<="),
		"and":          func(c *call) string { return boolean(c.arg(0) == "1" && c.arg(1) == "1") },
		"or":           func(c *call) string { return boolean(c.arg(0) == "1" || c.arg(1) == "1") },
		"not":          func(c *call) string { return boolean(c.arg(0) != "1") },
		"any":          withValues(func(values []js.Value) string { return boolean(slices.Contains(values, "1")) }),
		"all": withValues(func(values []js.Value) string {
			return boolean(!slices.ContainsFunc(values, func(v js.Value) bool { return v != "1" }))
		}),
		"startswith": search(strings.HasPrefix),
		"endswith":   search(strings.HasSuffix),
		"contains":   search(strings.Contains),
		"iserror":    onText(func(text string) string { return boolean(strings.HasPrefix(js.ToLower(text), "error:")) }),
	}
}

func textMacros() table {
	return table{
		"blank none hiddenkey": constant(""),
		"br newline":           constant("\n"),
		"cbr cnl cnewline":     (*call).escapedNewline,
		"trim":                 onText(js.Trim),
		"lower":                onText(js.ToLower),
		"upper":                onText(js.ToUpper),
		"length":               onText(func(text string) string { return js.FormatNumber(float64(js.Length(text))) }),
		"capitalize":           onText(capitalize),
		"replace":              withText(func(c *call, text string) string { return SpliceIn(c.meter, text, c.arg(1), c.arg(2)) }),
		"reverse":              func(c *call) string { return reverse(c.content) },
		"tonumber": onText(func(text string) string {
			return removeFunc(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' && !js.IsSpace(r) })
		}),
		"bkspc": func(c *call) string { return c.cutBack(" \t\n", 0) },
		"erase": func(c *call) string { return c.cutBack(".!?\n", 1) },
	}
}

// escapedNewline repeats the tag's own content, where a newline was meant.
func (c *call) escapedNewline() string {
	if len(c.args) == 0 {
		return `\n`
	}
	count := js.Integer(math.Max(c.number(0), 1))
	if math.IsInf(c.number(0), 1) {
		return c.keep()
	}
	c.meter.Reserve(count * len(c.content))
	return strings.Repeat(c.content, count)
}

func capitalize(text string) string {
	first, size := js.DecodeRune(text)
	if first > 0xFFFF { // its first unit is half of a pair, which has no case
		return text
	}
	return js.ToUpper(text[:size]) + text[size:]
}

func reverse(text string) string {
	reversed := make([]byte, len(text))
	for text != "" {
		_, size := js.DecodeRune(text)
		copy(reversed[len(text)-size:], text[:size])
		text = text[size:]
	}
	return string(reversed)
}

// cutBack ends the top buffer at the last of the marks, keeping that many bytes
// of it, or empties the buffer if it has none.
func (c *call) cutBack(marks string, keep int) string {
	text := js.TrimEnd(c.take())
	if i := strings.LastIndexAny(text, marks); i >= 0 {
		c.out.add(js.TrimEnd(text[:i+keep]))
	}
	return ""
}
