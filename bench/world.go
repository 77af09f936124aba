package bench

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// WorldOptions says what the object sandbox runs.
type WorldOptions struct {
	// Script is Luau.
	Script *protocol.Script
	// World is nil for the default services under the default policy.
	World *card.WorldFile
	// State supplies the seed and the date. It may be nil.
	State  *protocol.State
	Limits protocol.Limits
}

// WorldResult is the object sandbox's answer.
type WorldResult struct {
	// OK is false if any thread of the script failed. A refusal leaves it true.
	OK bool `json:"ok"`
	// Value is the chunk's first result.
	Value jsontext.Value `json:"value"`
	Log   []string       `json:"log"`
	// Clock is the virtual clock at the end, in seconds.
	Clock float64 `json:"clock"`
	// Audit is nil if the worker had to be killed before it could report.
	Audit    *protocol.Audit    `json:"audit,omitzero"`
	Warnings []protocol.Warning `json:"warnings"`
	Error    *protocol.Failure  `json:"error,omitzero"`
}

// World runs a Luau script in the object sandbox. A fault of the script is in
// the result. An error is a mistake in the world, with its place, or a worker
// that failed.
func World(ctx context.Context, workers Workers, opts WorldOptions) (*WorldResult, error) {
	world := cmp.Or(opts.World, new(card.WorldFile))
	request := protocol.Request{Limits: opts.Limits, World: &protocol.WorldRequest{Script: opts.Script, World: world.World}}
	reply, err := workers.Lua.Do(ctx, session.Job{Request: request, State: opts.State})
	if err != nil {
		return nil, err
	}
	result := &WorldResult{OK: reply.Error == nil, Log: reply.Log, Warnings: reply.Warnings, Error: reply.Error}
	if run := reply.World; run != nil {
		if run.Mistake != nil {
			return nil, world.Explain(run.Mistake)
		}
		result.Value, result.Clock, result.Audit = run.Value, run.Clock, &run.Audit
	}
	return result, nil
}
