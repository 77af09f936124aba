package scene

import (
	"reflect"
	"testing"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/process"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
	_ "github.com/vaude-bench/vaude/sandbox/worker" // lets this binary be one
)

func playOver(t *testing.T, dial session.Dial, opts Options) *Result {
	t.Helper()
	s := session.New(dial)
	defer s.Close()
	result, err := Play(t.Context(), bench.Workers{Lua: s, Regex: s}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func played(t *testing.T, setup Setup, steps ...Step) []StepResult {
	t.Helper()
	return playOver(t, process.Dial, Options{Setup: setup, Steps: steps}).Steps
}

func say(user, reply string) Step { return Step{User: &user, Reply: &reply} }

func scripts(sources ...string) (all []Script) {
	for _, source := range sources {
		all = append(all, Script{Script: &protocol.Script{Name: "card.lua", Source: source}})
	}
	return all
}

func rule(phase, in, out string) protocol.RisuRule {
	return protocol.RisuRule{Comment: in, Type: phase, In: in, Out: &out}
}

func risuSet(scope protocol.Scope, rules ...protocol.RisuRule) *protocol.RuleSet {
	return &protocol.RuleSet{Name: "rules.json", Dialect: protocol.Risu, Scope: scope, Risu: rules}
}

// chat returns a state in which the user and the character took turns.
func chat(texts ...string) *protocol.State {
	state := protocol.NewState()
	for i, text := range texts {
		state.Chat = append(state.Chat, protocol.ChatMessage{Role: []string{protocol.RoleUser, protocol.RoleChar}[i%2], Data: text})
	}
	return state
}

func stored(state *protocol.State) (texts []string) {
	for _, message := range state.Chat {
		texts = append(texts, message.Data)
	}
	return texts
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}
