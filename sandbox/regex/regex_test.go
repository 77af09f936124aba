package regex

import (
	"fmt"
	"testing"

	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// A long chat is shared between two cores. That must not show, even if an early
// message changes what a late one reads.
func TestAChatGivesTheSameAsItsMessagesInTurn(t *testing.T) {
	for _, replacement := range []string{"{{random::a::b::c}}$1", "{{incvar::n}}", "{{getvar::n}}"} {
		sets := []*protocol.RuleSet{{Dialect: protocol.SillyTavern, Scope: protocol.ScopeGlobal, SillyTavern: []protocol.TavernRule{
			{ScriptName: "a", FindRegex: `/(\d)7/`, ReplaceString: &replacement, TrimStrings: new([]string), Placement: &[]int{placeCharacter}},
			{ScriptName: "b", FindRegex: `/199/`, ReplaceString: new("{{setvar::late::yes}}"), Placement: &[]int{placeCharacter}},
		}}}
		var texts []protocol.Text
		for i := range 200 {
			texts = append(texts, protocol.Text{Text: fmt.Sprint(i), Index: i, Role: protocol.RoleChar, Phases: []protocol.Phase{protocol.PhaseOutput}})
		}
		run := func(batch int) string {
			m, reported := metered.Start(t, metered.Patient)
			state, hits := protocol.NewState(), 0
			for from := 0; from < len(texts); from += batch {
				hits += new(Engine).Run(m, &protocol.RegexRequest{Sets: sets, Texts: texts[from : from+batch]}, state).Regex.Rules[0].Hits
			}
			m.Close()
			return fmt.Sprint(hits, state.Vars, reported.Texts)
		}
		if got, want := run(len(texts)), run(1); got != want {
			t.Errorf("%s:\n got %s\nwant %s", replacement, got, want)
		}
	}
}

func TestVaudeRefusesPatternsForTheirShape(t *testing.T) {
	m, _ := metered.Start(t, metered.Patient)
	for find, refused := range map[string]bool{
		`(a)\1+`: true, `(a|ab)+`: true, `(a+)+`: true, `(.*b)+`: true, `\:(a+)+`: true,
		`(a+b)+`: false, `(a|b)+`: false, `\[(\d+)\]`: false, `\:a+`: false,
	} {
		if why := vaudeRefusal(m, find); refused != (why != "") {
			t.Errorf("%s: got %q", find, why)
		}
	}
}
