package scene

import (
	"cmp"
	"slices"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Setup is what is switched on in a scene. Nothing else runs.
type Setup struct {
	// App decides the order of a turn. Empty means RisuAI if there is a script,
	// and otherwise the app of the first set.
	App protocol.Dialect
	// Scripts are in the order in which they run.
	Scripts []Script
	// Sets may be in any order; see [bench.OrderSets].
	Sets []*protocol.RuleSet
	// State is the chat at the start, or nil for an empty one. It is not changed.
	State *protocol.State
	// GreetingInChat says that the chat's first message is the greeting, as it
	// is in SillyTavern's exports.
	GreetingInChat bool
	// Warnings start the result's.
	Warnings []protocol.Warning
}

// Script is a script and its access.
type Script struct {
	*protocol.Script
	// LowLevel is the switch of the script's own card or module. If it is nil,
	// the state's counts.
	LowLevel *bool
}

// Assemble puts files of any kind together, as the apps layer them.
func Assemble(files ...*card.File) (Setup, error) {
	state, err := card.State(files...)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{State: state, Warnings: card.Warnings(files...)}
	for _, f := range files {
		if f.Set != nil {
			setup.Sets = append(setup.Sets, f.Set)
		}
	}
	overridden := slices.ContainsFunc(files, func(f *card.File) bool { return f.Overlay().Has("lowLevel") })
	var chat *card.File
	for _, f := range card.InOrder(files) {
		for _, source := range f.Scripts {
			script := Script{Script: source}
			if f.Kind != card.KindScript && !overridden {
				script.LowLevel = &f.LowLevel
			}
			setup.Scripts = append(setup.Scripts, script)
		}
		if f.Kind == card.KindChat || f.Overlay().Has("chat") {
			chat = f
		}
	}
	if chat != nil && chat.App == protocol.SillyTavern {
		setup.GreetingInChat = true
		state.Chat = without(state.Chat, chat.Hidden)
	}
	return setup, nil
}

// without leaves out the messages at the given indices, which are sorted.
func without(chat []protocol.ChatMessage, indices []int) []protocol.ChatMessage {
	var kept []protocol.ChatMessage
	for i, message := range chat {
		if _, hidden := slices.BinarySearch(indices, i); !hidden {
			kept = append(kept, message)
		}
	}
	return kept
}

// prepared returns the setup with its defaults filled in and its sets in order.
func (s Setup) prepared() Setup {
	s.State = cmp.Or(s.State, protocol.NewState())
	if len(s.Scripts) == 0 && len(s.Sets) > 0 {
		s.App = cmp.Or(s.App, s.Sets[0].Dialect)
	}
	s.App = cmp.Or(s.App, protocol.Risu)
	s.Sets = bench.OrderSets(s.Sets)
	ownSet := slices.ContainsFunc(s.Sets, func(set *protocol.RuleSet) bool { return set.Dialect == s.App })
	if s.App == protocol.Risu && !ownSet {
		// RisuAI expands macros in each phase, even with no rules.
		s.Sets = slices.Insert(s.Sets, 0, &protocol.RuleSet{Dialect: protocol.Risu, Scope: protocol.ScopeGlobal})
	}
	return s
}
