package pattern

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// outcome describes the first match as "whole|capture|...", or says why there is none.
func outcome(p *Pattern, subject string, limit time.Duration) (text string) {
	job := meter.Start(protocol.Ceilings(limit), func(*protocol.Progress) {})
	defer job.Close()
	var m Matcher
	if stopped := job.Catch(func() {
		found, err := m.Find(job, p, subject, 0, -1)
		switch {
		case err != nil:
			text = err.Error()
		case found.Start < 0:
			text = "no match"
		default:
			text = subject[found.Start:found.End]
			for i, kind := range p.Captures() {
				if c := m.Captures[i]; kind == Text {
					text += "|" + subject[c.Start:c.End]
				} else {
					text += fmt.Sprint("|@", c.Start)
				}
			}
		}
	}); stopped != nil {
		return string(stopped.Kind)
	}
	return text
}

func TestFind(t *testing.T) {
	for _, c := range []struct{ pattern, subject, want string }{
		{"%[HP:(%d+)%]", "a [HP:x] [HP:42]", "[HP:42]|42"},
		{"^%s*(.-)%s*$", "  a b  ", "  a b  |a b"},
		{"%f[%w]cat%f[%W]", "concat cat", "cat"},
		{"%b()", "f(a(b)c) d", "(a(b)c)"},
		{`(["'])(.-)%1`, `say "it's" now`, `"it's"|"|it's`},
		{"()b+()", "abbc", "bb|@1|@3"},
		{"[]^-]+", "a]^-b", "]^-"},
		{"a$b", "a$b", "a$b"},
		{"x[a", "abc", "no match"},
		{"b[a", "abc", "malformed pattern (missing ']')"},
		{"a%", "a", "malformed pattern (ends with '%')"},
		{"(a%1)", "aa", "invalid capture index %1"},
		{"a)", "a", "invalid pattern capture"},
		{strings.Repeat("()", 33), "", "too many captures"},
		{strings.Repeat("a?", 199), strings.Repeat("a", 200), strings.Repeat("a", 199)},
		{strings.Repeat("a?", 200), strings.Repeat("a", 200), "pattern too complex"},
	} {
		if got := outcome(compile(c.pattern), c.subject, time.Minute); got != c.want {
			t.Errorf("%q on %q: got %q, want %q", c.pattern, c.subject, got, c.want)
		}
	}
}

func TestStallStopsAtTheTimeLimit(t *testing.T) {
	p := compile(strings.Repeat("a*", 30) + "b")
	if got := outcome(p, strings.Repeat("a", 100), 10*time.Millisecond); got != "timeout" {
		t.Errorf("got %q", got)
	}
}

// samePlanned fails if planning changes what source does to subject.
func samePlanned(t *testing.T, source, subject string) {
	t.Helper()
	unplanned := compile(source)
	unplanned.first = lead{}
	for i := range unplanned.steps {
		if s := &unplanned.steps[i]; s.code == opStar || s.code == opLazy {
			*s = step{code: s.code, set: s.set}
		}
	}
	got, want := outcome(compile(source), subject, time.Second), outcome(unplanned, subject, time.Second)
	if got != want && got != "timeout" && want != "timeout" {
		t.Errorf("%q on %q: got %q, want %q", source, subject, got, want)
	}
}

func TestPlanningChangesNoResult(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int, parts ...string) string {
		var text strings.Builder
		for range random.IntN(most) {
			text.WriteString(parts[random.IntN(len(parts))])
		}
		return text.String()
	}
	for range 10_000 {
		samePlanned(t,
			some(8, "a", "b", ".", "%d", "%S", "[^a]", "*", "+", "-", "?", "(", ")", "^", "$", "%1", "%bab", "%f[a]", "%f[%W]", "%"),
			some(10, "a", "b", "1", " ", "\x00"))
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("^(%w+)%s*=%s*(.-)$", "key = value")
	f.Add("%f[%a]%b<>[^%]a-z]?()%1", "a<b>c")
	f.Fuzz(samePlanned)
}
