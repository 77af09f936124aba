package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// Result is what came of a scene.
type Result struct {
	// OK is false if there is an Error, which is the first of any step or of the redraw.
	OK    bool         `json:"ok"`
	Steps []StepResult `json:"steps"`
	// State is the chat after the last step.
	State  *protocol.State `json:"state"`
	Screen *Screen         `json:"screen,omitzero"`
	// Warnings are those of the files.
	Warnings []protocol.Warning `json:"warnings"`
	Error    *Fault             `json:"error,omitzero"`
	// Usage is what the steps ran.
	Usage Usage `json:"-"`
}

// Lost returns an error that wraps [session.ErrWorker] if the worker itself
// failed, so that the result says nothing about the scripts and rules.
func (r *Result) Lost() error {
	var faults []*Fault
	for _, step := range r.Steps {
		faults = append(faults, step.Errors...)
	}
	if r.Screen != nil {
		faults = append(faults, r.Screen.Errors...)
	}
	if i := slices.IndexFunc(faults, func(f *Fault) bool { return f.Kind == KindWorker }); i >= 0 {
		return fmt.Errorf("%w%s", session.ErrWorker, strings.TrimPrefix(faults[i].Message, session.ErrWorker.Error()))
	}
	return nil
}

// StepResult is what came of one step. Its JSON keys are also those that a test expects.
type StepResult struct {
	Action string `json:"action" doc:"What the step did."`
	OK     bool   `json:"ok" doc:"Whether the step had no error."`
	Sent   bool   `json:"sent" doc:"Whether a prompt went to the model."`
	// Turn is set if the step asked for a reply.
	Turn bool `json:"-"`
	// Stopped is set if onStart ended the turn, which is no fault.
	Stopped bool                     `json:"stopped" doc:"Whether onStart ended the turn."`
	Prompt  []protocol.PromptMessage `json:"prompt" doc:"What the model was sent."`
	Stored  string                   `json:"stored" doc:"The newest message as it is stored."`
	Display string                   `json:"display" doc:"The newest message as it is shown, before Markdown."`
	State   *protocol.State          `json:"state" doc:"The chat after the step."`
	Changes []diff.Change            `json:"changes" doc:"How the step changed the state."`
	Outcome
}

// Outcome is what scripts and rules produced on the way.
type Outcome struct {
	Log      []string           `json:"log" doc:"One text for each log or print call."`
	Alerts   []protocol.Alert   `json:"alerts" doc:"The dialogs that scripts opened."`
	LLM      []protocol.LLMCall `json:"llm" doc:"The model calls that scripts made."`
	Warnings []protocol.Warning `json:"warnings" doc:"What ran without effect. A scene gives each warning once."`
	// Error is the first of Errors, or a later one that ended the step.
	Error  *Fault   `json:"error,omitzero" doc:"The error that ended the step, or else its first."`
	Errors []*Fault `json:"errors,omitempty" doc:"Every error of the step."`
}

// The kinds that a [Fault] has besides those of any job.
const (
	KindRule   protocol.Kind = "rule"   // a rule does not compile, or the app would throw
	KindStep   protocol.Kind = "step"   // nobody could take the step in this chat
	KindWorker protocol.Kind = "worker" // the worker died or could not start
)

// Fault is a failure, and where in a turn it came.
type Fault struct {
	// LuaFault has a File only if a script failed.
	bench.LuaFault
	// During is the event or the pass, such as "start" or "prompt rules".
	During string `json:"during"`
}

func faultOf(failure *protocol.Failure, during string) *Fault {
	return &Fault{LuaFault: bench.LuaFault{Failure: *failure}, During: during}
}

// String writes the fault on one line, starting with its place if it has one.
func (f *Fault) String() string {
	place := ""
	switch {
	case f.Line > 0:
		place = fmt.Sprintf("%s:%d: ", f.File, f.Line)
	case f.File != "":
		place = f.File + ": "
	}
	return fmt.Sprintf("%s%s (%s)", place, f.Message, f.During)
}

// Screen is the whole chat as the reader sees it, and what it cost to draw.
type Screen struct {
	// Messages start with the greeting, if there is one.
	Messages   []Shown `json:"messages"`
	Background string  `json:"background"`
	Usage
	Outcome
}

// Shown is a message on the screen.
type Shown struct {
	// Index is the message's place in the chat, or -1 for the greeting.
	Index   int    `json:"index"`
	Role    string `json:"role"`
	Display string `json:"display"`
}
