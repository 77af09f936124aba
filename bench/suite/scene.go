package suite

import (
	"context"
	"fmt"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// SceneOptions adds to a scene file.
type SceneOptions struct {
	// Chat, if set, is the chat to start from. It asks for the whole screen
	// after the last step, and what that cost.
	Chat *card.File
	// Files are laid over all others.
	Files  []*card.File
	Limits protocol.Limits
}

// SceneResult is a played scene and the verdict on it. It is OK if every
// expectation was met and every error expected.
type SceneResult struct {
	scene.Result
	Failures []Failure `json:"failures"`
}

// PlayScene plays a file from [Loader.Scene]. One with no steps draws the screen.
func PlayScene(ctx context.Context, workers bench.Workers, s *Suite, opts SceneOptions) (*SceneResult, error) {
	if opts.Chat != nil {
		opts.Files = append([]*card.File{opts.Chat.OnTop()}, opts.Files...)
	}
	setup, err := s.setup(0, opts.Files...)
	if err != nil {
		return nil, err
	}
	if len(setup.Scripts)+len(setup.Sets) == 0 && s.root == nil {
		return nil, fmt.Errorf("%s is a %s with no scripts and no rules, not a scene", s.Name, s.files[0].Kind)
	}
	test := &s.Tests[0]
	played, err := scene.Play(ctx, workers, scene.Options{
		Setup: setup, Steps: test.Actions(), Limits: opts.Limits, Redraw: opts.Chat != nil || len(test.Steps) == 0,
	})
	if err != nil {
		return nil, err
	}
	j := judge{ctx: ctx, workers: workers}
	result := &SceneResult{*played, j.verdict(test.Steps, played.Steps)}
	result.OK = len(result.Failures) == 0 && (played.Screen == nil || played.Screen.Error == nil) && played.Lost() == nil
	return result, j.err
}
