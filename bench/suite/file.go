// Package suite reads scene and suite files, plays them, and compares what
// happens with what they expect.
//
// [Decode] reads the format and a [Loader] opens the files that it names.
// [Run] plays suites in parallel and [PlayScene] plays one scene. expect.go
// turns an expectation into checks, which check.go makes. [Record] goes the
// other way, from a played conversation to a suite file.
package suite

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Head is the keys that scene and suite files share.
type Head struct {
	Schema string   `json:"$schema" doc:"The JSON Schema that an editor checks this file with."`
	Use    []string `json:"use" doc:"The cards, modules, scripts, rule files and chats to switch on, relative to this file."`
	App    App      `json:"app" doc:"The app whose order a turn follows. By default the files decide."`
	State  State    `json:"state" doc:"The state at the start: its keys, or the path of a state file or chat export."`
}

// SceneFile is the format of a scene.
type SceneFile struct {
	Head
	Steps []Step `json:"steps" doc:"What the person does, in order."`
}

// File is the format of a suite. [Decode] makes a scene one with a single test.
type File struct {
	Head
	Tests []Test `json:"tests" doc:"Each starts afresh, with no trace of another."`

	root    *document.Node
	isScene bool
}

// Test is some steps and what they should lead to.
type Test struct {
	Name  string `json:"name" doc:"What the test shows."`
	State State  `json:"state" doc:"Laid over the suite's state."`
	Steps []Step `json:"steps" doc:"What the person does, in order."`

	node *document.Node
}

// Step is an action and what it should lead to.
type Step struct {
	scene.Step
	Expect Expectation `json:"expect" doc:"What the step should lead to."`

	node *document.Node
}

// App is the name of an app, or empty.
type App protocol.Dialect

// State is the keys of a state, or the path of a file that has them.
type State struct {
	card.Overlay
	Path string

	node *document.Node
}

// IsFile reports whether a document has the keys of a scene or a suite.
func IsFile(root *document.Node) bool {
	return slices.ContainsFunc([]string{"use", "steps", "tests"}, func(key string) bool { return root.Find(key) != nil })
}

// Decode reads a scene or a suite. It opens no file and runs nothing.
func Decode(root *document.Node) (*File, error) {
	if !root.Is(document.Map) {
		return nil, root.Errorf("a scene or suite is a map with the keys use and steps or tests, not %s", root.Kind)
	}
	var either struct {
		File
		Steps []Step `json:"steps"`
	}
	if err := document.Decode(root, &either); err != nil {
		return nil, err
	}
	f := &either.File
	f.root, f.isScene = root, root.Find("tests") == nil
	if f.isScene {
		f.Tests = []Test{{Name: filepath.Base(root.Place().File), Steps: either.Steps, node: root}}
	} else if steps := root.Find("steps"); steps != nil {
		return nil, steps.KeyPlace().Errorf(`a suite has its steps inside its tests; indent "steps" under a test's "- name:"`)
	}
	for i := range f.Tests {
		if f.Tests[i].Name == "" {
			f.Tests[i].Name = fmt.Sprintf("test %d", i+1)
		}
	}
	return f, nil
}

// needExpectations refuses a file that could pass without checking anything.
func (f *File) needExpectations() error {
	if len(f.Tests) == 0 || f.isScene && len(f.Tests[0].Steps) == 0 {
		return f.root.At("/tests").KeyPlace().Errorf(`the suite has no tests; list them under "tests"`)
	}
	for _, t := range f.Tests {
		if !slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Expect.check != nil }) {
			return t.node.Errorf(`the test %.80q expects nothing; give a step an "expect"`, t.Name)
		}
	}
	return nil
}

// Actions returns the test's steps without their expectations.
func (t *Test) Actions() []scene.Step {
	actions := make([]scene.Step, len(t.Steps))
	for i, step := range t.Steps {
		actions[i] = step.Step
	}
	return actions
}

// DecodeNode implements [document.Decoder].
func (t *Test) DecodeNode(n *document.Node) error {
	type keys Test
	t.node = n
	return document.Decode(n, (*keys)(t))
}

// DecodeNode implements [document.Decoder].
func (s *Step) DecodeNode(n *document.Node) error {
	type keys Step
	s.node = n
	if err := document.Decode(n, (*keys)(s)); err != nil {
		return err
	}
	for _, entry := range n.Entries() {
		switch {
		case !entry.Is(document.Null):
		case document.SameKey(entry.Key, "expect"):
			return expectsNothing(entry)
		default:
			return entry.KeyPlace().Errorf(`%.60q has no value; write "" for empty text, or true to reroll`, entry.Key)
		}
	}
	if err := s.Validate(); err != nil {
		return n.Errorf("%s", err.Error())
	}
	return nil
}

// DecodeNode implements [document.Decoder].
func (a *App) DecodeNode(n *document.Node) error {
	name := strings.TrimSpace(n.Text)
	app, err := card.ParseApp(name)
	if strings.EqualFold(name, string(protocol.Vaude)) {
		app = protocol.Vaude
	} else if err != nil {
		return n.Wrong("risu, sillytavern or vaude")
	}
	*a = App(app)
	return nil
}

// DecodeNode implements [document.Decoder].
func (s *State) DecodeNode(n *document.Node) error {
	if s.node = n; n.Is(document.String) {
		s.Path = n.Text
		return nil
	}
	return s.Overlay.DecodeNode(n)
}
