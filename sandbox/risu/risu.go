// Package risu runs a card script as RisuAI does: its events, access keys and
// host functions.
//
// An [Engine] keeps one VM for each event. run.go plays one event, and bind.go
// turns the table in package hostapi into globals that check keys and record
// the trace. The files named host_*.go hold what each function does, and
// wrappers.go those that the app writes in Lua around a raw form.
package risu

import (
	"fmt"
	"slices"
	"time"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/stdlib"
	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
	"github.com/vaude-bench/vaude/sandbox/risu/luajson"
)

// Engine holds the VMs of one conversation. The zero Engine has none.
type Engine struct {
	machines map[string]*machine // by event
	compiled []compiled          // the newest last; they outlast a Reset
}

type compiled struct {
	source lua.Source
	chunk  *lua.Chunk
}

// machine is one event's VM, with what the host keeps beside it.
type machine struct {
	*run   // the present one
	vm     *lua.VM
	source string
	chunk  *lua.Chunk // nil after a syntax error
	loop   bridge.Loop

	listeners map[string][]lua.Value
	keys      map[string]hostapi.Tier // Anyone for one that has expired
}

func machineOf(t *lua.Thread) *machine { return t.VM().Host.(*machine) }

// Reset drops every VM.
func (e *Engine) Reset() {
	for event := range e.machines {
		e.drop(event)
	}
}

func (e *Engine) drop(event string) {
	if old := e.machines[event]; old != nil {
		old.vm.Close()
		delete(e.machines, event)
	}
}

// Run plays one event, and changes state in place.
func (e *Engine) Run(m *meter.Meter, req *protocol.LuaRequest, state *protocol.State) protocol.Result {
	r := &run{request: req, event: hostapi.EventNamed(req.Event), meter: m, state: state, macros: cbs.New(m, state)}
	h := e.machines[r.event.Name]
	var failure *protocol.Failure
	if r.built = h == nil || h.source != req.Script.Source; r.built {
		h = e.build(r)
		h.chunk, failure = e.compile(m, lua.Source{Name: req.Script.Name, Text: req.Script.Source, Cover: req.Cover})
	}
	h.run = r
	failure = h.play(failure)
	if h.chunk != nil {
		r.result.Coverage = h.chunk.TakeCoverage()
	}
	warnings := slices.Concat(r.warnings, h.vm.TakeWarnings(), r.macros.TakeWarnings())
	if h.run = nil; failure != nil && !failure.Kind.IsOwn() {
		e.drop(r.event.Name)
	}
	return protocol.Result{Lua: &r.result, Error: failure, Warnings: warnings}
}

// compile keeps a few chunks, since each event and each test starts from one.
func (e *Engine) compile(m *meter.Meter, source lua.Source) (*lua.Chunk, *protocol.Failure) {
	const maxChunks, maxBytes = 16, protocol.MaxSource
	size := len(source.Text)
	for i, c := range slices.Backward(e.compiled) {
		if c.source == source {
			return c.chunk, nil
		}
		if size += len(c.source.Text); size > maxBytes || len(e.compiled)-i > maxChunks {
			e.compiled = slices.Delete(e.compiled, 0, i+1)
			break
		}
	}
	chunk, failure := lua.Compile(m, source)
	if failure == nil {
		e.compiled = append(e.compiled, compiled{source, chunk})
	}
	return chunk, failure
}

func (e *Engine) build(r *run) *machine {
	e.drop(r.event.Name)
	h := &machine{
		run: r, source: r.request.Script.Source,
		listeners: map[string][]lua.Value{}, keys: map[string]hostapi.Tier{},
	}
	h.open(stdlib.Options{Seed: fmt.Sprint(r.event.Name, len(r.state.Chat), " ", r.state.Seed), Now: h.now})
	if e.machines == nil {
		e.machines = map[string]*machine{}
	}
	e.machines[r.event.Name] = h
	return h
}

func (h *machine) open(options stdlib.Options) {
	h.vm = lua.New(lua.Lua54)
	h.vm.Host = h
	stdlib.Open(h.vm, options)
	h.vm.Register("json", luajson.Library())
	h.loop.Open(h.vm)
	for name, fn := range hostFunctions().All() {
		h.vm.Globals.Set(name, fn)
	}
}

// Globals returns the globals that a script starts with, for their names.
func Globals() *lua.Table {
	h := new(machine)
	h.open(stdlib.Options{Now: time.Now})
	return h.vm.Globals
}

func (h *machine) now() time.Time { return h.state.Clock().Add(h.loop.Elapsed) }
