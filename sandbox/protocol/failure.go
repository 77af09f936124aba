package protocol

import "fmt"

// Kind classifies a [Failure].
type Kind string

// The kinds. The last three are ceilings, which a script cannot catch.
const (
	KindSyntax  Kind = "syntax"
	KindRuntime Kind = "runtime"
	KindTimeout Kind = "timeout"
	KindMemory  Kind = "memory"
	KindLimit   Kind = "limit"
)

// IsOwn reports whether a kind is a script's own error, and so no ceiling.
func (k Kind) IsOwn() bool { return k == KindSyntax || k == KindRuntime }

// Failure is a fault of the script or rule under test, not of the bench.
type Failure struct {
	Kind    Kind   `json:"kind"`
	Message string `json:"message"`
	// Line counts from 1 in the author's own script; 0 is unknown.
	Line int `json:"line,omitzero"`
	// Stack lists the author's calls, innermost first.
	Stack []Frame `json:"stack,omitempty"`
}

// Frame is one call in a [Failure]'s stack.
type Frame struct {
	Function string `json:"function"`
	Line     int    `json:"line"`
}

// Failf returns a failure with a formatted message.
func Failf(kind Kind, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Clip cuts a text for a message to that many characters, and marks the cut with "…".
func Clip(text string, most int) string {
	if short := fmt.Sprintf("%.*s", most, text); len(short) < len(text) {
		return short + "…"
	}
	return text
}

func (f *Failure) Error() string { return f.Message }

func (f *Failure) validate() error {
	switch f.Kind {
	case KindSyntax, KindRuntime, KindTimeout, KindMemory, KindLimit:
		return nil
	}
	return fmt.Errorf("unknown error kind %.40q", f.Kind)
}

// Warning is something that the author should know and the app would not say.
type Warning struct {
	// ID is stable and in kebab case, such as "missing-id".
	ID      string `json:"id"`
	Message string `json:"message"`
	Line    int    `json:"line,omitzero"`
}
