package protocol

import (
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
type RegexRequest struct {
	// Sets are in the order in which they run.
	Sets  []*RuleSet `json:"sets"`
	Texts []Text     `json:"texts,omitempty"`
	// Scene applies what an app does in a real chat and not on its own bench.
	Scene bool `json:"scene,omitzero"`
	// Trace asks what each rule matched and changed.
	Trace bool `json:"trace,omitzero"`
}

// Text is one message and the passes that it goes through.
type Text struct {
	Text   string  `json:"text"`
	Phases []Phase `json:"phases"`
	Role   string  `json:"role"`
	Index  int     `json:"index"`
	Depth  *int    `json:"depth,omitzero"`
	Edit   bool    `json:"edit,omitzero"`
	// Placement is empty, "slash", "worldinfo" or "reasoning".
	Placement string `json:"placement,omitzero"`
}

// TextResult is what became of one text. Results come in the request's order.
type TextResult struct {
	// Output is the text as it was given, if Error is set.
	Output string   `json:"output"`
	Error  *Failure `json:"error,omitzero"`
}

// RegexResult lists each rule once, in run order, over all of the texts.
type RegexResult struct {
	Rules []RuleResult `json:"rules"`
}

// RuleResult is what one rule did.
type RuleResult struct {
	// Set and Row place the rule in the request, from 0.
	Set  int    `json:"set"`
	Row  int    `json:"row"`
	Name string `json:"name"`
	// Status is "applied", "no-match", "skipped" or "error".
	Status  string `json:"status"`
	Matches int    `json:"matches"`
	Reason  string `json:"reason"`
	Error   string `json:"error"`
	Micros  int64  `json:"micros"`
}

func (r *RegexRequest) steps() int { return len(r.Texts) }

func (r *RegexRequest) validate() error {
	rules := 0
	for _, set := range r.Sets {
		if err := set.validate(); err != nil {
			return err
		}
		rules += set.Len()
	}
	if rules > MaxRules {
		return Failf(KindLimit, "%d rules are past the limit of %d in a pass", rules, MaxRules)
	}
	for i := range r.Texts {
		if err := r.Texts[i].validate(); err != nil {
			return err
		}
	}
	return nil
}

func (t *Text) validate() error {
	if len(t.Text) > MaxText {
		return TooLarge("the text", MaxText)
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
	for _, rule := range r.Rules {
		if rule.Set < 0 || rule.Set >= len(req.Sets) || rule.Row < 0 || rule.Row >= req.Sets[rule.Set].Len() {
			return errors.New("the result names a rule that was not sent")
		}
		if err := oneOf("status", rule.Status, "applied", "no-match", "skipped", "error"); err != nil {
			return err
		}
	}
	return nil
}

func oneOf[T ~string](what string, value T, known ...T) error {
	if slices.Contains(known, value) {
		return nil
	}
	return fmt.Errorf("unknown %s %.40q", what, value)
}
