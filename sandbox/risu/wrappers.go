package risu

import (
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

// The app writes these in Lua, so they find json and their raw forms among the
// globals, where a script may have replaced them.
func wrapperActions() map[string]action {
	decoded := func(c call) any { return decode(c.t, c.inner(c.t.Arg(1), c.raw(1))) }
	image := func(c call) any { return c.await(c.inner(c.t.Arg(1))) }
	model := func(c call) any {
		return decode(c.t, c.await(c.inner(c.t.Arg(1), encode(c.t, c.raw(1)), lua.Bool(lua.Truthy(c.raw(2))))))
	}
	setState := func(c call) lua.Value { return c.inner(c.t.Arg(1), c.stateName(), encode(c.t, c.raw(2))) }
	return map[string]action{
		"getChat": decoded, "getFullChat": decoded, "getRecentChats": decoded, "getLoreBooks": decoded,
		"getCharacterImage": image, "getPersonaImage": image,
		"LLM": model, "axLLM": model,
		"loadLoreBooks":   func(c call) any { return decode(c.t, c.await(c.inner(c.t.Arg(1)))) },
		"getState":        func(c call) any { return decode(c.t, c.inner(c.t.Arg(1), c.stateName())) },
		"setState":        func(c call) any { setState(c); return none },
		"setStateChanged": func(c call) any { return noneIfNil(setState(c)) },
		"setFullChat":     func(c call) any { c.inner(c.t.Arg(1), encode(c.t, c.raw(1))); return none },
		"log":             func(c call) any { c.inner(encode(c.t, c.raw(1))); return none },
		"listenEdit":      listenEdit,
		"async":           async,
	}
}

func noneIfNil(v lua.Value) any {
	if lua.IsNil(v) {
		return none
	}
	return v
}

// inner calls the function that this one wraps.
func (c call) inner(args ...lua.Value) lua.Value {
	c.wrapper = c.f
	return c.t.Call1(c.vm.Globals.GetString(c.f.Wraps), args...)
}

func (c call) await(promise lua.Value) lua.Value {
	return first(c.t.CallYieldable(c.t.Index(promise, lua.String("await")), promise))
}

func (c call) stateName() lua.Value {
	name, ok := c.t.AsString(c.raw(1))
	if !ok {
		if _, known := c.keys[c.t.Arg(1).String()]; !known {
			c.t.Warn("missing-id", c.f.Name+" takes the id first: "+c.f.Signature())
		}
		c.t.Errorf("attempt to concatenate a %s value (local 'name')", lua.TypeName(c.raw(1)))
	}
	return lua.String("__" + name)
}

func jsonFunction(t *lua.Thread, name lua.Value) lua.Value {
	return t.Index(t.VM().Globals.GetString("json"), name)
}

func encode(t *lua.Thread, v lua.Value) lua.Value {
	return t.Call1(jsonFunction(t, lua.String("encode")), v)
}

func decode(t *lua.Thread, text lua.Value) lua.Value {
	return t.Call1(jsonFunction(t, lua.String("decode")), text)
}

// parseJSON is the host's JSON.parse.
func parseJSON(t *lua.Thread, text string) js.Value {
	v, ok := js.ParseJSON(text, t.Meter().Poll)
	if !ok {
		bridge.Throw(t, "SyntaxError", "the text is not valid JSON")
	}
	return v
}

func listenEdit(c call) any {
	name, _ := c.raw(1).(lua.String)
	if !hostapi.EventNamed(string(name)).IsEdit() || name == "" {
		c.t.Warn("unknown-event", "listenEdit takes editInput, editOutput, editDisplay or editRequest")
		c.t.Errorf("attempt to call a nil value (global 'throw')")
	}
	if !lua.IsNil(c.raw(2)) {
		c.listeners[string(name)] = append(c.listeners[string(name)], c.raw(2))
	}
	return none
}

func async(c call) any {
	body, loop := c.raw(1), &c.loop
	return lua.NewFunction(func(t *lua.Thread) int {
		return t.Return(bridge.ToLua(t, loop.Async(t, body, t.ArgsFrom(1)...)))
	})
}
