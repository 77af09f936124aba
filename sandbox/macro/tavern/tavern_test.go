package tavern

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func testEngine(t testing.TB, timeout time.Duration) *Engine {
	m := meter.Start(protocol.Ceilings(timeout), func(*protocol.Progress) {})
	t.Cleanup(m.Close)
	state := protocol.NewState()
	state.Character = protocol.Character{Name: "Dr. K", Description: " {{char}} bakes{{scenario}}.\r\nDaily. ", Scenario: "A mill"}
	state.Persona.Name = "Jo"
	state.Note, state.Now = "{{user}}", "2026-03-08T15:07:09Z"
	state.Vars = map[string]string{"hp": "012", "off": "OFF", "word": "a.b", "list": `[1.0, "a"]`, "zero": "0", "raw": "{{user}}"}
	state.Globals = map[string]string{"g": "on"}
	state.Chat = []protocol.ChatMessage{{Role: "char", Data: "Hi."}, {Role: "user", Data: "Yo."}}
	return New(m, state)
}

func TestExpand(t *testing.T) {
	for _, c := range [][2]string{
		{"{{ USER }} <BOT> <Char> <charifnotgroup> <b>", "Jo Dr. K Dr. K Dr. K <b>"},
		{`{{{user}}} \{\{user\}\} }} {{ {{user}} {{user.x}}`, "{Jo} {{user}} }} {{ Jo {{user.x}}"},
		{"{{nope:: {{user}} ::x}} {{char::x}} {{getvar}} {{reverse::{{user}}", "{{nope:: Jo ::x}} {{char::x}} {{getvar}} {{reverse::Jo"},
		{"{{space::-1}}{{space::x}}{{setvar::::1}}", "{{space::-1}}{{space::x}}{{setvar::::1}}"},
		{"{{description}}|{{authorsNote}}|{{getvar::raw}}", "Dr. K bakes.\nDaily.|{{user}}|{{user}}"},
		{"{{lastMessage}}{{lastUserMessage}}{{lastCharMessage}}{{lastMessageId}}", "Yo.Yo.Hi.1"},
		{"a{{newline::2}}{{space}}{{noop}}{{// x}}{{comment::x}}{{//}}x{{///}}b", "a\n\n b"},
		{"a \r\n\n{{TRIM}}\nb{{trim}} c {{/trim}}{{reverse a::😀b}}", "a bcb😀::a"},
		{"{{time}}|{{date}}|{{weekday}}|{{isotime}}|{{isodate}}|{{time_UTC-16}}", "3:07 PM|March 8, 2026|Sunday|15:07|2026-03-08|11:07 PM"},
		{"{{random::a}}{{pick: b }}{{random:c\\,d}}{{random}}|{{roll::3d1+2}}|{{roll 1}}|{{roll::x}}", "abc,d|5|1|"},

		{"{{if .hp}} a {{else}} b {{/if}}{{if .off}}c{{else}}d{{/IF}}{{if ! $g}}e{{/if}}{{if::persona::f}}", "ad"},
		{"{{if 1}}{{if 0}}a{{else}}b{{/if}}{{if::1::c}}{{else}}d{{/if}}", "bc"},
		{"{{if 0}}{{setvar::hp::1}}{{/if}}{{.hp}}", "12"},
		{"{{if 1}}\n    a\n      b\n  c\n{{/if}}|{{#if 1}} a {{/if}}", "a\n  b\nc| a "},
		{"{{if 1}}a{{if 1}}b{{/if}} {{/reverse}}", "{{if 1}}ab {{/reverse}}"},
		{"{{setvar k}}\n  {{user}}\n  b\n{{/setvar}}{{.k}}", "Jo\nb"},

		{"{{getvar::hp}} {{getvar:hp}} {{getvar hp}} {{$g}} {{varexists::no}} {{globalvarexists::g}}", "12 12 12 on false true"},
		{"{{addvar::hp::-2.5}}{{.hp}} {{addvar::hp::x}}{{.hp}} {{addvar::zero::x}}{{.zero}} {{incvar::word}}", "9.5 9.5x x a.b1"},
		{"{{addvar::list::2}}{{incvar::list}}", `[1,"a","2",1]`},
		{"{{.n++}} {{.n--}} {{.n += 5}}{{.n -= 2}}{{.n}} {{.my-var = <user>}}{{.my-var}}", "1 0 3 Jo"},
		{"{{.hp == 12}} {{.hp != 12}} {{.hp < 9}} {{.hp >= 12}} {{.word <= 1}} {{.no > -1}}", "true false false true false true"},
		{"{{.off || a}} {{.off ?? a}} {{.no ??= b}} {{.no}} {{.zero ||= c}} {{.zero}} {{.hp || {{.hp++}} }}{{.hp}}", "a OFF b b c c 1212"},
	} {
		if got := testEngine(t, time.Minute).Expand(c[0], Options{}); got != c[1] {
			t.Errorf("%q\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestWritesReachTheState(t *testing.T) {
	e := testEngine(t, time.Minute)
	e.Expand("{{flushglobalvar::g}}{{$a = 007}}{{decglobalvar::b}}", Options{})
	if want := map[string]string{"a": "007", "b": "-1"}; !maps.Equal(e.state.Globals, want) {
		t.Errorf("got %v, want %v", e.state.Globals, want)
	}
}

func TestOptions(t *testing.T) {
	e := testEngine(t, time.Minute)
	got := e.Expand(`{{char}}+{{.word}} {{reverse::{{getvar::word}}}}{{newline}}\{2\}`, Options{EscapeRegex: true})
	if want := `Dr\. K+a.b b\.\\a\n{2}`; got != want {
		t.Errorf("escaped: got %q, want %q", got, want)
	}
	if got := e.Expand("{{char}} <bot>", Options{Char: "Jo"}); got != "Jo Jo" {
		t.Errorf("another name: got %q", got)
	}
}

func TestDrawsRepeatAndCoverTheChoices(t *testing.T) {
	const text = "{{random::a::b::c}}{{roll::d3}}"
	first, second := testEngine(t, time.Minute), testEngine(t, time.Minute)
	draws, picks := map[string]bool{}, map[string]bool{}
	for i := range 200 {
		got := first.Expand(text, Options{})
		if again := second.Expand(text, Options{}); again != got {
			t.Fatalf("the same seed gave %q and %q", got, again)
		}
		draws[got] = true
		pick := "{{pick::a::b::c}}{{//" + strconv.Itoa(i) + "}}"
		got = first.Expand(pick, Options{})
		if again := first.Expand(pick, Options{}); again != got {
			t.Fatalf("%s gave %q and %q", pick, got, again)
		}
		picks[got] = true
	}
	if len(draws) != 9 || len(picks) != 3 {
		t.Errorf("got %v and %v", draws, picks)
	}
}

func TestMacrosKeptAsWrittenAreReportedOnce(t *testing.T) {
	e := testEngine(t, time.Minute)
	e.Expand("{{model}} {{model}} {{user}} {{if 0}}{{timeDiff}}{{/if}}", Options{})
	want := []protocol.Warning{{ID: Unevaluated, Message: "{{model}} is kept as written here, but SillyTavern expands it"}}
	if got := e.TakeWarnings(); !slices.Equal(got, want) || e.TakeWarnings() != nil {
		t.Errorf("got %v, want %v once", got, want)
	}
}

func TestCheck(t *testing.T) {
	got := Check(testEngine(t, time.Minute).meter, "{{if 0}}{{usr}}{{else}}{{/if}}{{.x = {{getvar}}}}{{if 1}}{{char")
	want := []Problem{
		{Unknown, "{{usr}} is not a macro of SillyTavern, so it stays as written", 8},
		{Arguments, "{{getvar}} takes 1 argument, not 0, so it stays as written", 37},
		{Unclosed, "{{if}} has no {{/if}}, so it stays as written", 49},
		{Unclosed, "{{char has no closing }}, so it stays as written", 57},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
	if got := Check(testEngine(t, time.Minute).meter, "a {{char} b"); len(got) != 1 || got[0].ID != Unclosed || got[0].Offset != 2 {
		t.Errorf("a missing brace: got %v", got)
	}
}

func TestCeilings(t *testing.T) {
	for _, c := range []struct {
		text    string
		timeout time.Duration
		want    protocol.Kind
	}{
		{"{{roll::999999999999d6}}", 20 * time.Millisecond, protocol.KindTimeout},
		{"{{space::99999999999999999999}}", time.Minute, protocol.KindMemory},
		{"{{.a=x}}" + strings.Repeat("{{.a={{.a}}{{.a}}}}", 40), time.Minute, protocol.KindMemory},
		{strings.Repeat("{{reverse::", 1000) + strings.Repeat("}}", 1000), time.Minute, protocol.KindLimit},
	} {
		e := testEngine(t, c.timeout)
		if stop := e.meter.Catch(func() { e.Expand(c.text, Options{}) }); stop == nil || stop.Kind != c.want {
			t.Errorf("%.40s: stopped by %v, want %s", c.text, stop, c.want)
		}
	}
}

func FuzzExpand(f *testing.F) {
	f.Add("{{if !.hp}} a {{else}}{{#setvar k}}<user>{{/setvar}}{{/if}}{{pick:a,b}}\n{{trim}}", false)
	f.Add(`{{{.list += {{roll::d6}}}}\{ {{//}}{{///}} {{time_UTC+2}} {{nope::{{description}}::b}}`, true)
	f.Fuzz(func(t *testing.T, text string, escape bool) {
		e := testEngine(t, time.Second)
		_ = e.meter.Catch(func() { // a ceiling is a fair end
			for _, p := range Check(e.meter, text) {
				if !strings.HasPrefix(text[p.Offset:], "{{") {
					t.Errorf("%v does not point at a macro", p)
				}
			}
			x := expansion{Engine: e, opts: Options{EscapeRegex: escape}, whole: text}
			if got := x.resolve(piece{text: text}); Plain(text) && got != text {
				t.Errorf("a plain text became %q", got)
			}
		})
	})
}
