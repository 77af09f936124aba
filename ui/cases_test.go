package ui

import (
	"bytes"
	"cmp"
	"context"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/fixtures/cases"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func optional(number jsontext.Value) *int {
	if number == nil {
		return nil
	}
	return new(must(strconv.Atoi(cases.Plain(number))))
}

func runCase(ctx context.Context, workers bench.Workers, c *cases.Case) (result any, ok bool) {
	var reader card.Reader
	state := must(card.State(must(reader.ParseState("state", cmp.Or(string(c.State), "{}")))))
	switch {
	case c.World != nil:
		r := must(bench.World(ctx, workers, bench.WorldOptions{Script: &protocol.Script{Name: "script", Source: *c.Script}, World: must(card.ParseWorld("world", string(c.World)))}))
		return r, r.OK
	case c.Script != nil:
		r := must(bench.Lua(ctx, workers, bench.LuaOptions{
			Scripts: []*protocol.Script{{Name: "script", Source: *c.Script}}, State: state,
			Event: cases.Plain(c.Event), Data: cases.Plain(c.Data), Index: optional(c.Index),
		}))
		return r, r.OK
	}
	r := must(bench.Regex(ctx, workers, bench.RegexOptions{
		Sets: []*protocol.RuleSet{must(reader.Parse("rules", cases.Plain(c.Rules))).Set}, State: state, Text: new(cases.Plain(c.Text)),
		Phase: protocol.Phase(c.Phase), Role: cases.Plain(c.Role), Placement: cases.Plain(c.Placement),
		Index: optional(c.Index), Depth: optional(c.Depth), Edit: c.Edit,
	}))
	return r, r.OK
}

func TestReferenceCasesThroughGlueWasm(t *testing.T) {
	s := start(t, Options{})
	workers := open(t, s).workers(s)
	for _, c := range must(cases.All()) {
		result, ok := runCase(t.Context(), workers, &c)
		// On a busy machine, compiling the wasm that a case needs first can use up its time.
		if r, isRegex := result.(*bench.RegexResult); isRegex && r.Error != nil && r.Error.Kind == protocol.KindTimeout {
			result, ok = runCase(t.Context(), workers, &c)
		}
		var printed bytes.Buffer
		if err := report.JSON(&printed, result); err != nil {
			t.Fatal(err)
		}
		for _, fault := range c.Judge(printed.Bytes(), map[bool]int{true: 0, false: 1}[ok]) {
			t.Errorf("%s: %s", c.ID, fault)
		}
	}
}

func TestCeilingsHoldInThePage(t *testing.T) {
	s := start(t, Options{})
	workers := open(t, s).workers(s)
	for source, want := range map[string]protocol.Kind{
		`local s = "x" while true do s = s .. s end`:             protocol.KindMemory,
		`while true do print("again") end`:                       protocol.KindLimit,
		`local function f() return 1 + f() end f()`:              protocol.KindRuntime,
		`local function f() return {f()} end f()`:                protocol.KindRuntime,
		`pcall(function() while true do end end) print("after")`: protocol.KindTimeout,
	} {
		r := must(bench.Lua(t.Context(), workers, bench.LuaOptions{Scripts: []*protocol.Script{{Name: "script", Source: source}}}))
		if r.Error == nil || r.Error.Kind != want {
			t.Errorf("%s: got %+v, want %s", source, r.Error, want)
		}
	}
}

func TestALongChatCrossesThePageUnchanged(t *testing.T) {
	s := start(t, Options{})
	state := protocol.NewState()
	for _, text := range []string{"\uFEFFone\r\ntwo\r", "\x00\u2028\"😀\\", "\v", "\x1f", "", strings.Repeat("가\n", 10_000)} {
		state.Chat = append(state.Chat, protocol.ChatMessage{Role: protocol.RoleChar, Data: text})
	}
	rules := must(new(card.Reader).Parse("rules", `[{"in": "$", "out": "!", "type": "editdisplay"}]`))
	r := must(bench.Regex(t.Context(), open(t, s).workers(s), bench.RegexOptions{Sets: []*protocol.RuleSet{rules.Set}, State: state, Chat: true}))
	for i, message := range state.Chat {
		if r.Outputs[i] != message.Data+"!" {
			t.Errorf("%.40q became %.40q", message.Data, r.Outputs[i])
		}
	}
}
