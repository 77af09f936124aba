package ui

import (
	"context"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

type luaInput struct {
	Script piece  `json:"script"`
	State  piece  `json:"state"`
	Event  string `json:"event"`
	Data   string `json:"data"`
	Index  *int   `json:"index"`
}

type luaOutput struct {
	*bench.LuaResult
	// NextState is the text of the state that the run left, if it changed any.
	NextState string `json:"nextState"`
}

func (s *studio) runLua(ctx context.Context, workers bench.Workers, in *luaInput) (*luaOutput, error) {
	state, warnings, err := s.state(in.State)
	if err != nil {
		return nil, err
	}
	result, err := bench.Lua(ctx, workers, bench.LuaOptions{
		Scripts: []*protocol.Script{in.Script.script()}, State: state, Event: in.Event, Data: in.Data, Index: in.Index, Trace: true,
	})
	if err != nil {
		return nil, err
	}
	out := &luaOutput{LuaResult: result}
	if len(result.Changes) > 0 {
		out.NextState, err = stateText(result.State)
	}
	result.State, result.Warnings = nil, append(warnings, result.Warnings...)
	return out, err
}

type regexInput struct {
	Rules     piece          `json:"rules"`
	State     piece          `json:"state"`
	Text      string         `json:"text"`
	Phase     protocol.Phase `json:"phase"`
	Role      string         `json:"role"`
	Placement string         `json:"placement"`
	Depth     *int           `json:"depth"`
	Index     *int           `json:"index"`
	Edit      bool           `json:"edit"`
}

type regexOutput struct {
	*bench.RegexResult
	// HTML is the output as it is rendered, after the card's own styles.
	HTML string `json:"html"`
}

func (s *studio) runRegex(ctx context.Context, workers bench.Workers, in *regexInput) (*regexOutput, error) {
	file, err := s.rules(in.Rules)
	if err != nil {
		return nil, err
	}
	state, warnings, err := s.state(in.State, file)
	if err != nil {
		return nil, err
	}
	result, err := bench.Regex(ctx, workers, bench.RegexOptions{
		Sets: []*protocol.RuleSet{file.Set}, State: state, Text: &in.Text,
		Phase: in.Phase, Role: in.Role, Placement: in.Placement, Depth: in.Depth, Index: in.Index, Edit: in.Edit,
	})
	if err != nil {
		return nil, err
	}
	result.State, result.Warnings = nil, append(warnings, result.Warnings...)
	styles, _ := splitStyles(state.Character.Background)
	return &regexOutput{result, styles + renderMarkdown(*result.Output)}, nil
}

type worldInput struct {
	Script piece `json:"script"`
	World  piece `json:"world"`
	State  piece `json:"state"`
}

func (s *studio) runWorld(ctx context.Context, workers bench.Workers, in *worldInput) (*bench.WorldResult, error) {
	world, err := card.ParseWorld(in.World.Name, in.World.Text)
	if err != nil {
		return nil, err
	}
	state, _, err := s.state(in.State)
	if err != nil {
		return nil, err
	}
	return bench.World(ctx, workers, bench.WorldOptions{Script: in.Script.script(), World: world, State: state})
}
