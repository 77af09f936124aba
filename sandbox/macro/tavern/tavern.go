// Package tavern expands SillyTavern's macros, as its current engine does.
//
// [Engine.Expand] is one expansion. syntax.go finds the tags of a text and pairs
// openers with closers, expand.go runs them, and macros.go is the table of
// names, with variables.go and chance.go behind it. [Check] reads a text
// without running it.
//
// Only one level of a text is parsed at a time: an argument or a body is parsed
// when it is expanded, so a branch that is not taken costs one scan.
package tavern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// maxWarnings bounds the reports kept between two calls of TakeWarnings.
const maxWarnings = 100

// Engine expands macros against one state, which it changes in place.
type Engine struct {
	meter    *meter.Meter
	state    *protocol.State
	random   *rand.Rand // made at the first draw
	salt     int
	warnings []protocol.Warning
}

// Options vary one expansion.
type Options struct {
	// EscapeRegex escapes each macro's result for use in a pattern, at every
	// level of nesting. Shorthands such as {{.x}} are left as they are.
	EscapeRegex bool
	// Char, if not empty, stands in for the character's name.
	Char string
}

// New returns an engine that works under m.
func New(m *meter.Meter, state *protocol.State) *Engine {
	return &Engine{meter: m, state: state}
}

// Expand returns text with its macros run. Past a ceiling it panics as the
// meter does.
func (e *Engine) Expand(text string, opts Options) string {
	if Plain(text) {
		return text
	}
	x := expansion{Engine: e, opts: opts, whole: text}
	return x.resolve(piece{text: text})
}

// TakeWarnings returns the macros that were kept as written since the last
// call, each once.
func (e *Engine) TakeWarnings() []protocol.Warning {
	taken := e.warnings
	e.warnings = nil
	return taken
}

// Plain reports whether text has nothing that an expansion acts on.
func Plain(text string) bool {
	return !strings.Contains(text, "{{") && !strings.Contains(text, `\{`) && !strings.Contains(text, `\}`) &&
		nextMarker(text) < 0
}

// markers are the names that may also be written in angle brackets.
var markers = [...]string{"<user>", "<char>", "<bot>", "<group>", "<charIfNotGroup>"}

// nextMarker returns the offset of the first of the markers in text, or -1.
func nextMarker(text string) int {
	for at := 0; ; at++ {
		skip := strings.IndexByte(text[at:], '<')
		if skip < 0 {
			return -1
		}
		at += skip
		for _, marker := range markers {
			if end := at + len(marker); end <= len(text) && text[end-1] == '>' && strings.EqualFold(text[at:end], marker) {
				return at
			}
		}
	}
}

var oldTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\{\{time_(UTC[+-]\d+)\}\}`) })

// modernize rewrites the older spellings as macros.
func modernize(text string) string {
	if strings.Contains(text, "_") && strings.Contains(strings.ToLower(text), "{{time_") {
		text = oldTime().ReplaceAllString(text, "{{time::$1}}")
	}
	var out strings.Builder
	for at := nextMarker(text); at >= 0; at = nextMarker(text) {
		name, rest, _ := strings.Cut(text[at+1:], ">")
		if strings.EqualFold(name, "bot") {
			name = "char"
		}
		out.WriteString(text[:at])
		out.WriteString("{{" + name + "}}")
		text = rest
	}
	if out.Len() == 0 {
		return text
	}
	return out.String() + text
}

// trimMark is what {{trim}} leaves for [finish] to act on.
const trimMark = "{{trim}}"

var trimPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(?:\r?\n)*\{\{trim\}\}(?:\r?\n)*`) })

var unescapeBraces = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer(`\{`, "{", `\}`, "}") })

// finish is the last step of an expansion.
func finish(text string) string {
	if strings.Contains(text, `\`) {
		text = unescapeBraces().Replace(text)
	}
	if strings.Contains(text, "{{") && strings.Contains(strings.ToLower(text), trimMark) {
		text = trimPattern().ReplaceAllString(text, "")
	}
	return text
}

var regexEscaper = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"\n", `\n`, "\r", `\r`, "\t", `\t`, "\v", `\v`, "\f", `\f`, "\x00", `\0`}
	for special := range strings.SplitSeq(`.^$*+?{}[]\/|()`, "") {
		pairs = append(pairs, special, `\`+special)
	}
	return strings.NewReplacer(pairs...)
})
