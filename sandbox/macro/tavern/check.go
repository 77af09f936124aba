package tavern

import (
	"fmt"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// The IDs of a [Problem], and of the warnings of an [Engine].
const (
	Unknown     = "unknown-macro"     // the app keeps it as written too
	Unevaluated = "unevaluated-macro" // the app expands it, and the bench cannot
	Unclosed    = "unclosed-macro"
	Arguments   = "macro-arguments"
)

// Problem is a macro that stays as written.
type Problem struct {
	ID, Message string
	// Offset is where the macro starts, in bytes.
	Offset int
}

// Check returns the problems that show without running text, in text order.
func Check(m *meter.Meter, text string) []Problem {
	problems := check(m, piece{text: text}, maxNesting)
	slices.SortStableFunc(problems, func(a, b Problem) int { return a.Offset - b.Offset })
	return problems
}

func check(m *meter.Meter, p piece, levels int) (problems []Problem) {
	if levels == 0 {
		return nil
	}
	tags, unclosed := parse(m, p)
	for _, at := range unclosed {
		m.Poll()
		h, _ := readHead(p.from(at + len("{{")))
		problems = append(problems, Problem{Unclosed, fmt.Sprintf("{{%s has no closing }}, so it stays as written", h.label()), p.at + at})
	}
	for i := 0; i < len(tags); i++ {
		t := &tags[i]
		if t.sigil != 0 {
			problems = append(problems, check(m, t.rest, levels-1)...)
			continue
		}
		if t.closer > 0 {
			i = t.closer
			t.args = append(t.args, p.slice(t.end, tags[i].start))
		}
		if problem, faulty := t.problem(); faulty {
			problem.Offset = p.at + t.start
			problems = append(problems, problem)
		}
		for _, arg := range t.args {
			problems = append(problems, check(m, arg, levels-1)...)
		}
	}
	return problems
}

// label is the name as messages quote it.
func (h head) label() string {
	switch {
	case h.sigil != 0:
		return fmt.Sprintf("%c%.60s", h.sigil, h.name)
	case h.closing:
		return fmt.Sprintf("/%.60s", h.name)
	}
	return fmt.Sprintf("%.60s", h.name)
}

// problem says why the tag, which is no shorthand, cannot run.
func (t *tag) problem() (_ Problem, faulty bool) {
	switch {
	case t.macro == nil && appOnly(t.name):
		return t.problemf(Unevaluated, "is kept as written here, but SillyTavern expands it"), true
	case t.macro == nil:
		return t.problemf(Unknown, "is not a macro of SillyTavern, so it stays as written"), true
	case t.closing:
		return t.problemf(Unclosed, "closes nothing, so it stays as written"), true
	case t.takes(0):
		return Problem{}, false
	case t.macro == conditional && t.takes(1):
		return t.problemf(Unclosed, "has no {{/if}}, so it stays as written"), true
	}
	return t.problemf(Arguments, "takes %s, not %d, so it stays as written", t.macro.arity(), len(t.args)), true
}

func (t *tag) badArgument() Problem {
	return t.problemf(Arguments, "cannot use its argument, so it stays as written")
}

func (t *tag) problemf(id, format string, args ...any) Problem {
	return Problem{ID: id, Message: "{{" + t.label() + "}} " + fmt.Sprintf(format, args...)}
}

func (m *macro) arity() string {
	switch {
	case m.max == 0:
		return "no arguments"
	case m.min == 0:
		return "at most 1 argument"
	case m.max == 1:
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", m.max)
}
