package scene

import (
	"testing"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// witness logs each event with the chat's length, and signs each text that it is given.
const witness = `
local function saw(id, event) print(event .. " " .. getChatLength(id)) end
function onInput(id) saw(id, "input") end
function onStart(id) saw(id, "start") end
function onOutput(id) saw(id, "output") end
for _, event in ipairs({"editInput", "editOutput", "editDisplay"}) do
  listenEdit(event, function(id, text, meta)
    saw(id, event .. "@" .. meta.index)
    return text .. " " .. event
  end)
end
listenEdit("editRequest", function(id, prompt)
  saw(id, "editRequest")
  prompt[#prompt].content = prompt[#prompt].content .. " editRequest"
  return prompt
end)`

func witnessed() Setup {
	state := chat()
	state.Character.Description, state.Character.FirstMessage = "{{char}} waits.", "Welcome"
	return Setup{State: state, Scripts: scripts(witness), Sets: []*protocol.RuleSet{risuSet(protocol.ScopeCard,
		rule("editdisplay", "$", " display"), rule("editoutput", "$", " output"),
		rule("editprocess", "$", " prompt"), rule("editinput", "$", " input"),
	)}}
}

func TestRisuTurnOrder(t *testing.T) {
	step := played(t, witnessed(), say("Hello", "  Hi\n"))[0]
	same(t, "errors", step.Errors, nil)
	same(t, "events", step.Log, []string{
		"input 0", "editInput@-1 0", "start 1", "editRequest 1", "editOutput@1 1", "output 2", "editDisplay@1 2",
	})
	same(t, "prompt", step.Prompt, []protocol.PromptMessage{
		{Role: "system", Content: "Character waits."},
		{Role: "assistant", Content: "Welcome prompt"},
		{Role: "user", Content: "Hello editInput input prompt editRequest"},
	})
	same(t, "chat", stored(step.State), []string{"Hello editInput input", "Hi editOutput output"})
	same(t, "display", step.Display, "Hi editOutput output editDisplay display")
}

func TestRerollStartsAfterTheInput(t *testing.T) {
	step := played(t, witnessed(), say("Hello", "Hi"), Step{Reroll: true, Reply: new("Hey")})[1]
	same(t, "events", step.Log, []string{"start 1", "editRequest 1", "editOutput@1 1", "output 2", "editDisplay@1 2"})
	same(t, "chat", stored(step.State), []string{"Hello editInput input", "Hey editOutput output"})
}

func TestOnlyOnStartStopsATurn(t *testing.T) {
	for handler, want := range map[string][]string{"onInput": {"Hello", "Hi"}, "onStart": {"Hello"}} {
		source := "function " + handler + "(id) setChatVar(id, 'seen', 'yes') stopChat(id) end"
		step := played(t, Setup{Scripts: scripts(source)}, say("Hello", "Hi"))[0]
		stops := handler == "onStart"
		same(t, handler+": ok, stopped, sent", []bool{step.OK, step.Stopped, step.Sent}, []bool{true, stops, !stops})
		same(t, handler+": chat", stored(step.State), want)
		same(t, handler+": variable", step.State.Vars["seen"], "yes")
	}
}

func TestStoredMacrosActOnceBeforeTheHandlers(t *testing.T) {
	const source = `
function onStart(id) print(getChatVar(id, "n")) end
function onOutput(id) print(getChatVar(id, "n")) end`
	steps := played(t, Setup{Scripts: scripts(source)}, say("a{{setvar::n::1}}", "b{{addvar::n::1}}"), say("c", "d"))
	same(t, "first turn", steps[0].Log, []string{"1", "2"})
	same(t, "second turn", steps[1].Log, []string{"2", "2"})
	same(t, "chat", stored(steps[1].State), []string{"a", "b", "c", "d"})
}

func TestEachEventKeepsAVMOfItsOwn(t *testing.T) {
	const source = `
local calls = 0
function onStart() calls = calls + 1 print("start " .. calls) end
function onOutput() calls = calls + 1 print("output " .. calls) end`
	steps := played(t, Setup{Scripts: scripts(source)}, say("a", "b"), say("c", "d"))
	same(t, "second turn", steps[1].Log, []string{"start 2", "output 2"})
}

func TestScriptsOwnErrorIsReportedAndTheTurnGoesOn(t *testing.T) {
	step := played(t, Setup{Scripts: scripts("\nfunction onStart() error('boom') end")}, say("Hello", "Hi"))[0]
	same(t, "ok, sent", []bool{step.OK, step.Sent}, []bool{false, true})
	same(t, "error", step.Error.String(), "card.lua:2: boom (start)")
}

func TestSetsRunInTheAppsOrder(t *testing.T) {
	var setup Setup
	for _, scope := range []protocol.Scope{protocol.ScopeModule, protocol.ScopePreset, protocol.ScopeCard} {
		setup.Sets = append(setup.Sets, risuSet(scope, rule("editoutput", "$", " "+string(scope))))
	}
	same(t, "reply", played(t, setup, say("Hello", "Hi"))[0].Stored, "Hi preset card module")
}

func TestOnlySwitchedOnSetsRun(t *testing.T) {
	signs := func(name string, off bool) *protocol.RuleSet {
		return &protocol.RuleSet{Name: name, Dialect: protocol.Vaude, Scope: protocol.ScopeGlobal, Off: off, Vaude: []protocol.VaudeRule{
			{ID: name, Find: "Hi", Replace: "Hi " + name, Phases: []string{"display"}, Enabled: true},
		}}
	}
	on, off, other := signs("on", false), signs("off", true), signs("other", false)
	workers := bench.Local() // shared, so that a set or script left in the worker would show
	defer workers.Close()
	for _, c := range []struct {
		setup Setup
		want  string
	}{
		{Setup{Sets: []*protocol.RuleSet{on, other}, Scripts: scripts(witness)}, "Hi other on editOutput editDisplay"},
		{Setup{Sets: []*protocol.RuleSet{off, on}}, "Hi on"},
		{Setup{Sets: []*protocol.RuleSet{off}}, "Hi"},
		{Setup{}, "Hi"},
	} {
		result, err := Play(t.Context(), workers, Options{Setup: c.setup, Steps: []Step{say("Hello", "Hi")}})
		if err != nil {
			t.Fatal(err)
		}
		same(t, "error", result.Error, nil)
		same(t, "reply", result.Steps[0].Display, c.want)
	}
}
