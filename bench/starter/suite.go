package starter

import (
	"context"
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/schema"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const heading = `# yaml-language-server: $schema=%s/%s
#
# These tests record what the card did when they were written. Check that it is
# what you meant, and add your own. "vaude test --update" renews the snapshots.
`

// maxButtons keeps the suite short enough to read.
const maxButtons = 8

// recorder plays the starter's conversations.
type recorder struct {
	setup    scene.Setup
	played   []suite.Played
	warnings []protocol.Warning
}

// recordSuite plays the greeting, one turn, and each button that either shows.
func recordSuite(ctx context.Context, workers bench.Workers, app protocol.Dialect, files []*card.File) ([]byte, []protocol.Warning, error) {
	clock, err := card.Reader{}.ParseState("state", `now: "2026-01-02T03:04:05Z"`)
	if err != nil {
		return nil, nil, err
	}
	setup, err := scene.Assemble(append(slices.Clone(files), clock)...)
	if err != nil {
		return nil, nil, err
	}
	setup.App = app
	r := recorder{setup: setup, warnings: setup.Warnings}
	if err := r.playAll(ctx, workers); err != nil {
		return nil, nil, err
	}
	header := suite.Header{App: app, State: clock.Overlay()}
	for _, f := range files {
		header.Use = append(header.Use, filepath.ToSlash(f.Name))
	}
	text, err := suite.Record(header, r.played...)
	return append(fmt.Appendf(nil, heading, folder, schema.Suite.FileName()), text...), r.warnings, err
}

func (r *recorder) playAll(ctx context.Context, workers bench.Workers) error {
	if r.setup.State.Character.FirstMessage != "" {
		if err := r.play(ctx, workers, "the greeting is shown", scene.Step{}); err != nil {
			return err
		}
	}
	turn := scene.Step{User: new("Hello"), Reply: new("Hello to you too. [HP:10]")}
	if err := r.play(ctx, workers, "a turn is played", turn); err != nil || len(r.setup.Scripts) == 0 {
		return err
	}
	var pressed []string
	for _, before := range r.played {
		for _, press := range buttons(before.Result) {
			name := press.String()
			if slices.Contains(pressed, name) || len(pressed) == maxButtons {
				continue
			}
			steps := []scene.Step{press}
			if before.Steps[0].IsTurn() { // the button appears with the reply
				steps = []scene.Step{turn, press}
			}
			pressed = append(pressed, name)
			if err := r.play(ctx, workers, "the "+name+" works", steps...); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recorder) play(ctx context.Context, workers bench.Workers, name string, steps ...scene.Step) error {
	result, err := scene.Play(ctx, workers, scene.Options{Setup: r.setup, Steps: steps, Redraw: true})
	if err != nil {
		return err
	}
	if err := result.Lost(); err != nil {
		return err
	}
	if i := slices.IndexFunc(result.Steps, func(step scene.StepResult) bool { return !step.OK }); i >= 0 {
		r.warnings = append(r.warnings, protocol.Warning{
			ID: "recorded-error", Message: fmt.Sprintf("the test %q expects an error that the card has now: %s", name, result.Steps[i].Error),
		})
	}
	r.played = append(r.played, suite.Played{Name: name, Steps: steps, Result: result})
	return nil
}

// buttons returns a step for each button on the screen.
func buttons(result *scene.Result) []scene.Step {
	shown := []string{result.Screen.Background}
	for _, message := range result.Screen.Messages {
		shown = append(shown, message.Display)
	}
	var steps []scene.Step
	for _, m := range regexp.MustCompile(`risu-(btn|trigger)=(?:"([^"]+)"|'([^']+)')`).FindAllStringSubmatch(strings.Join(shown, ""), 1000) {
		if value := html.UnescapeString(m[2] + m[3]); m[1] == "btn" {
			steps = append(steps, scene.Step{Button: &value})
		} else {
			steps = append(steps, scene.Step{Trigger: &value})
		}
	}
	return steps
}
