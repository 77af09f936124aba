package suite

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Failure is an expectation that was not met, or an error that none expected.
type Failure struct {
	// Place is the expectation's, or else the step's.
	document.Place
	// Step counts from 1, and Action says what it did.
	Step   int    `json:"step"`
	Action string `json:"action"`
	// Message starts with the path of the value, such as state.vars.hp.
	Message string `json:"message"`
	// Diff turns what was expected into what came, if the two can be compared.
	// Otherwise Got may show what came.
	Diff []diff.Line `json:"diff,omitempty"`
	Got  string      `json:"got,omitzero"`
	// Error is the step's, if that is the failure.
	Error *scene.Fault `json:"error,omitzero"`

	at *document.Node
}

// How much of a value a failure quotes, in characters.
const (
	maxBrief = 80
	maxGot   = 4000
)

// failureAt leaves the place for later: most failures below a "not" are never shown.
func failureAt(n *document.Node, path, message string) Failure {
	return Failure{at: n, Message: path + " " + message}
}

// mismatch returns a failure that shows what came.
func (j *judge) mismatch(n *document.Node, got value, format string, args ...any) []Failure {
	failure := failureAt(n, got.path, fmt.Sprintf(format, args...))
	switch tree := j.tree(got); {
	case tree == nil:
		failure.Message += ", but it is missing"
	case tree.Is(document.String) && tree.Text == "":
		failure.Got = `""`
	default:
		failure.Got = protocol.Clip(spell(tree), maxGot)
	}
	return []Failure{failure}
}

// differences returns a failure unless two values are equal.
func differences(n *document.Node, path, message string, want, got *document.Node) []Failure {
	if document.Equal(want, got) {
		return nil
	}
	if got == nil {
		return []Failure{failureAt(n, path, "should be "+brief(want)+", but it is missing")}
	}
	failure := failureAt(n, path, message)
	expected, came := spell(want), spell(got)
	if visible := func(s string) bool { return s != "" && s == strings.TrimSpace(s) }; want.Is(document.String) && (!visible(expected) || !visible(came)) {
		expected, came = showEnds(expected), showEnds(came)
	}
	failure.Diff = diff.Text(expected, came)
	return []Failure{failure}
}

// showEnds makes white space at the ends of a text visible.
func showEnds(text string) string { return `"` + text + `"` }

// spell writes text as it is, and any other value as YAML.
func spell(n *document.Node) string {
	if n.Is(document.String) {
		return n.Text
	}
	return strings.TrimSuffix(n.YAML(), "\n")
}

func brief(n *document.Node) string { return protocol.Clip(string(n.JSON()), maxBrief) }

// verdict returns how the steps' results fall short of what a test expects.
func (j *judge) verdict(steps []Step, results []scene.StepResult) []Failure {
	var failures []Failure
	for i, step := range steps {
		result, first := &results[i], len(failures)
		if fault := result.Error; fault != nil && (!step.Expect.admitsError || fault.Kind == scene.KindWorker) {
			failures = append(failures, Failure{at: step.node, Message: "unexpected error: " + fault.String(), Error: fault})
		} else if step.Expect.check != nil {
			j.broken = nil
			failures = append(append(failures, step.Expect.check(j, value{Value: reflect.ValueOf(result).Elem()})...), j.broken...)
		}
		for k := first; k < len(failures); k++ {
			failures[k].Place, failures[k].Step, failures[k].Action = failures[k].at.KeyPlace(), i+1, result.Action
		}
		if len(failures) > first && failures[first].Error != nil {
			break // what follows an error says little, and must not become a snapshot
		}
	}
	return failures
}
