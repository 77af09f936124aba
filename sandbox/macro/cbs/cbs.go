// Package cbs expands RisuAI's macros, such as {{getvar::hp}}, with the app's
// own quirks.
//
// An [Engine] serves one job. [Engine.Expand] makes one pass over a text:
// pass.go scans it with a stack of buffers, blocks.go and when.go evaluate
// {{#...}} blocks, calc.go evaluates expressions, and macros.go finds a macro by
// name in one of the tables that the other files hold. [Check] reads a text for
// the linter, and evaluates nothing.
//
// Text is WTF-8; see [js]. Work past a ceiling panics, as the [meter] does.
package cbs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Mode says what becomes of the macros that set variables.
type Mode int

// The modes.
const (
	// Regex keeps them as text. It is the mode of every pass but the two below.
	Regex Mode = iota
	// Display is the pass before a message is shown. It removes them, and turns
	// comments and files into markup.
	Display
	// SetVars is the pass that rewrites stored messages. There they act.
	SetVars
)

// Options describe the message that a text belongs to.
type Options struct {
	Mode Mode
	// Index is the message's place in the chat, or -1.
	Index int
	// Role is empty where the app passes none.
	Role string
	// Greeting is set while the app displays the first message.
	Greeting bool
}

// Engine expands texts in one chat.
type Engine struct {
	random *rand.Rand // made at the first draw
	salt   int

	meter    *meter.Meter
	state    *protocol.State
	defaults map[string]string // nil until a variable is not found
	warnings []protocol.Warning
}

// New returns an engine that reads state, and in mode [SetVars] writes to it.
func New(m *meter.Meter, state *protocol.State) *Engine { return &Engine{meter: m, state: state} }

// Expand makes one pass over text. An error is a [*protocol.Failure]: a macro
// made the app's own pass fail.
func (e *Engine) Expand(text string, options Options) (string, error) {
	if Plain(text) {
		return text, nil
	}
	return e.subPass(text, options, new(int), map[string]string{})
}

// Plain reports whether text holds nothing that a pass would change.
func Plain(text string) bool {
	if strings.IndexByte(text, '{') >= 0 && (strings.Contains(text, "{{") || strings.Contains(text, "{#")) {
		return false
	}
	start, _ := findAngleName(text)
	return start < 0
}

// TakeWarnings returns, each once, the macros met since the last call whose
// value in the app the bench cannot know.
func (e *Engine) TakeWarnings() []protocol.Warning {
	warnings := e.warnings
	e.warnings = nil
	return warnings
}

func (e *Engine) warn(id, format string, args ...any) {
	const maxWarnings = 100
	w := protocol.Warning{ID: id, Message: fmt.Sprintf(format, args...)}
	if len(e.warnings) < maxWarnings && !slices.Contains(e.warnings, w) {
		e.warnings = append(e.warnings, w)
	}
}

// Reseed gives what follows draws of its own, whatever was drawn before.
func (e *Engine) Reseed(salt int) { e.random, e.salt = nil, salt }

// draw depends on the length of the chat too, so that each turn has its own.
func (e *Engine) draw() float64 {
	if e.random == nil {
		e.random = js.Random(fmt.Sprint(len(e.state.Chat), e.salt, " ", e.state.Seed))
	}
	return e.random.Float64()
}
