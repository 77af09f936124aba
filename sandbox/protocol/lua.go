package protocol

import (
	"errors"

	"github.com/go-json-experiment/json/jsontext"
)

// Script is untrusted Lua or Luau source.
type Script struct {
	// Ref stands for an earlier script; see [Definitions].
	Ref int `json:"ref,omitzero"`
	// Name is what messages call the script, such as its file.
	Name   string `json:"name,omitzero"`
	Source string `json:"source,omitzero"`
}

func (s *Script) validate() error {
	switch {
	case s == nil:
		return errors.New("the request has no script")
	case len(s.Source) > MaxSource:
		return TooLarge("the script", MaxSource)
	}
	return nil
}

// LuaRequest runs a RisuAI script. As in the app, each event has a VM of its
// own, which lasts until that event runs another script or a [Request.Fresh].
type LuaRequest struct {
	Script *Script `json:"script"`
	// Event is an event's or a global function's name. Empty runs only the chunk.
	Event string `json:"event,omitzero"`
	// Data is the event's text; for editRequest, a JSON array of {role, content}.
	Data  string `json:"data,omitzero"`
	Index int    `json:"index"`
	// Trace asks for [LuaResult.Calls], and Cover for [LuaResult.Coverage].
	Trace bool `json:"trace,omitzero"`
	Cover bool `json:"cover,omitzero"`
}

func (r *LuaRequest) validate() error { return r.Script.validate() }
func (r *LuaRequest) steps() int      { return 1 }

// LuaResult is what a run did, up to its error if it had one.
type LuaResult struct {
	// Value is the handler's result, or what the app goes on with after an edit event.
	Value   jsontext.Value `json:"value,omitzero"`
	Stopped bool           `json:"stopped,omitzero"`
	// LoadFailed says that the error came from top-level code, not from a handler.
	LoadFailed bool `json:"loadFailed,omitzero"`
	// Handlers names the events that the script answers, as [LuaRequest.Event] takes them.
	Handlers []string `json:"handlers,omitempty"`
	// Functions names the script's other global functions, which a trigger can
	// call. It is filled only if no handler or listener ran.
	Functions []string   `json:"functions,omitempty"`
	Alerts    []Alert    `json:"alerts,omitempty"`
	LLM       []LLMCall  `json:"llm,omitempty"`
	Calls     []HostCall `json:"calls,omitempty"`
	// MoreCalls counts the calls that came after the trace was full.
	MoreCalls int `json:"moreCalls,omitzero"`
	// Coverage has an item for each line that can run, with this request's hits.
	Coverage []LineHits `json:"coverage,omitempty"`
}

// Alert is a dialog that the app would show.
type Alert struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// LLMCall is a request that the app would send to a model.
type LLMCall struct {
	Model    string          `json:"model"`
	Messages []PromptMessage `json:"messages"`
}

// PromptMessage is one message of a prompt.
type PromptMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// HostCall is one call of a host function, with its values written for people.
type HostCall struct {
	Name   string   `json:"name"`
	Args   []string `json:"args"`
	Result string   `json:"result,omitzero"`
	Line   int      `json:"line,omitzero"`
}

// LineHits says how often a line ran.
type LineHits struct {
	Line int `json:"line"`
	Hits int `json:"hits"`
}
