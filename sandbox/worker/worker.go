// Package worker is the only door to the engines. It reads requests, runs them
// under a meter, and answers. The same code runs in the confined child process
// and, as glue.wasm, in the page's Workers.
package worker

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/vaude-bench/vaude/sandbox/lint"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex"
	"github.com/vaude-bench/vaude/sandbox/risu"
	"github.com/vaude-bench/vaude/sandbox/world"
)

// Worker is one end of a conversation.
type Worker struct {
	send  func(message []byte)
	held  *held
	lua   risu.Engine
	regex regex.Engine
}

// held is what outlives a request, until a fresh one.
type held struct {
	state       *protocol.State
	definitions protocol.Definitions
}

func nothingHeld() *held { return &held{state: protocol.NewState()} }

func (w *Worker) forget() {
	w.held = nothingHeld()
	w.lua.Reset()
}

// New greets the trusted side through send, and returns a worker that answers
// the same way. Calls of send never overlap.
func New(send func(message []byte), confinement []protocol.Layer) *Worker {
	// Collect late while there is room, and early near the resident ceiling.
	debug.SetGCPercent(400)
	debug.SetMemoryLimit(protocol.MaxMemory * 3 / 2)
	w := &Worker{send: send, held: nothingHeld()}
	w.post(&protocol.Message{Type: protocol.TypeHello, Hello: &protocol.Hello{Confinement: confinement}})
	return w
}

// Handle acts on one message, and returns when it has been answered.
func (w *Worker) Handle(message []byte) {
	m, err := protocol.Decode(message)
	switch {
	case err != nil:
		w.Refuse(0, err)
	case m.Request == nil:
		w.Refuse(m.ID, fmt.Errorf("a worker takes no %s message", m.Type))
	default:
		if err := w.answer(m.ID, m.Request); err != nil {
			w.forget()
			w.Refuse(m.ID, err)
		}
	}
}

// Refuse answers a message that will not be acted on.
func (w *Worker) Refuse(id int, reason error) {
	w.post(&protocol.Message{Type: protocol.TypeRefusal, ID: id, Refusal: &protocol.Refusal{Reason: reason.Error()}})
}

// post sends a message that is within the budgets by construction.
func (w *Worker) post(m *protocol.Message) {
	data, err := protocol.Encode(m)
	if err != nil {
		panic(err)
	}
	w.send(data)
}

func (w *Worker) answer(id int, req *protocol.Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug in vaude: %v\n%s", cause, debug.Stack())
		}
	}()
	if req.Fresh {
		w.forget()
	}
	if req, err = w.held.definitions.Resolve(req); err != nil {
		return err
	}
	if w.held.state, err = req.State.Apply(w.held.state); err != nil {
		return err
	}
	state := w.held.state.Clone()
	result := w.run(id, req, state)

	data, err := w.encodeResult(id, &result, state)
	if failure, ok := errors.AsType[*protocol.Failure](err); ok {
		state = w.held.state
		data, err = w.encodeResult(id, &protocol.Result{Error: failure}, state)
	}
	if err != nil {
		return err
	}
	w.held.state = state
	w.send(data)
	return nil
}

// encodeResult fails with a [*protocol.Failure] if the job left too much.
func (w *Worker) encodeResult(id int, result *protocol.Result, state *protocol.State) ([]byte, error) {
	if err := state.Validate(); err != nil {
		return nil, err
	}
	result.State = protocol.Diff(w.held.state, state)
	return protocol.Encode(&protocol.Message{Type: protocol.TypeResult, ID: id, Result: result})
}

// run hands the job to its engine, which changes state in place.
func (w *Worker) run(id int, req *protocol.Request, state *protocol.State) (result protocol.Result) {
	var unsent error
	m := meter.Start(req.InForce(), func(p *protocol.Progress) {
		data, err := protocol.Encode(&protocol.Message{Type: protocol.TypeProgress, ID: id, Progress: p})
		if err != nil {
			unsent = err
		}
		if unsent == nil {
			w.send(data)
		}
	})
	defer func() {
		m.Close()
		if unsent != nil {
			result = protocol.Result{Error: protocol.WireFailure()}
		}
	}()
	stopped := m.Catch(func() {
		switch {
		case req.Lua != nil:
			result = w.lua.Run(m, req.Lua, state)
		case req.Regex != nil:
			result = w.regex.Run(m, req.Regex, state)
		case req.Expand != nil:
			result = expand(m, req.Expand, state)
		case req.World != nil:
			result = world.Run(m, req.World, state)
		case req.Check != nil:
			result = lint.Run(m, req.Check, state)
		}
	})
	if stopped != nil {
		result = protocol.Result{Error: stopped}
	}
	return result
}
