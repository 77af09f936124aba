package risu

import (
	"maps"
	"slices"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

// call is a call of a host function. Its arguments count from 1 after the key.
type call struct {
	*machine
	t *lua.Thread
	f *hostapi.Function
}

// action is what a host function does once its key has been accepted. It
// returns a [bridge.Value], a [lua.Value], or none.
type action func(c call) any

var none any = bridge.Undefined{}

// hostFunctions holds the globals that all VMs share.
var hostFunctions = sync.OnceValue(func() *lua.Table {
	actions := map[string]action{}
	for _, group := range []map[string]action{variableActions(), chatActions(), cardActions(), loreActions(), dialogActions(), modelActions(), wrapperActions()} {
		maps.Copy(actions, group)
	}
	list := hostapi.Functions()
	table := lua.NewTable(0, len(list))
	for i := range list {
		f, act := &list[i], actions[list[i].Name]
		table.SetFunc(f.Name, func(t *lua.Thread) int { return call{machineOf(t), t, f}.perform(act) })
	}
	return table
})

func (c call) perform(act action) int {
	name := c.f.Name
	var traced *protocol.HostCall
	if outer := c.wrapper; outer != nil && outer.Wraps == name {
		name, c.wrapper = outer.Name, nil
	} else if c.request.Trace {
		traced = c.trace()
	}
	result := none
	if c.f.Wraps != "" || c.allowed(name) {
		result = act(c)
	}
	if c.f.Timing == hostapi.Promise || c.f.Timing == hostapi.PromiseIfAllowed && result != none {
		result = c.promise(result, name)
	}
	if result == none {
		return 0
	}
	v, ok := result.(lua.Value)
	if !ok {
		v = bridge.ToLua(c.t, result)
	}
	if traced != nil {
		traced.Result = brief(v)
	}
	return c.t.Return(v)
}

func (c call) promise(result any, name string) *bridge.Promise {
	p, pending := result.(*bridge.Promise)
	if !pending {
		p = c.loop.Resolve(result)
	}
	if p.Origin = name; name == c.f.Name && result != none {
		p.Line = c.t.Line()
		c.loop.Watch(p)
	}
	return p
}

// allowed checks the key, and tells the author why a call does nothing.
func (c call) allowed(name string) bool {
	if c.f.Keyless || c.f.Tier == hostapi.Anyone && c.t.NumArgs() > len(c.f.Params) {
		return true
	}
	key, _ := c.t.Arg(1).(lua.String)
	tier, known := c.keys[string(key)]
	if c.f.Tier == hostapi.Anyone {
		if !known && len(c.f.Params) > 0 {
			c.t.Warn("missing-id", name+" takes the id first: "+hostapi.Lookup(name).Signature())
		}
		return true
	}
	refuse := func(id, why string) { c.t.Warn(id, name+" did nothing: "+why) }
	switch {
	case tier >= c.f.Tier:
		return true
	case c.key == "":
		refuse("top-level", "top-level code has no id; move the call into a handler")
	case !known:
		refuse("missing-id", "its first argument must be the handler's id: "+hostapi.Lookup(name).Signature())
	case tier == hostapi.Anyone:
		refuse("expired-id", "its id ended with the handler that was given it")
	case c.f.Tier == hostapi.LowLevel && !c.event.IsEdit():
		refuse("low-level", "the card has no low-level access (lowLevel in the state)")
	case tier == hostapi.Display:
		refuse("wrong-tier", "an editDisplay listener can only read, and set variables")
	default:
		refuse("wrong-tier", "a listener never has low-level access")
	}
	return false
}

// trace records the call, unless the trace is full.
func (c call) trace() *protocol.HostCall {
	const maxCalls, maxArgs = 1000, 8
	calls := &c.result.Calls
	if len(*calls) == maxCalls {
		c.result.MoreCalls++
		return nil
	}
	record := protocol.HostCall{Name: c.f.Name, Line: c.t.Line()}
	for n := 1; n <= min(c.t.NumArgs(), maxArgs); n++ {
		if c.key != "" && c.t.Arg(n) == lua.Value(lua.String(c.key)) {
			record.Args = append(record.Args, "id")
		} else {
			record.Args = append(record.Args, brief(c.t.Arg(n)))
		}
	}
	*calls = append(slices.Grow(*calls, maxCalls-len(*calls)), record) // so that records stay in place
	return &(*calls)[len(*calls)-1]
}

// brief writes a value for the trace, and runs none of the script's code.
func brief(v lua.Value) string {
	const longest = 80
	if text, ok := v.(lua.String); ok {
		return js.Stringify(js.DecodeUTF8(protocol.Clip(string(text), longest)))
	}
	if _, ok := lua.DataOf[*bridge.Promise](v); ok {
		return "promise"
	}
	switch v.(type) {
	case *lua.Table, *lua.Function, *lua.Userdata, *lua.Coroutine:
		return lua.TypeName(v) // an address would differ from run to run
	}
	return v.String()
}

// place returns where an argument is among the Lua function's.
func (c call) place(n int) int {
	if c.f.Keyless {
		return n
	}
	return n + 1
}

func (c call) raw(n int) lua.Value    { return c.t.Arg(c.place(n)) }
func (c call) arg(n int) bridge.Value { return bridge.Arg(c.t, c.place(n)) }
func (c call) text(n int) string      { return bridge.ArgText(c.t, c.place(n)) }
func (c call) number(n int) float64   { return bridge.Number(c.t, c.arg(n)) }

// textOrEmpty is JavaScript's v ?? "".
func (c call) textOrEmpty(v bridge.Value) string {
	if bridge.Missing(v) {
		return ""
	}
	return bridge.Text(c.t, v)
}
