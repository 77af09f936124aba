package risu

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

func variableActions() map[string]action {
	return map[string]action{
		"getChatVar":   func(c call) any { return bridge.Send(c.macros.Var(c.text(1))) },
		"getGlobalVar": func(c call) any { return c.macros.Global(c.text(1)) },
		"setChatVar":   func(c call) any { c.setVariable(); return none },
		"setChatVarChanged": func(c call) any {
			if c.setVariable() {
				return true
			}
			return none
		},
		"cbs": func(c call) any { return c.expand(c.textOrEmpty(c.arg(1))) },
		"hash": func(c call) any {
			sum := sha256.Sum256([]byte(c.text(1)))
			return hex.EncodeToString(sum[:])
		},
		"logMain": func(c call) any {
			v := parseJSON(c.t, c.text(1))
			line, isText := v.(string)
			if !isText {
				line = js.Stringify(sortKeys(v))
			}
			c.meter.Log(js.WellFormed(line))
			return none
		},
	}
}

// setVariable reports whether the stored value changed.
func (c call) setVariable() bool {
	name, vars := c.text(1), c.state.Vars
	old, had := vars[name]
	unset := lua.IsNil(c.raw(2))
	if _, ok := c.raw(2).(*lua.Userdata); ok {
		unset = c.arg(2) == nil
	}
	if unset {
		delete(vars, name)
		return had
	}
	text := c.text(2)
	if _, ok := c.raw(2).(*lua.Table); ok && text == "[object Object]" {
		c.t.Warn("table-as-text", `a table reads back from a variable as "[object Object]"; use setState`)
	}
	vars[name] = text
	return !had || old != text
}

func (c call) expand(text string) string {
	expanded, err := c.macros.Expand(text, cbs.Options{Index: -1})
	if err != nil {
		bridge.Throw(c.t, "Error", err.Error())
	}
	return js.WellFormed(expanded)
}

// sortKeys orders the keys in a value, in place where it can.
func sortKeys(v js.Value) js.Value {
	switch v := v.(type) {
	case []js.Value:
		for i := range v {
			v[i] = sortKeys(v[i])
		}
	case *js.Object:
		sorted := new(js.Object)
		for _, key := range slices.Sorted(slices.Values(v.Keys())) {
			sorted.Set(key, sortKeys(v.Get(key)))
		}
		return sorted
	}
	return v
}
