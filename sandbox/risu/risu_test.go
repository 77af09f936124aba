package risu

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func play(t testing.TB, e *Engine, state *protocol.State, event, source string) protocol.Result {
	m, _ := metered.Start(t, metered.Patient)
	return e.Run(m, &protocol.LuaRequest{Script: &protocol.Script{Name: "script", Source: source}, Event: event, Data: "text", Trace: true}, state)
}

func TestEachFunctionInTheTableIsBound(t *testing.T) {
	for _, f := range hostapi.Functions() {
		state := protocol.NewState()
		state.LowLevel = true
		// An unbound one would panic. Wrong arguments may raise.
		source := fmt.Sprintf(`onStart = async(function(id) pcall(%s, id, "a", "b") end)`, f.Name)
		if calls := play(t, new(Engine), state, "start", source).Lua.Calls; len(calls) < 2 || calls[1].Name != f.Name {
			t.Errorf("the trace of %s is %+v", f.Name, calls)
		}
	}
}

func TestCallsWithNoEffectAreExplained(t *testing.T) {
	for _, c := range []struct{ event, source, want string }{
		{"start", `function onStart(id) setChatVar("hp", 1) end`, "missing-id setChatVar did nothing"},
		{"start", `function onStart(id) setState("x", "hp", 1) end`, "missing-id setState did nothing"},
		{"start", `function onStart(id) getChatVar("hp") end`, "missing-id getChatVar takes the id first"},
		{"", `addChat("id", "user", "x")`, "top-level addChat did nothing"},
		{"editDisplay", `listenEdit("editDisplay", function(id, t) addChat(id, "user", t) return t end)`, "wrong-tier addChat"},
		{"start", `onStart = async(function(id) simpleLLM(id, "q"):await() end)`, "low-level simpleLLM"},
		{"start", `function onStart(id) sleep(id, 1):next(function() addChat(id, "user", "x") end) end`, "expired-id addChat"},
		{"output", `function onOutput(id) upsertLocalLoreBook(id, "a", "b", {}) end`, "lore-lost"},
		{"start", `function onStart(id) setChat(id, 3, "x") end`, "no-message setChat"},
		{"start", `function onStart(id) hash(id, "x") end`, "not-awaited hash"},
		{"", `setmetatable({}, {__mode = "k"})`, "weak-table"},
		{"", `local read = io and io.read`, "unavailable io"},
	} {
		warnings := play(t, new(Engine), protocol.NewState(), c.event, "\n"+c.source).Warnings
		if len(warnings) != 1 || warnings[0].Line != 2 || !strings.HasPrefix(warnings[0].ID+" "+warnings[0].Message, c.want) {
			t.Errorf("%s: got %+v, want %q on line 2", c.source, warnings, c.want)
		}
	}
}

func TestAMissingAnswerIsNamedAndCannotBeCaught(t *testing.T) {
	failure := play(t, new(Engine), protocol.NewState(), "start", "function onStart(id)\npcall(alertInput, id, 'Name?') end").Error
	if failure == nil || failure.Line != 2 || !strings.Contains(failure.Message, "alertInput") || !strings.Contains(failure.Message, "answers.input") {
		t.Errorf("got %+v", failure)
	}
}

func TestEachEventKeepsItsOwnVM(t *testing.T) {
	const counter = `n = 0 function onStart(id) n = n + 1 stopChat(id) return n end onOutput = onStart`
	var e Engine
	var got []string
	for _, step := range [][2]string{{"start", counter}, {"start", counter}, {"output", counter}, {"start", "-- another"}, {"start", counter}} {
		r := play(t, &e, protocol.NewState(), step[0], step[1]).Lua
		got = append(got, fmt.Sprint(string(r.Value), r.Stopped))
	}
	if want := "1true 2false 1true false 1true"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzJSON wants what json.decode accepts to survive json.encode and come back the same.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a": [1, 2.5, "\ud83d\ude00\n", true, {"b": null}], "c": 0x1F,}`)
	f.Fuzz(func(t *testing.T, text string) {
		state := protocol.NewState()
		state.Vars["text"] = text
		r := play(t, new(Engine), state, "", `
			local ok, once = pcall(function() return json.encode(json.decode(getChatVar(nil, "text"))) end)
			assert(not ok or once:find("-0", 1, true) or json.encode(json.decode(once)) == once, once)`)
		if r.Error != nil && r.Error.Kind != protocol.KindLimit {
			t.Error(r.Error)
		}
	})
}
