package cbs

import (
	"math"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// undefined is how JavaScript prints a missing argument.
const undefined = "undefined"

// macro returns the text for a tag, or calls [call.keep].
type macro func(c *call) string

// table maps a macro's names, normalised and separated by spaces, to the macro.
type table map[string]macro

// Macros start sub-passes, which look macros up, so a [sync.OnceValue] would be
// an initialization cycle.
var (
	byName  map[string]macro
	indexed sync.Once
)

// macros returns every macro by its normalised name.
func macros() map[string]macro {
	indexed.Do(index)
	return byName
}

func index() {
	byName = map[string]macro{}
	for _, t := range []table{
		chatMacros(), variableMacros(), testMacros(), textMacros(), codeMacros(), numberMacros(),
		arrayMacros(), dictMacros(), timeMacros(), chanceMacros(), markupMacros(), settingMacros(),
	} {
		for names, m := range t {
			for name := range strings.FieldsSeq(names) {
				byName[name] = m
			}
		}
	}
}

// call is one use of a macro.
type call struct {
	*pass
	// content is all that stood between the braces.
	content string
	name    string
	args    []string
	kept    bool
}

// evaluate returns the value of a tag, unless the tag is to be kept.
func (p *pass) evaluate(content string) (result string, ok bool) {
	if expression, found := strings.CutPrefix(content, "? "); found {
		return p.calc(expression)
	}
	c := call{pass: p, content: content, name: macroName(content)}
	m := macros()[c.name]
	if m == nil {
		return "", false
	}
	if _, rest, found := strings.Cut(content, ":"); found {
		separator := ":"
		if rest, found = strings.CutPrefix(rest, ":"); found {
			separator = "::"
		}
		c.args = split(p.meter, rest, separator)
	}
	result = m(&c)
	return result, !c.kept
}

// macroName is the normalised name in a tag's content.
func macroName(content string) string {
	name, _, _ := strings.Cut(content, ":")
	return removeFunc(js.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || js.IsSpace(r) })
}

func removeFunc(text string, unwanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if unwanted(r) {
			return -1
		}
		return r
	}, text)
}

// keep leaves the tag as text, as the app does when a macro throws.
func (c *call) keep() string {
	c.kept = true
	return ""
}

// optional returns an argument, or nil if it is missing.
func (c *call) optional(i int) *string {
	if i >= len(c.args) {
		return nil
	}
	return &c.args[i]
}

// arg returns an argument as the app prints it.
func (c *call) arg(i int) string { return orUndefined(c.optional(i)) }

// argOr returns an argument, or fallback if it is missing.
func (c *call) argOr(i int, fallback string) string {
	if i >= len(c.args) {
		return fallback
	}
	return c.args[i]
}

// value returns an argument as an item of an array.
func (c *call) value(i int) js.Value {
	if i >= len(c.args) {
		return nil
	}
	return c.args[i]
}

func (c *call) number(i int) float64 {
	if i >= len(c.args) {
		return math.NaN()
	}
	return js.Number(c.args[i])
}

func orUndefined(text *string) string {
	if text == nil {
		return undefined
	}
	return *text
}

// same is JavaScript's === on two texts that may be missing.
func same(a, b *string) bool { return a == b || a != nil && b != nil && *a == *b }

func boolean(holds bool) string {
	if holds {
		return "1"
	}
	return "0"
}

func constant(text string) macro { return func(*call) string { return text } }

// withText is a macro that is kept when its first argument is missing.
func withText(m func(c *call, text string) string) macro {
	return func(c *call) string {
		if len(c.args) == 0 {
			return c.keep()
		}
		c.meter.Reserve(2 * len(c.args[0]))
		return m(c, c.args[0])
	}
}

// onText is a macro that only converts its first argument.
func onText(convert func(string) string) macro {
	return withText(func(_ *call, text string) string { return convert(text) })
}

// withList is a macro whose first argument is a list.
func withList(m func(c *call, items []js.Value) string) macro {
	return withText(func(c *call, text string) string { return m(c, c.list(text)) })
}

// withValues is a macro over two or more arguments, or else over a list.
func withValues(m func(values []js.Value) string) macro {
	return withText(func(c *call, text string) string {
		if len(c.args) > 1 {
			return m(values(c.args))
		}
		return m(c.list(text))
	})
}
