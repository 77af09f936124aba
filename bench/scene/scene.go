// Package scene plays whole turns of a chat in the order that the apps do.
//
// It is trusted code: it runs no script, pattern or macro, but sends values to
// the workers and waits. It fails closed. If a job reaches a ceiling, or the
// worker dies or cannot start, then a turn ends with nothing sent, and a message
// is shown as it was written.
//
// [Assemble] makes a [Setup] of some files, and [Play] plays [Step]s in it.
// turn.go has the order of a turn, prompt.go and screen.go what the model and
// the reader get, and jobs.go the three kinds of job that all of them are made of.
package scene

import (
	"cmp"
	"context"
	"slices"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/diff"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Options says what [Play] plays.
type Options struct {
	Setup
	Steps []Step
	// Limits lowers the ceilings of Lua jobs, and those of regex jobs if they are higher.
	Limits protocol.Limits
	// Redraw asks for [Result.Screen], and Cover for [Usage.Lines].
	Redraw, Cover bool
}

// player is one scene in progress.
type player struct {
	Options
	workers bench.Workers
	state   *protocol.State
	usage   *Usage
	warned  map[protocol.Warning]bool

	// What the step in hand has produced, and the first fault that halted it.
	outcome *Outcome
	logged  protocol.LogBudget
	halted  *Fault
}

// Play plays the steps from the setup's state, with no VM left from earlier
// jobs. Every fault of a script, a rule or the worker is in the result; an
// error is ctx's, or says that a step is malformed.
func Play(ctx context.Context, workers bench.Workers, opts Options) (*Result, error) {
	for i := range opts.Steps {
		if err := opts.Steps[i].Validate(); err != nil {
			return nil, err
		}
	}
	workers.Reset()
	result := &Result{Steps: []StepResult{}, Warnings: slices.Clone(opts.Warnings)}
	opts.Setup = opts.prepared()
	p := player{Options: opts, workers: workers, state: opts.State.Clone(), usage: &result.Usage, warned: map[protocol.Warning]bool{}}
	for _, step := range opts.Steps {
		played := p.play(ctx, step)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		result.Steps, result.Error = append(result.Steps, played), cmp.Or(result.Error, played.Error)
	}
	result.State = p.state
	if opts.Redraw {
		result.Screen = p.redraw(ctx)
		result.Error = cmp.Or(result.Error, result.Screen.Error)
	}
	result.OK = result.Error == nil
	return result, ctx.Err()
}

func (p *player) play(ctx context.Context, step Step) StepResult {
	result := StepResult{Action: step.String(), Turn: step.IsTurn()}
	before := p.state
	p.begin(&result.Outcome)
	_ = p.act(ctx, step, &result) // a halt is in the outcome, and the screen is drawn all the same
	if newest := p.message(len(p.state.Chat) - 1); newest.Index >= 0 || newest.Text != "" {
		result.Stored, result.Display = newest.Text, p.draw(ctx, newest)[0]
	}
	result.State, result.Changes = p.state, diff.State(before, p.state)
	result.OK = result.Error == nil
	return result
}

// begin starts a step or the redraw, on a state of its own.
func (p *player) begin(outcome *Outcome) {
	p.state, p.outcome, p.logged, p.halted = p.state.Clone(), outcome, protocol.LogBudget{}, nil
}
