// Package card is the one place where input is read: cards, modules, presets,
// rule files, scripts, chats, state files and plain text.
//
// A [Reader] knows a file by its content and returns a [File]. Reading runs
// nothing: a script or pattern stays a string. [State] then lays several files
// over each other as the apps would.
//
// read.go tells the containers apart, and png.go, charx.go and risum.go unpack
// them without reading their assets. json.go tells the JSON files apart, and
// character.go, rules.go, chat.go and state.go each read one family.
package card

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Kind is what a file turned out to be, in words that follow "a".
type Kind string

// The kinds.
const (
	KindScript   Kind = "script"
	KindCard     Kind = "card"
	KindModule   Kind = "module"
	KindPreset   Kind = "preset"
	KindRules    Kind = "rules file"
	KindLorebook Kind = "lorebook"
	KindChat     Kind = "chat"
	KindState    Kind = "state file"
)

// File is what one file holds. It does not change once read, so any number of
// runs may share it.
type File struct {
	// Name is what messages call the file.
	Name string
	Kind Kind
	// App is the app that the file is for, or empty if nothing in it says.
	App protocol.Dialect
	// Scripts are in the order in which they run. One inside a card or module
	// is named FILE#lua, and the next FILE#lua2.
	Scripts []*protocol.Script
	// LowLevel is a card's or module's low-level switch.
	LowLevel bool
	// Set is nil if the file has no rules.
	Set *protocol.RuleSet
	// RulesJSON is a rules file that holds Set, with each rule as it was
	// written: unknown keys and the order of keys are kept.
	RulesJSON []byte
	// Hidden lists the indices of a chat's messages that SillyTavern leaves out
	// of the prompt and does not count for depth.
	Hidden []int
	// Warnings say what the bench or the app passes over. Each names the file.
	Warnings []protocol.Warning

	rules     []*document.Node // one for each row of Set
	packed    bool             // the JSON was inside a container
	onTop     bool             // see [File.OnTop]
	greetings []string         // a card's alternates
	greeting  int              // which of them a chat chose, from 1
	overlay   Overlay          // a state file's
	supply    func(*protocol.State)
}

// maxWarnings keeps a file with one fault in every rule from filling the screen.
const maxWarnings = 50

// The ids of a [File]'s warnings.
const (
	WarnBlockTriggers = "block-triggers"
	WarnUnknownKey    = "unknown-key"
	WarnUnknownValue  = "unknown-value"
	WarnOutFile       = "out-file"
	WarnOtherApp      = "other-app-rules"
	WarnFirstChat     = "first-chat-only"
)

// warn adds a warning, at a value if at is not nil.
func (f *File) warn(id string, at *document.Node, format string, args ...any) {
	if len(f.Warnings) == maxWarnings {
		return
	}
	f.Warnings = append(f.Warnings, protocol.Warning{ID: id, Message: f.placeOf(at).String() + ": " + fmt.Sprintf(format, args...)})
}

func (f *File) placeOf(n *document.Node) document.Place {
	if n == nil || f.packed {
		return document.Place{File: f.Name}
	}
	return n.KeyPlace()
}

// RulePlace is where a row of Set starts. Inside a container, which no editor
// shows, it has no line.
func (f *File) RulePlace(row int) document.Place { return f.placeOf(f.rules[row]) }

// NeedScripts returns an error that says what the file is, unless it has a script.
func (f *File) NeedScripts() error {
	switch {
	case len(f.Scripts) > 0:
		return nil
	case f.Kind == KindCard || f.Kind == KindModule:
		return fmt.Errorf("%s is a %s with no Lua scripts%s", f.Name, f.Kind, f.instead())
	}
	return fmt.Errorf("%s is a %s, not a script, card or module%s", f.Name, f.Kind, f.instead())
}

// NeedRules returns an error that says what the file is, unless it has rules.
func (f *File) NeedRules() error {
	switch {
	case f.Set != nil:
		return nil
	case f.Kind == KindScript:
		return fmt.Errorf("%s is a script or plain text, not JSON or a card, so it has no regex rules", f.Name)
	}
	return fmt.Errorf("%s is a %s with no regex rules%s", f.Name, f.Kind, f.instead())
}

// NeedChat returns an error that says what the file is, unless it is a chat or
// a state file.
func (f *File) NeedChat() error {
	if f.Kind == KindChat || f.Kind == KindState {
		return nil
	}
	return fmt.Errorf("%s is a %s, not a chat export or a state file", f.Name, f.Kind)
}

// instead ends a refusal with what the file does hold.
func (f *File) instead() string {
	hint := ""
	switch {
	case f.Set != nil:
		hint = `; "vaude bench regex" runs its rules`
	case len(f.Scripts) > 0:
		hint = `; "vaude bench lua" runs its script`
	case f.Kind == KindChat:
		hint = "; give it to --chat or --state"
	case f.Kind == KindState || f.Kind == KindLorebook:
		hint = "; give it to --state"
	}
	if slices.ContainsFunc(f.Warnings, func(w protocol.Warning) bool { return w.ID == WarnBlockTriggers }) {
		hint += "; it uses block triggers, which the bench does not run"
	}
	return hint
}

// InOrder returns the files as the apps layer them: loose rules, presets,
// cards, loose scripts, modules, and then what only supplies state. Files of
// one kind keep their order.
func InOrder(files []*File) []*File {
	order := []Kind{KindRules, KindPreset, KindCard, KindScript, KindModule, KindLorebook, KindChat, KindState}
	rank := func(f *File) int {
		if f.onTop {
			return len(order) - 1
		}
		return slices.Index(order, f.Kind)
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *File) int {
		return cmp.Compare(rank(a), rank(b))
	})
}

// OnTop returns a copy of a chat that [InOrder] ranks with state files, so that
// it wins over those given before it. Any other file is returned as it is.
func (f *File) OnTop() *File {
	if f.Kind != KindChat {
		return f
	}
	raised := *f
	raised.onTop = true
	return &raised
}

// Warnings returns all of the files' warnings.
func Warnings(files ...*File) []protocol.Warning {
	var warnings []protocol.Warning
	for _, f := range files {
		warnings = append(warnings, f.Warnings...)
	}
	return warnings
}

// Apply lays what the file supplies over a state.
func (f *File) Apply(state *protocol.State) {
	if f.supply != nil {
		f.supply(state)
	}
}

// State returns the state that the files supply together, each laid over those
// before it in [InOrder]. It refuses a state that is past a ceiling.
func State(files ...*File) (*protocol.State, error) {
	state := protocol.NewState()
	var greetings []string
	for _, f := range InOrder(files) {
		if f.Kind == KindCard {
			greetings = f.greetings
		}
		if f.greeting > 0 && f.greeting <= len(greetings) {
			state.Character.FirstMessage = greetings[f.greeting-1]
		}
		f.Apply(state)
		if err := state.Validate(); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	return state, nil
}
