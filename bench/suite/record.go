package suite

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Header is what the tests of a recorded suite start from.
type Header struct {
	// Use has paths relative to the new file.
	Use   []string
	App   protocol.Dialect
	State card.Overlay
}

// Played is a conversation, and the result of playing exactly those steps.
type Played struct {
	Name   string
	Steps  []scene.Step
	Result *scene.Result
}

type recordedTest struct {
	Name  string         `json:"name"`
	Steps []recordedStep `json:"steps"`
}

type recordedStep struct {
	scene.Step
	Expect struct {
		Error   *recordedError   `json:"error,omitzero"`
		Sent    *bool            `json:"sent,omitzero"`
		Alerts  []protocol.Alert `json:"alerts,omitempty"`
		State   recordedState    `json:"state,omitzero"`
		Display struct {
			Snapshot string `json:"snapshot"`
		} `json:"display"`
	} `json:"expect"`
}

type recordedError struct {
	Kind   protocol.Kind `json:"kind"`
	During string        `json:"during"`
}

type recordedState struct {
	Vars map[string]any `json:"vars,omitzero"`
}

// Record returns a suite file that expects what happened: at each step the
// message shown, the variables that changed, and any alert or error. It passes
// as long as the scripts do not read a clock that the state leaves free.
func Record(header Header, conversations ...Played) ([]byte, error) {
	file := struct {
		Use   []string         `json:"use"`
		App   protocol.Dialect `json:"app,omitzero"`
		State jsontext.Value   `json:"state,omitempty"`
		Tests []recordedTest   `json:"tests"`
	}{Use: header.Use, App: header.App, State: header.State.JSON()}
	for _, played := range conversations {
		test := recordedTest{Name: played.Name}
		for i, step := range played.Steps {
			test.Steps = append(test.Steps, record(step, &played.Result.Steps[i]))
		}
		file.Tests = append(file.Tests, test)
	}
	root, err := document.Of(file)
	if err != nil {
		return nil, err
	}
	return []byte(root.YAML()), nil
}

func record(step scene.Step, result *scene.StepResult) recordedStep {
	recorded := recordedStep{Step: step}
	expect := &recorded.Expect
	expect.Display.Snapshot, expect.Alerts = result.Display, result.Alerts
	if step.IsTurn() {
		expect.Sent = &result.Sent
	}
	if fault := result.Error; fault != nil {
		expect.Error = &recordedError{fault.Kind, fault.During}
	}
	for _, change := range result.Changes {
		if name, isVar := strings.CutPrefix(change.Path, "vars."); isVar {
			if expect.State.Vars == nil {
				expect.State.Vars = map[string]any{}
			}
			expect.State.Vars[name] = recordVar(change)
		}
	}
	return recorded
}

func recordVar(change diff.Change) any {
	switch value := jsontext.Value(change.After); {
	case change.Op == diff.Removed:
		return nil
	case strings.HasPrefix(change.After, "{") && value.IsValid():
		_ = value.Format(jsontext.ReorderRawObjects(true)) // it is valid
		return map[string]any{string(JSON): value}
	}
	return change.After
}
