package protocol

import (
	"errors"
	"fmt"
)

// CheckRequest lints one script, one rule set or some texts. No script runs.
type CheckRequest struct {
	Script *Script `json:"script,omitzero"`
	// Luau limits a script's check to its syntax.
	Luau bool `json:"luau,omitzero"`
	// NoLowLevel says that the script's card lacks low-level access.
	NoLowLevel bool `json:"noLowLevel,omitzero"`

	Set *RuleSet `json:"set,omitzero"`

	// Texts hold macros of Dialect's app.
	Texts   []string `json:"texts,omitempty"`
	Dialect Dialect  `json:"dialect,omitzero"`
}

// MaxWitnesses is the number of texts with which a check tries to stall a rule.
// Each is a step.
const MaxWitnesses = 48

func (r *CheckRequest) validate() error {
	switch {
	case r.Script != nil && r.Set == nil && r.Texts == nil:
		return r.Script.validate()
	case r.Set != nil && r.Script == nil && r.Texts == nil:
		return (&RegexRequest{Sets: []*RuleSet{r.Set}}).validate()
	case r.Texts != nil && r.Script == nil && r.Set == nil:
		return oneOf("dialect", r.Dialect, Risu, SillyTavern)
	}
	return errors.New("a check needs exactly one of a script, a rule set and texts")
}

func (r *CheckRequest) steps() int {
	if r.Set == nil {
		return 1
	}
	return 1 + r.Set.Len()*MaxWitnesses
}

// CheckResult lists what the linter found.
type CheckResult struct {
	Findings []Finding `json:"findings,omitempty"`
}

// Severity says whether a [Finding] fails a check.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Finding is one mistake.
type Finding struct {
	// ID is stable and in kebab case.
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	// Line and Column count from 1, columns in characters. For a rule or a text,
	// Item is its place in the request, from 0.
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Item    int    `json:"item,omitzero"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Witness is a text on which a rule ran past the time limit.
	Witness string `json:"witness,omitzero"`
}

func (r *CheckResult) answers(req *CheckRequest) error {
	items := max(len(req.Texts), 1)
	if req.Set != nil {
		items = req.Set.Len()
	}
	for _, f := range r.Findings {
		if f.Item < 0 || f.Item >= items {
			return fmt.Errorf("a finding is for item %d, which was not sent", f.Item)
		}
		if err := oneOf("severity", f.Severity, SeverityError, SeverityWarning); err != nil {
			return err
		}
	}
	return nil
}
