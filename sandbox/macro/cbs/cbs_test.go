package cbs

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func start(t testing.TB, limits protocol.Limits) *meter.Meter {
	m := meter.Start(limits, func(*protocol.Progress) {})
	t.Cleanup(m.Close)
	return m
}

func engine(t testing.TB, state *protocol.State) *Engine {
	return New(start(t, protocol.Ceilings(time.Minute)), state)
}

func mustExpand(t *testing.T, e *Engine, text string, options Options) string {
	t.Helper()
	out, err := e.Expand(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// The cases were recorded from the app. Those with lore need the defaults of a
// state file, and run only through the command line.
func TestReferenceCases(t *testing.T) {
	data, err := os.ReadFile("../../../fixtures/cases/risu-macros.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		c := struct {
			ID, Text, Role string
			Index          int
			State          *protocol.State
			Expect         struct{ Output string }
		}{Index: -1, State: protocol.NewState()}
		if err := json.Unmarshal(line, &c, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		got := mustExpand(t, engine(t, c.State), c.Text, Options{Index: c.Index, Role: cmp.Or(c.Role, "char")})
		if got != c.Expect.Output && len(c.State.Lore) == 0 {
			t.Errorf("%s: got %q, want %q", c.ID, got, c.Expect.Output)
		}
	}
}

func TestModes(t *testing.T) {
	const text = "{{setvar::a::1}}{{addvar::a::2}}{{addvar::b::1}}{{setdefaultvar::c::1}}{{comment::x}}{{getvar::a}}{{getvar::b}}{{getvar::c}}"
	for mode, want := range map[Mode]string{
		Regex:   "{{setvar::a::1}}{{addvar::a::2}}{{addvar::b::1}}{{setdefaultvar::c::1}}nullnullnull",
		Display: `<div class="risu-comment">x</div>nullnullnull`,
		SetVars: "3NaNnull",
	} {
		if got := mustExpand(t, engine(t, protocol.NewState()), text, Options{Mode: mode}); got != want {
			t.Errorf("mode %d: got %q, want %q", mode, got, want)
		}
	}
}

func TestEdges(t *testing.T) {
	for text, want := range map[string]string{
		"{{length::{{u::d83c}}{{u::df75}}}} {{upper::{{u::d801}}{{u::dc28}}}}": "2 \U00010400",
		"{{split::🍵::}} {{replace::🍵::::}} {{replace::::::x}}":                 `["\ud83c","\udf75"] 🍵 x`,
		"{{pow::1.1::10}} {{pow::1::x}} {{? (x&&1)+2}}":                        "2.5937424601000023 NaN NaN",
		"{{objectassert::[1]::2::x}} {{objectassert::5::a::b}}":                `[1,null,"x"] {{objectassert::5::a::b}}`,
		"{{file::a::4oI=}} {{role}} {{cbr::Infinity}}":                         "\uFFFD null {{cbr::Infinity}}",
	} {
		if got := mustExpand(t, engine(t, protocol.NewState()), text, Options{Index: -1}); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestFatalMacro(t *testing.T) {
	_, err := engine(t, protocol.NewState()).Expand(`{{#func f}}{{element::{"a":5}::a}}{{/func}}{{call::f}}`, Options{})
	if err == nil || !strings.Contains(err.Error(), "{{element}} found 5") {
		t.Errorf("got %v", err)
	}
}

func TestGuessesAreReportedOnce(t *testing.T) {
	e := engine(t, protocol.NewState())
	got := mustExpand(t, e, "{{screenwidth}}{{screenwidth}} {{maxcontext}} {{img::a}} {{nothing}}", Options{})
	if want := "{{screenwidth}}{{screenwidth}} 4000 {{img::a}} {{nothing}}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if w := e.TakeWarnings(); len(w) != 2 || w[0].ID != "macro-not-evaluated" || w[1].ID != "macro-assumed" {
		t.Errorf("got %v", w)
	}
}

func TestDrawsFollowTheSeed(t *testing.T) {
	draws := func(seed string) string {
		state := protocol.NewState()
		state.Seed = seed
		return mustExpand(t, engine(t, state), strings.Repeat("{{roll::6}}", 200), Options{})
	}
	a := draws("a")
	faces := []byte(a)
	slices.Sort(faces)
	if a != draws("a") || a == draws("b") || string(slices.Compact(faces)) != "123456" {
		t.Errorf("seed a gave %s", a)
	}
}

func TestCeilings(t *testing.T) {
	for text, want := range map[string]protocol.Kind{
		"{{dice::Infinityd6}}":                    protocol.KindTimeout,
		"{{cbr::1e9}}":                            protocol.KindMemory,
		"{{arrayassert::[]::4000000000::x}}":      protocol.KindMemory,
		"{{replace::{{cbr:50000}}::c::$`$'$`$'}}": protocol.KindMemory,
	} {
		limits := protocol.Limits{TimeoutMS: 60_000, Memory: 16 * protocol.MiB}
		if want == protocol.KindTimeout {
			limits.TimeoutMS = 20
		}
		m := start(t, limits)
		stopped := m.Catch(func() { _, _ = New(m, protocol.NewState()).Expand(text, Options{}) })
		if stopped == nil || stopped.Kind != want {
			t.Errorf("%s: got %v, want a failure of kind %s", text, stopped, want)
		}
	}
}

func TestCheck(t *testing.T) {
	for text, want := range map[string][]Problem{
		"{{#if {{getvar::a}}}}{{Get_Var::$1}}{{:else}}{{/if}} {{$1}} {{? $a}} {{// x}} {{#pure}}{{x}}{{/}} a{b{c}} {#if 1\nx#}": nil,
		"a {{getvr::hp}}": {{"unknown-macro", "RisuAI has no macro {{getvr::hp}}, so it stays as text", 2}},
		"{{/if}}":         {{"unknown-macro", "{{/if}} ends no block, so it stays as text", 0}},
		"p{#id}":          {{"unclosed-macro", `"{#" has no }}, so the app takes what follows for a macro`, 1}},
		"{{#when 1}}a":    {{"unclosed-macro", "the block {{#when 1}} has no end tag, so the app shows its body after a <", 0}},
	} {
		if got := Check(start(t, protocol.Ceilings(time.Minute)), text); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func FuzzExpand(f *testing.F) {
	for name := range macros() {
		f.Add(`{{` + name + `::[1,"a"]::2::{"k":"é"} }}`)
	}
	f.Add("{{#each::keep [1,2] as n}}{{#when::a::is::{{slot::n}}}}<user>{{/when}}{{? (1+$a)^2}}{{/each}}{#if 1\nx#}")
	f.Add(`{{#func f}}{{arg::1}}{{/func}}{{call::f::x}}{{#code}}\u0041\n{{/code}}{{#if 0}}{{:else}}`)
	f.Fuzz(func(t *testing.T, text string) {
		state := protocol.NewState()
		state.Chat = []protocol.ChatMessage{{Role: "user", Data: text, Time: 5}}
		m := start(t, protocol.Limits{TimeoutMS: 100, Memory: protocol.MaxMemory})
		_ = m.Catch(func() { // a ceiling is a fair end
			Check(m, text)
			out, _ := New(m, state).subPass(text, Options{Mode: SetVars}, new(int), map[string]string{})
			if Plain(text) && out != text && strings.ToValidUTF8(text, "") == text {
				t.Fatalf("a plain text became %q", out)
			}
		})
	})
}
