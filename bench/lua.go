package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// LuaOptions says what the Lua bench runs.
type LuaOptions struct {
	// Scripts run in order, as a card's do. Each starts from the state, and in
	// an edit event from the value, that the one before it left.
	Scripts []*protocol.Script
	// Event is an event's or a global function's name. Empty only loads the scripts.
	Event string
	// Data is the event's text; for editRequest, a JSON array of {role, content}.
	Data string
	// Index is the message's place in the chat. Nil means -1.
	Index *int
	// State is the chat to run in, or nil for an empty one. It is not changed.
	State  *protocol.State
	Limits protocol.Limits
	// Trace asks for [LuaResult.Calls].
	Trace bool
}

// LuaResult is the Lua bench's answer.
type LuaResult struct {
	// OK is false if there is an Error, even one that the app would swallow.
	OK bool `json:"ok"`
	// Value is the first result of the handler or, with no event, of the chunk.
	// After an edit event it is what the app goes on with.
	Value jsontext.Value `json:"value"`
	// Stopped is the stop flag, which cancels the send only in the start event.
	Stopped bool               `json:"stopped"`
	Log     []string           `json:"log"`
	Alerts  []protocol.Alert   `json:"alerts"`
	LLM     []protocol.LLMCall `json:"llm"`
	// Handlers names the events that the scripts answer, and Functions their
	// other global functions; see [protocol.LuaResult].
	Handlers  []string `json:"handlers"`
	Functions []string `json:"functions,omitempty"`
	// Calls lists the host calls in order, and MoreCalls counts those left out.
	Calls     []protocol.HostCall `json:"calls,omitempty"`
	MoreCalls int                 `json:"moreCalls,omitzero"`

	State    *protocol.State    `json:"state"`
	Changes  []diff.Change      `json:"changes,omitempty"`
	Warnings []protocol.Warning `json:"warnings"`
	Error    *LuaFault          `json:"error,omitzero"`
}

// LuaFault is a script's failure, with its place.
type LuaFault struct {
	protocol.Failure
	// File is the script's name, and Source the text of the failure's line.
	File   string `json:"file"`
	Source string `json:"source,omitzero"`
	// Loading is set if the failure came before any handler could run.
	Loading bool `json:"loading,omitzero"`
}

// Lua runs RisuAI scripts in new VMs. A fault of a script is in the result. An
// error means wrong options, or a worker that failed.
func Lua(ctx context.Context, workers Workers, opts LuaOptions) (*LuaResult, error) {
	event := hostapi.EventNamed(opts.Event)
	request := protocol.LuaRequest{Event: opts.Event, Data: opts.Data, Index: *cmp.Or(opts.Index, new(-1)), Trace: opts.Trace}
	if event.Name == hostapi.EditRequest {
		var err error
		if request.Data, err = promptJSON(opts.Data); err != nil {
			return nil, err
		}
	}
	before := cmp.Or(opts.State, protocol.NewState())
	result := &LuaResult{State: before}
	workers.Lua.Reset()
	for _, script := range opts.Scripts {
		request.Script = script
		reply, err := workers.Lua.Do(ctx, session.Job{Request: protocol.Request{Lua: &request, Limits: opts.Limits}, State: result.State})
		if err != nil {
			return nil, err
		}
		result.add(script, reply, len(opts.Scripts) > 1)
		if endsEvent(event, reply) {
			break
		}
		if event.IsEdit() && opts.Event != "" {
			request.Data = editedData(event, result.Value)
		}
	}
	result.OK, result.Changes = result.Error == nil, diff.State(before, result.State)
	result.checkEvent(event, &opts)
	return result, nil
}

// promptJSON checks the data of editRequest.
func promptJSON(data string) (string, error) {
	data = cmp.Or(strings.TrimSpace(strings.TrimPrefix(data, "\uFEFF")), "[]")
	if err := json.Unmarshal([]byte(data), new([]protocol.PromptMessage)); err != nil || data[0] != '[' {
		return "", errors.New(`the data of editRequest must be a JSON array such as [{"role": "user", "content": "Hello"}]`)
	}
	return data, nil
}

// editedData turns a listener's value into the next script's data.
func editedData(event hostapi.Event, value jsontext.Value) string {
	var text string
	if event.Name == hostapi.EditRequest || json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// endsEvent reports whether no later script runs: after a ceiling, or when the
// app gives up at a script that does not load.
func endsEvent(event hostapi.Event, reply *session.Reply) bool {
	if reply.Error == nil {
		return false
	}
	return !reply.Error.Kind.IsOwn() || reply.Lua == nil || reply.Lua.LoadFailed && !event.IsEdit()
}

// add takes in one script's reply.
func (r *LuaResult) add(script *protocol.Script, reply *session.Reply, oneOfMany bool) {
	r.State, r.Log = reply.State, append(r.Log, reply.Log...)
	for _, w := range reply.Warnings {
		if oneOfMany {
			w.Message = script.Name + ": " + w.Message
		}
		r.Warnings = append(r.Warnings, w)
	}
	run := cmp.Or(reply.Lua, new(protocol.LuaResult))
	if reply.Error != nil && r.Error == nil {
		r.Error = FaultIn(script, reply.Error)
		r.Error.Loading = run.LoadFailed
	}
	if len(run.Value) > 0 && run.Value.Kind() != 'n' {
		r.Value = run.Value
	}
	r.Stopped = r.Stopped || run.Stopped
	r.Alerts, r.LLM = append(r.Alerts, run.Alerts...), append(r.LLM, run.LLM...)
	r.Calls, r.MoreCalls = append(r.Calls, run.Calls...), r.MoreCalls+run.MoreCalls
	r.Functions = append(r.Functions, run.Functions...)
	for _, name := range run.Handlers {
		if !slices.Contains(r.Handlers, name) {
			r.Handlers = append(r.Handlers, name)
		}
	}
}

// FaultIn gives a failure its place in a script.
func FaultIn(script *protocol.Script, failure *protocol.Failure) *LuaFault {
	const longest = 200 // a minified script is all one line
	fault := &LuaFault{Failure: *failure, File: script.Name}
	number := 0
	for line := range strings.Lines(script.Source) {
		if number++; number == failure.Line {
			fault.Source = protocol.Clip(strings.TrimRight(line, "\r\n"), longest)
			break
		}
	}
	return fault
}

// checkEvent warns of options that reached no code.
func (r *LuaResult) checkEvent(event hostapi.Event, opts *LuaOptions) {
	if opts.Data != "" && !event.Data {
		r.Warnings = append(r.Warnings, protocol.Warning{ID: "data-unused", Message: "the data was not used: only the button and edit events pass it to a script"})
	}
	if opts.Event != "" && r.Error == nil && !slices.Contains(r.Handlers, event.Name) {
		r.Warnings = append(r.Warnings, NoHandler(event, slices.Concat(r.Functions, r.Handlers)))
	}
}

// NoHandler is the warning for an event that no code answers. It suggests one of the names.
func NoHandler(event hostapi.Event, names []string) protocol.Warning {
	cause := "has no global function " + event.Handler + suggest.Hint(event.Handler, names)
	if event.IsEdit() {
		cause = fmt.Sprintf("does not call listenEdit(%q, …)", event.Name)
	}
	return protocol.Warning{ID: "no-handler", Message: "nothing ran: the script " + cause}
}
