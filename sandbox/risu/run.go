package risu

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

// run is one event in progress.
type run struct {
	request *protocol.LuaRequest
	event   hostapi.Event
	meter   *meter.Meter
	state   *protocol.State
	macros  *cbs.Engine
	built   bool // this run made the VM

	result   protocol.LuaResult
	warnings []protocol.Warning

	key      string            // empty while top-level code runs
	wrapper  *hostapi.Function // the one whose raw form is being called
	dialogs  protocol.LogBudget
	requests int
	counted  time.Duration // when the count of requests began
}

// play loads the script if the VM is new, and then calls the event's code.
func (h *machine) play(compileFailure *protocol.Failure) (failure *protocol.Failure) {
	h.loop.Reset()
	if h.event.IsEdit() && h.request.Event != "" {
		h.result.Value = h.editedJSON()
	}
	if failure = compileFailure; failure == nil && h.built {
		h.warnOfMissingLibraries()
		failure = h.vm.Run(h.meter, h.load)
	}
	if h.result.LoadFailed = failure != nil; failure == nil && h.request.Event != "" {
		failure = h.vm.Run(h.meter, h.dispatch)
	}
	h.listHandlers()
	for _, p := range h.loop.Ignored() {
		if failure == nil && p.Outcome().Rejected {
			failure = h.vm.Run(h.meter, func(t *lua.Thread) { t.Rethrow(p.Outcome().Blame(t)) })
		} else if p.Origin != "" {
			h.warnings = append(h.warnings, protocol.Warning{
				ID: "not-awaited", Line: p.Line, Message: p.Origin + " returns a promise, and nothing read its result; add :await()",
			})
		}
	}
	return failure
}

func (h *machine) warnOfMissingLibraries() {
	for _, name := range []string{"io", "debug", "dofile", "loadfile"} {
		if line := h.chunk.Expects(name); line > 0 {
			h.warnings = append(h.warnings, protocol.Warning{ID: "unavailable", Line: line, Message: name + " exists in the app, but is nil in the bench"})
		}
	}
}

func (h *machine) load(t *lua.Thread) {
	value := h.wait(t, h.loop.TopLevel(t, h.chunk.Function(h.vm.Globals)), nil)
	if h.request.Event == "" {
		h.result.Value = []byte(bridge.JSON(t, value))
	}
}

// wait runs all pending work, and returns a promise's result or raises its
// error. settled, if not nil, is called as soon as there is one.
func (h *machine) wait(t *lua.Thread, p *bridge.Promise, settled func()) bridge.Value {
	done := false
	p.Subscribe(func(*lua.Thread, bridge.Outcome) {
		if done = true; settled != nil {
			settled()
		}
	})
	h.loop.Run(t)
	if !done {
		t.Rethrow(&lua.Error{
			Value: lua.String("this waits for a promise that nothing settles, so the app would wait for ever"),
			Stack: []protocol.Frame{{Function: "await", Line: h.loop.WaitingAt}},
		})
	}
	if o := p.Outcome(); o.Rejected {
		t.Rethrow(o.Blame(t))
	}
	return p.Outcome().Value
}

func (h *machine) dispatch(t *lua.Thread) {
	expire := h.issueKey()
	if h.event.IsEdit() {
		h.edit(t, expire)
		return
	}
	handler := t.Index(h.vm.Globals, lua.String(h.event.Handler))
	if !lua.Truthy(handler) {
		return
	}
	args := []bridge.Value{h.key}
	if h.event.Data {
		args = append(args, h.request.Data)
	}
	outcome := bridge.Call(t, handler, args...)
	p, isPromise := outcome.Value.(*bridge.Promise)
	if !isPromise {
		p = h.loop.Settled(outcome)
	}
	value := h.wait(t, p, expire)
	h.result.Stopped = h.result.Stopped || value == false
	h.result.Value = []byte(bridge.JSON(t, value))
}

// issueKey gives the run its access key, and returns what ends the key.
func (h *machine) issueKey() (expire func()) {
	key, tier := fmt.Sprintf("7f3a9c1e-5b2d-4e8f-a6c4-%012x", len(h.keys)), h.event.Tier
	if tier == hostapi.LowLevel && !h.state.LowLevel {
		tier = hostapi.Normal
	}
	h.key, h.keys[key] = key, tier
	return func() {
		if tier != hostapi.Display {
			h.keys[key] = hostapi.Anyone
		}
	}
}

// editedJSON is the value that an edit event starts with.
func (h *machine) editedJSON() []byte {
	if h.event.Name == hostapi.EditRequest {
		return []byte(cmp.Or(h.request.Data, "[]"))
	}
	return js.AppendQuoted(nil, h.request.Data)
}

// edit passes the value through the listeners.
func (h *machine) edit(t *lua.Thread, expire func()) {
	original := lua.String(h.result.Value)
	listen := lua.NewFunction(func(t *lua.Thread) int {
		value, meta := decode(t, original), lua.NewTable(0, 1)
		if h.event.Name != hostapi.EditRequest {
			meta.SetString("index", lua.Int(h.request.Index))
		}
		for i := 0; i < len(h.listeners[h.event.Name]); i++ { // a listener may add one
			value = first(t.CallYieldable(h.listeners[h.event.Name][i], lua.String(h.key), value, meta))
			if lua.IsNil(value) {
				t.Warn("listener-nil", fmt.Sprintf("%s listener %d returned nil, which loses the edits so far; return the value", h.event.Name, i+1))
			}
		}
		return t.Return(encode(t, value))
	})
	if value := parseJSON(t, bridge.Text(t, h.wait(t, h.loop.Async(t, listen), expire))); value != nil {
		h.result.Value, h.result.Stopped = js.AppendJSON(nil, value), h.result.Stopped || value == false
	}
}

func first(values []lua.Value) lua.Value {
	if len(values) == 0 {
		return lua.Nil
	}
	return values[0]
}

// listHandlers names what the script answers and, if nothing ran, its other functions.
func (h *machine) listHandlers() {
	answers := func(e hostapi.Event) bool {
		return len(h.listeners[e.Name]) > 0 || !e.IsEdit() && lua.Truthy(h.vm.Globals.GetString(e.Handler))
	}
	for _, e := range hostapi.Events() {
		if answers(e) {
			h.result.Handlers = append(h.result.Handlers, e.Name)
		}
	}
	if h.request.Event != "" && answers(h.event) {
		if !slices.Contains(h.result.Handlers, h.event.Name) {
			h.result.Handlers = append(h.result.Handlers, h.event.Name)
		}
		return
	}
	for key, v := range h.vm.Globals.All() {
		name, isText := key.(lua.String)
		if _, ok := v.(*lua.Function); ok && isText && h.chunk != nil && h.chunk.Assigns(string(name)) && hostapi.EventNamed(string(name)).Name == string(name) {
			h.result.Functions = append(h.result.Functions, string(name))
		}
	}
}
