package bench

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// RegexOptions says what the regex bench runs. With neither Text nor Chat the
// rules are only compiled.
type RegexOptions struct {
	// Sets may be in any order; see [OrderSets].
	Sets []*protocol.RuleSet
	// State is the chat to run in, or nil for an empty one. It is not changed.
	State  *protocol.State
	Limits protocol.Limits

	// Text is one text to run on, with a trace.
	Text *string
	// Chat runs on each message of the state, with its own role, index and depth.
	Chat bool
	// Hidden lists, in order, the messages that have no depth and add to none.
	Hidden []int
	// Stream also runs on growing prefixes of Text.
	Stream bool

	// Phase is the one pass to make. Empty means the way to the screen: output
	// or input by role, then display.
	Phase protocol.Phase
	// Role is Text's role. Empty means the character.
	Role string
	// Index and Depth place Text in the chat. Nil means nowhere.
	Index, Depth *int
	Edit         bool
	// Placement is empty, "slash", "worldinfo" or "reasoning".
	Placement string

	// OnProgress, if set, hears how far a chat or a stream has got.
	OnProgress func(done, total int)
}

// RegexResult is the regex bench's answer.
type RegexResult struct {
	// OK is false if a rule has an error, or a ceiling was reached.
	OK bool `json:"ok"`
	// Output is what became of the text, and Outputs of each message of a chat.
	// One that a ceiling stopped is as it was given.
	Output  *string  `json:"output,omitzero"`
	Outputs []string `json:"outputs,omitzero"`
	// Failures lists the messages of a chat that a ceiling stopped.
	Failures []MessageFailure `json:"failures,omitzero"`
	// Rules has each rule once, in run order.
	Rules  []RuleReport  `json:"rules"`
	Trace  []RegexStep   `json:"trace,omitempty"`
	Stream *StreamReport `json:"stream,omitzero"`

	State    *protocol.State    `json:"state"`
	Changes  []diff.Change      `json:"changes,omitempty"`
	Warnings []protocol.Warning `json:"warnings"`
	// Error is the first ceiling that was reached. Its message names the rule.
	Error *protocol.Failure `json:"error,omitzero"`
}

// MessageFailure is a message of a chat at which a ceiling was reached.
type MessageFailure struct {
	Index int               `json:"index"`
	Error *protocol.Failure `json:"error"`
}

// RegexStep is a step of the trace, with what it did to the text.
type RegexStep struct {
	protocol.TraceStep
	Diff []diff.Line `json:"diff,omitempty"`
}

// Regex runs rules as their apps do. A fault of the rules is in the result. An
// error means wrong options, or a worker that failed.
func Regex(ctx context.Context, workers Workers, opts RegexOptions) (*RegexResult, error) {
	job, err := opts.job()
	if err != nil {
		return nil, err
	}
	reply, err := RunRules(ctx, workers, job)
	if err != nil {
		return nil, err
	}
	result := &RegexResult{
		Rules: reply.Rules, State: reply.State, Changes: diff.State(job.State, reply.State),
		Warnings: reply.Warnings, Error: reply.Error,
	}
	for _, step := range reply.Trace {
		result.Trace = append(result.Trace, regexStep(step))
	}
	switch {
	case opts.Chat:
		result.addChat(reply.Texts)
	case opts.Text != nil:
		result.Output, result.Error = &reply.Texts[0].Output, cmp.Or(result.Error, reply.Texts[0].Error)
	}
	if opts.Stream && result.Error == nil {
		if err := result.stream(ctx, workers, job, opts.OnProgress); err != nil {
			return nil, err
		}
	}
	broken := func(rule RuleReport) bool { return rule.Status == protocol.StatusError }
	result.OK = result.Error == nil && !slices.ContainsFunc(result.Rules, broken)
	return result, nil
}

func regexStep(step protocol.TraceStep) RegexStep {
	if !step.Changed {
		return RegexStep{TraceStep: step}
	}
	return RegexStep{TraceStep: step, Diff: diff.Text(step.Before, step.After)}
}

func (r *RegexResult) addChat(texts []protocol.TextResult) {
	r.Outputs, r.Failures = make([]string, len(texts)), []MessageFailure{}
	for i, text := range texts {
		r.Outputs[i] = text.Output
		if text.Error != nil {
			r.Failures = append(r.Failures, MessageFailure{Index: i, Error: text.Error})
			r.Error = cmp.Or(r.Error, text.Error)
		}
	}
}

func (o *RegexOptions) job() (RulesJob, error) {
	job := RulesJob{Limits: o.Limits, State: cmp.Or(o.State, protocol.NewState())}
	job.Sets = OrderSets(o.Sets)
	switch {
	case o.Chat && o.Text != nil:
		return job, errors.New("give a text or a chat, not both")
	case o.Stream && o.Text == nil:
		return job, errors.New("a stream needs one text to replay")
	case o.Chat:
		job.Texts = o.chatTexts(job.State.Chat)
		if o.OnProgress != nil {
			job.OnProgress = func(done int) { o.OnProgress(done, len(job.Texts)) }
		}
	case o.Text != nil:
		text := o.text(cmp.Or(o.Role, protocol.RoleChar), *cmp.Or(o.Index, new(-1)), o.Depth)
		text.Text = *o.Text
		job.Texts, job.Trace = []protocol.Text{text}, true
	}
	return job, nil
}

func (o *RegexOptions) chatTexts(chat []protocol.ChatMessage) []protocol.Text {
	texts := make([]protocol.Text, len(chat))
	shown := 0
	for i, message := range slices.Backward(chat) {
		role := protocol.RoleChar
		if message.Role == protocol.RoleUser {
			role = protocol.RoleUser
		}
		texts[i] = o.text(role, i, nil)
		texts[i].Stored = true
		if _, hidden := slices.BinarySearch(o.Hidden, i); !hidden {
			texts[i].Depth = new(shown)
			shown++
		}
	}
	return texts
}

func (o *RegexOptions) text(role string, index int, depth *int) protocol.Text {
	text := protocol.Text{Role: role, Index: index, Depth: depth, Edit: o.Edit, Placement: o.Placement}
	switch {
	case o.Phase != "":
		text.Phases = []protocol.Phase{o.Phase}
	case role == protocol.RoleUser:
		text.Phases = []protocol.Phase{protocol.PhaseInput, protocol.PhaseDisplay}
	default:
		text.Phases = []protocol.Phase{protocol.PhaseOutput, protocol.PhaseDisplay}
	}
	return text
}
