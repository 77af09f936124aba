package ui

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

type luaInput struct {
	Source string `json:"source"`
}

func runLua(ctx context.Context, workers bench.Workers, in *luaInput) (protocol.Result, error) {
	request := protocol.Request{Lua: &protocol.LuaRequest{Script: &protocol.Script{Source: in.Source}, Index: -1}}
	reply, err := workers.Lua.Do(ctx, session.Job{Request: request})
	if err != nil {
		return protocol.Result{}, err
	}
	return reply.Result, nil
}

type regexInput struct {
	Rules string `json:"rules"`
	Text  string `json:"text"`
}

func runRegex(ctx context.Context, workers bench.Workers, in *regexInput) (protocol.TextResult, error) {
	var file struct {
		Data []protocol.RisuRule `json:"data"`
	}
	if err := json.Unmarshal([]byte(in.Rules), &file); err != nil {
		return protocol.TextResult{}, err
	}
	reply, err := workers.Regex.Do(ctx, session.Job{Request: protocol.Request{Regex: &protocol.RegexRequest{
		Sets:  []*protocol.RuleSet{{Dialect: protocol.Risu, Scope: protocol.ScopeGlobal, Risu: file.Data}},
		Texts: []protocol.Text{{Text: in.Text, Role: protocol.RoleChar, Phases: []protocol.Phase{protocol.PhaseOutput, protocol.PhaseDisplay}}},
	}}})
	if err != nil {
		return protocol.TextResult{}, err
	}
	if reply.Error != nil {
		return protocol.TextResult{Error: reply.Error}, nil
	}
	return reply.Texts[0], nil
}
