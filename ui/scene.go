package ui

import (
	"context"
	"slices"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

type sceneInput struct {
	// Use has the scripts and rule sets that are switched on.
	Use   []sceneDoc   `json:"use"`
	State piece        `json:"state"`
	Steps []scene.Step `json:"steps"`
}

type sceneDoc struct {
	piece
	// Path is the studio file that the piece came from, if any.
	Path string `json:"path"`
}

type sceneOutput struct {
	*scene.Result
	// HTML has each message of the screen as it is rendered, and Background the card's.
	HTML       []string `json:"html"`
	Background string   `json:"background"`
}

// inRunOrder puts loose scripts between a card's and a module's, as the
// command line does.
func inRunOrder(docs []sceneDoc) []sceneDoc {
	order := []protocol.Scope{protocol.ScopeCard, "", protocol.ScopeModule}
	return slices.SortedStableFunc(slices.Values(docs), func(a, b sceneDoc) int {
		return slices.Index(order, a.Scope) - slices.Index(order, b.Scope)
	})
}

func (s *studio) setup(in *sceneInput) (setup scene.Setup, err error) {
	if setup.State, setup.Warnings, err = s.state(in.State); err != nil {
		return setup, err
	}
	for _, doc := range inRunOrder(in.Use) {
		if doc.Kind == kindLua {
			setup.Scripts = append(setup.Scripts, scene.Script{Script: doc.script()})
		}
	}
	for _, doc := range in.Use {
		if doc.Kind != kindRules {
			continue
		}
		file, err := s.rules(doc.piece)
		if err != nil {
			return setup, err
		}
		setup.Sets, setup.Warnings = append(setup.Sets, file.Set), append(setup.Warnings, file.Warnings...)
	}
	return setup, nil
}

// runScene plays the whole conversation from its start, so the server holds
// nothing between two steps, and an edited script shows in all of them.
func (s *studio) runScene(ctx context.Context, workers bench.Workers, in *sceneInput) (*sceneOutput, error) {
	setup, err := s.setup(in)
	if err != nil {
		return nil, err
	}
	result, err := scene.Play(ctx, workers, scene.Options{Setup: setup, Steps: in.Steps, Redraw: true})
	if err != nil {
		return nil, err
	}
	for i := range result.Steps {
		result.Steps[i].State = nil // the page shows the changes
	}
	out := &sceneOutput{Result: result, Background: renderMarkdown(result.Screen.Background)}
	for _, message := range result.Screen.Messages {
		out.HTML = append(out.HTML, renderMarkdown(message.Display))
	}
	return out, nil
}
