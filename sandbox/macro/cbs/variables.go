package cbs

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// unset is what a variable reads as when it has no value.
const unset = "null"

// Var reads a chat variable: its value, else the card's default, else "null".
func (e *Engine) Var(name string) string {
	if value, stored := e.state.Vars[name]; stored {
		return value
	}
	if e.defaults == nil {
		e.defaults = parseDefaults(e.state.Character.DefaultVars)
	}
	return orUnset(e.defaults, name)
}

// Global reads a global variable, or "null".
func (e *Engine) Global(name string) string { return orUnset(e.state.Globals, name) }

func orUnset(vars map[string]string, name string) string {
	if value, stored := vars[name]; stored {
		return value
	}
	return unset
}

func parseDefaults(lines string) map[string]string {
	defaults := map[string]string{}
	for line := range strings.SplitSeq(lines, "\n") {
		name, rest, _ := strings.Cut(line, "=")
		value, _, _ := strings.Cut(rest, "=")
		if name != "" && defaults[name] == "" && value != "" {
			defaults[name] = value
		}
	}
	return defaults
}

func variableMacros() table {
	return table{
		"getvar":             func(c *call) string { return c.Var(c.arg(0)) },
		"getglobalvar":       func(c *call) string { return c.Global(c.arg(0)) },
		"tempvar gettempvar": func(c *call) string { return c.temp[c.arg(0)] },
		"settempvar": func(c *call) string {
			c.temp[c.arg(0)] = c.argOr(1, "")
			return ""
		},
		"return": func(c *call) string {
			c.returned = new(c.argOr(0, unset))
			return ""
		},
		"setvar": setter(func(c *call) { c.store(c.optional(1)) }),
		"addvar": setter(func(c *call) { c.store(new(js.FormatNumber(js.Number(c.Var(c.arg(0))) + c.number(1)))) }),
		"setdefaultvar": setter(func(c *call) {
			if c.Var(c.arg(0)) == "" {
				c.store(c.optional(1))
			}
		}),
	}
}

// setter is a macro that acts only in mode [SetVars].
func setter(act func(c *call)) macro {
	return func(c *call) string {
		switch c.Mode {
		case Regex:
			return c.keep()
		case SetVars:
			act(c)
		}
		return ""
	}
}

// store sets the variable that the first argument names; nil unsets it.
func (c *call) store(value *string) {
	name := js.WellFormed(c.arg(0))
	if value == nil {
		delete(c.state.Vars, name)
	} else {
		c.state.Vars[name] = js.WellFormed(*value)
	}
}
