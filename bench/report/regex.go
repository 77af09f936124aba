package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Regex writes what rules did: a trace for one text, a table for a chat, or a list.
func Regex(p *Printer, result *bench.RegexResult) {
	if result.Outputs != nil {
		p.chatTable(result)
	} else {
		p.trace(result)
	}
	if len(result.Changes) > 0 {
		p.Heading("Changes")
		p.Indented(2).Changes(result.Changes)
	}
	if result.Output != nil && (result.Error == nil || result.Stream != nil) {
		p.Heading("Output")
		p.Printf("%s", *result.Output)
	}
	if len(result.Warnings) > 0 || result.Stream != nil || !result.OK {
		p.Printf("")
	}
	p.Warnings(result.Warnings)
	if s := result.Stream; s != nil && result.Error == nil {
		p.Printf("%s no stall in %s", Bold.Of("stream:"), Count(s.Prefixes, "prefix"))
	}
	p.regexErrors(result)
}

func (p *Printer) regexErrors(result *bench.RegexResult) {
	const shown = 10
	for _, failure := range result.Failures[:min(len(result.Failures), shown)] {
		p.Printf("%s message %d: %s", Red.Of("error:"), failure.Index, failure.Error.Message)
	}
	if more := len(result.Failures) - shown; more > 0 {
		p.Printf("and %s", Count(more, "more message"))
	}
	if result.Error != nil && len(result.Failures) == 0 {
		p.Printf("%s %s", Red.Of("error:"), result.Error.Message)
	}
	if result.Stream != nil && result.Stream.Stall != nil {
		p.Printf("  that prefix ends: …%s", OneLine(result.Stream.Stall.Tail))
	}
	for _, rule := range result.Rules {
		if rule.Status == protocol.StatusError && (result.Error == nil || !strings.Contains(result.Error.Message, rule.Error)) {
			p.Printf("%s %s: %s", Red.Of("error:"), rule.Label(), rule.Error)
		}
	}
}

func ruleName(rule *bench.RuleReport) string {
	return OneLine(cmp.Or(rule.Name, fmt.Sprintf("(rule %d)", rule.Row+1)))
}

// trace writes each step under its phase, and then the rules that had none.
func (p *Printer) trace(result *bench.RegexResult) {
	stepped, phase, gap := map[int]bool{}, protocol.Phase(""), ""
	for _, step := range result.Trace {
		if step.Phase != phase {
			p.Printf("%s%s", gap, Bold.Of("Phase "+string(step.Phase)))
			phase, gap = step.Phase, "\n"
		}
		if stepped[step.Rule] = true; step.Rule < 0 {
			p.Printf("  %s macros", Green.Of("●"))
		} else {
			p.Indented(2).ruleOutcome(ruleName(&result.Rules[step.Rule]), &step.Outcome)
		}
		p.Indented(6).ruleStep(&step)
	}
	title := "Not run"
	if result.Output == nil {
		title = "Rules"
	}
	for i := range result.Rules {
		if rule := &result.Rules[i]; !stepped[i] {
			if title != "" {
				p.Printf("%s%s", gap, Bold.Of(title))
			}
			title = ""
			p.Indented(2).ruleOutcome(ruleName(rule), &rule.Outcome)
		}
	}
}

// SkipReason explains the reason for a skip.
func SkipReason(reason string) string {
	return cmp.Or(map[string]string{
		protocol.ReasonPhase:      "it is not for this phase",
		protocol.ReasonNotReached: "the pass ended before it",
		"disabled":                "it is switched off",
		"placement":               "its placement leaves out this kind of text",
		"edit":                    "it does not run on an edit",
		"depth":                   "the depth is outside its bounds",
		"empty-pattern":           "its pattern is empty",
		"empty-text":              "the text is empty",
		"condition":               "its condition does not hold",
		"target":                  "its targets leave out this message",
	}[reason], reason)
}

func (p *Printer) ruleOutcome(name string, o *protocol.Outcome) {
	mark, verdict := Dim.Of("○"), Dim.Of("no match")
	switch {
	case o.Status == protocol.StatusApplied:
		mark, verdict = Green.Of("●"), Green.Of(Count(o.Matches, "match"))
	case o.Status == protocol.StatusError:
		mark, verdict = Red.Of("✗"), Red.Of(OneLine(o.Error))
	case o.Reason == protocol.ReasonNoText:
		verdict = Dim.Of("compiles")
	case o.Status == protocol.StatusSkipped:
		mark, verdict = Dim.Of("-"), Dim.Of("skipped: "+SkipReason(o.Reason))
	}
	took := ""
	if o.Nanos > 0 {
		took = " (" + milliseconds(o.Nanos) + ")"
	}
	p.Printf("%s %s: %s%s", mark, name, verdict, Dim.Of(took))
	if o.Pattern != "" {
		p.Printf("    %s", Cyan.Of("/"+OneLine(o.Pattern)+"/"+o.Flags))
	}
	if units := js.Units(o.Pattern); o.Caret != nil && *o.Caret >= 0 && *o.Caret <= len(units) {
		p.Printf("     %s%s", strings.Repeat(" ", Width(OneLine(js.FromUnits(units[:*o.Caret])))), Red.Of("^"))
	}
}

func milliseconds(nanos int64) string {
	return fmt.Sprintf("%.2f ms", float64(nanos)/float64(time.Millisecond))
}

func (p *Printer) ruleStep(step *bench.RegexStep) {
	const shown = 3
	for _, match := range step.Found[:min(len(step.Found), shown)] {
		var groups strings.Builder
		for i, group := range match.Groups {
			if name := cmp.Or(group.Name, fmt.Sprint(i+1)); group.Start >= 0 {
				fmt.Fprintf(&groups, `  $%s="%s"`, name, group.Text)
			}
		}
		p.Printf(`%s "%s"%s`, Dim.Of(fmt.Sprintf("at %d", match.Start)), OneLine(match.Text), OneLine(groups.String()))
	}
	if more := step.Matches - shown; more > 0 && !step.Clipped {
		p.Printf("%s", Dim.Of("and "+Count(more, "more match")))
	}
	if step.Further {
		p.Printf("%s", Yellow.Of("only the first match counted, and there are more (no g flag)"))
	}
	if step.Clipped {
		p.Printf("%s", Dim.Of("the trace has no room left for this step's text"))
	}
	p.Diff(step.Diff)
}

// chatTable writes hits and time for each rule, and names those that never matched.
func (p *Printer) chatTable(result *bench.RegexResult) {
	p.Printf("%s", Bold.Of(fmt.Sprintf("%8s %8s %12s  %s", "messages", "matches", "time", "rule")))
	var idle []string
	for i := range result.Rules {
		rule := &result.Rules[i]
		p.Printf("%8d %8d %12s  %s", rule.Hits, rule.Matches, milliseconds(rule.Nanos), ruleName(rule))
		if rule.Hits == 0 && rule.Status == protocol.StatusSkipped {
			idle = append(idle, ruleName(rule)+" ("+SkipReason(rule.Reason)+")")
		} else if rule.Hits == 0 {
			idle = append(idle, ruleName(rule))
		}
	}
	p.Printf("\n%s, %s", Count(len(result.Outputs), "message"), Count(len(result.Rules), "rule"))
	if len(idle) > 0 {
		p.Heading("Never matched")
		for _, name := range idle {
			p.Printf("  %s", name)
		}
	}
}
