package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Phase is a point on a message's way at which rules run.
type Phase string

// The phases.
const (
	PhaseInput   Phase = "input"
	PhaseOutput  Phase = "output"
	PhasePrompt  Phase = "prompt"
	PhaseDisplay Phase = "display"
)

// RegexRequest runs rule sets on texts. Each text is a step, and its
// [TextResult] comes as [Progress]. With no text the rules are only compiled.
//
// A rule's number, as in [Place.Item], counts from 1 through the sets' rows.
type RegexRequest struct {
	// Sets are in the order in which they run. RisuAI sets that stand side by
	// side make one list, as they do in the app.
	Sets  []*RuleSet `json:"sets"`
	Texts []Text     `json:"texts,omitempty"`
	// Scene applies what an app does in a real chat and not on its own bench.
	Scene bool `json:"scene,omitzero"`
	// Trace asks for [RegexResult.Trace].
	Trace bool `json:"trace,omitzero"`
	// Stream runs pieces of the text in its place.
	Stream *StreamRequest `json:"stream,omitzero"`
}

// Text is one message and the passes that it goes through.
type Text struct {
	Text string `json:"text,omitzero"`
	// Stored takes the text from the chat, at Index, so that it is sent once.
	Stored bool    `json:"stored,omitzero"`
	Phases []Phase `json:"phases"`
	Role   string  `json:"role"`
	Index  int     `json:"index"`
	Depth  *int    `json:"depth,omitzero"`
	Edit   bool    `json:"edit,omitzero"`
	// Placement is empty, "slash", "worldinfo" or "reasoning".
	Placement string `json:"placement,omitzero"`
	// Prepared leaves out RisuAI's earlier macro pass over display and prompt
	// text, for a caller that made it before running Lua hooks.
	Prepared bool `json:"prepared,omitzero"`
}

// In returns the text itself, which may be stored in the state's chat.
func (t *Text) In(state *State) string {
	if t.Stored && t.Index >= 0 && t.Index < len(state.Chat) {
		return state.Chat[t.Index].Data
	}
	return t.Text
}

// TextResult is what became of one text. Results come in the request's order.
type TextResult struct {
	Output string `json:"output,omitzero"`
	// Same stands for an output that equals the text. Error implies it.
	Same  bool     `json:"same,omitzero"`
	Error *Failure `json:"error,omitzero"`
	// Rule is the number of the rule that Error stopped, or 0.
	Rule int `json:"rule,omitzero"`
}

// StreamRequest asks whether any piece of a text reaches a ceiling. Each piece
// is a step. The job ends at the first that does, and changes no state.
type StreamRequest struct {
	// Pieces are pairs of byte offsets into the request's one text.
	Pieces [][2]int `json:"pieces"`
}

// RegexResult is what the rules did, over all of the texts.
type RegexResult struct {
	// Rules has each rule once, in run order.
	Rules []RuleResult `json:"rules"`
	Trace []TraceStep  `json:"trace,omitempty"`
	// Stall is the piece, and the rule, at which a stream met [Result.Error].
	Stall *Place `json:"stall,omitzero"`
}

// Status says what became of a rule.
type Status string

// The statuses.
const (
	StatusSkipped Status = "skipped"
	StatusNoMatch Status = "no-match"
	StatusApplied Status = "applied"
	StatusError   Status = "error"
)

// statuses lists them from the least telling to the most.
func statuses() []Status { return []Status{StatusSkipped, StatusNoMatch, StatusApplied, StatusError} }

// The reasons for a skip that both sides know. The dialects have more.
const (
	ReasonPhase      = "phase"
	ReasonNoText     = "no-text"     // the rule was only compiled
	ReasonNotReached = "not-reached" // a ceiling ended the pass first
)

// Outcome is what a rule did in one turn, or in several.
type Outcome struct {
	Status  Status `json:"status"`
	Matches int    `json:"matches"`
	// Reason goes with [StatusSkipped], and Error with [StatusError].
	Reason string `json:"reason"`
	Error  string `json:"error"`
	// Pattern and Flags are those in force, after the app's own reading and any
	// macros. Pattern is cut at [MaxExcerpt] bytes.
	Pattern string `json:"pattern,omitzero"`
	Flags   string `json:"flags,omitzero"`
	// Caret is where in Pattern a syntax error lies, in UTF-16 units from 0.
	Caret *int  `json:"caret,omitzero"`
	Nanos int64 `json:"nanos,omitzero"`
}

// MaxExcerpt bounds each pattern that a result quotes.
const MaxExcerpt = 2048

// Add sums up two outcomes. The more telling status wins, with its details.
func (o *Outcome) Add(next *Outcome) {
	matches, nanos := o.Matches+next.Matches, o.Nanos+next.Nanos
	if (next.Status != o.Status || next.Reason != o.Reason) && next.weight() > o.weight() {
		*o = *next
	}
	o.Matches, o.Nanos = matches, nanos
}

func (o *Outcome) weight() int {
	if o.Status == StatusSkipped {
		return cmp.Or(slices.Index([]string{ReasonNoText, ReasonPhase, ReasonNotReached}, o.Reason)+1, 4)
	}
	return 5 * max(0, slices.Index(statuses(), o.Status))
}

// RuleResult is what one rule did.
type RuleResult struct {
	// Set and Row place the rule in the request, from 0.
	Set int `json:"set"`
	Row int `json:"row"`
	Outcome
	// Hits counts the texts in which the rule matched.
	Hits int `json:"hits"`
}

// TraceStep is one turn of one rule, or a change that macros made outside any
// rule. The steps are in run order. A rule has none in a phase that is not its own.
type TraceStep struct {
	// Rule is an index into the result's rules, or -1 for macros.
	Rule  int   `json:"rule"`
	Phase Phase `json:"phase"`
	Outcome
	// Found holds the first [MaxFound] matches.
	Found []Match `json:"found,omitempty"`
	// Further says that only the first match counted, and there were more.
	Further bool `json:"further,omitzero"`
	Changed bool `json:"changed,omitzero"`
	// Before is the text that the step got, if it matched or changed it, and
	// After the text that it left, if changed.
	Before string `json:"before,omitzero"`
	After  string `json:"after,omitzero"`
	// Clipped says that the trace had no room left for the texts and matches.
	Clipped bool `json:"clipped,omitzero"`
}

// The bounds of a trace.
const (
	MaxFound = 100     // matches in a step
	MaxTrace = 8 * MiB // texts and matches in all steps
)

// Match is where a rule matched, and what its groups caught.
type Match struct {
	Span
	Groups []Group `json:"groups,omitempty"`
}

// Group is a capture group, in the order of their numbers.
type Group struct {
	Name string `json:"name,omitzero"`
	Span
}

// Span is a part of [TraceStep.Before], in UTF-16 units as JavaScript counts.
// Both ends are -1 for a group that took no part in the match.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// Text is that part, cut short with "…" if it is long.
	Text string `json:"text"`
}

func (r *RegexRequest) steps() int {
	if r.Stream != nil {
		return len(r.Stream.Pieces)
	}
	return len(r.Texts)
}

// Results is the number of [TextResult]s that the request calls for.
func (r *RegexRequest) Results() int {
	if r.Stream != nil {
		return 0
	}
	return len(r.Texts)
}

// Rules is the number of rules in the request.
func (r *RegexRequest) Rules() int {
	rules := 0
	for _, set := range r.Sets {
		rules += set.Len()
	}
	return rules
}

func (r *RegexRequest) validate() error {
	for _, set := range r.Sets {
		if err := set.validate(); err != nil {
			return err
		}
	}
	if rules := r.Rules(); rules > MaxRules {
		return Failf(KindLimit, "%d rules are past the limit of %d in a pass", rules, MaxRules)
	}
	for i := range r.Texts {
		if err := r.Texts[i].validate(); err != nil {
			return err
		}
	}
	return r.Stream.validate(r.Texts)
}

func (s *StreamRequest) validate(texts []Text) error {
	if s == nil {
		return nil
	}
	if len(texts) != 1 {
		return errors.New("a stream needs exactly one text")
	}
	for _, piece := range s.Pieces {
		if piece[0] < 0 || piece[0] > piece[1] || piece[1] > len(texts[0].Text) {
			return errors.New("a piece of the stream lies outside the text")
		}
	}
	return nil
}

// TextFailure is the failure of a text that is past [MaxText].
func TextFailure() *Failure { return TooLarge("the text", MaxText) }

func (t *Text) validate() error {
	if len(t.Text) > MaxText {
		return TextFailure()
	}
	for _, phase := range t.Phases {
		if err := oneOf("phase", phase, PhaseInput, PhaseOutput, PhasePrompt, PhaseDisplay); err != nil {
			return err
		}
	}
	return errors.Join(
		oneOf("role", t.Role, RoleChar, RoleUser),
		oneOf("placement", t.Placement, "", "slash", "worldinfo", "reasoning"))
}

func (r *RegexResult) answers(req *RegexRequest) error {
	if len(r.Rules) != req.Rules() {
		return errors.New("the result does not list each rule once")
	}
	for _, rule := range r.Rules {
		if rule.Set < 0 || rule.Set >= len(req.Sets) || rule.Row < 0 || rule.Row >= req.Sets[rule.Set].Len() {
			return errors.New("the result names a rule that was not sent")
		}
		if err := oneOf("status", rule.Status, statuses()...); err != nil {
			return err
		}
	}
	for _, step := range r.Trace {
		if step.Rule < -1 || step.Rule >= len(r.Rules) {
			return errors.New("the trace names a rule that was not sent")
		}
		if err := oneOf("status", step.Status, statuses()...); err != nil {
			return err
		}
	}
	if r.Stall != nil && (r.Stall.Step < 0 || r.Stall.Step >= req.steps()) {
		return errors.New("the result names a piece that was not sent")
	}
	return nil
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %.40q", what, value)
}
