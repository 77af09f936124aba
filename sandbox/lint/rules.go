package lint

import (
	"fmt"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

func checkRules(m *meter.Meter, set *protocol.RuleSet, state *protocol.State) (findings []protocol.Finding) {
	for n, rule := range new(regex.Engine).Inspect(m, set, state) {
		own := checkRule(m, set.Dialect, &rule)
		if rule.Regexp != nil && !silences(set.RuleName(rule.Row), "stall") {
			own = append(own, findStall(m, rule.Regexp, 1+n*protocol.MaxWitnesses)...)
		}
		for _, f := range own {
			if f.Item = rule.Row; !silences(set.RuleName(rule.Row), f.ID) {
				findings = append(findings, f)
			}
		}
	}
	return findings
}

func checkRule(m *meter.Meter, dialect protocol.Dialect, rule *regex.Inspection) (findings []protocol.Finding) {
	add := func(id string, severity protocol.Severity, message, fix string) {
		findings = append(findings, protocol.Finding{ID: id, Severity: severity, Message: message, Fix: fix})
	}
	// A rule that is switched off, or is an empty heading, is so on purpose.
	if why, ok := map[string][2]string{
		"phase":     {"it is set to no phase that the app runs", "choose a phase"},
		"placement": {"its placement is empty", "tick at least one kind of text"},
		"depth":     {"its minimum depth is above its maximum", "swap the two"},
		"condition": {"its condition names no earlier rule", "name a rule with a lower sortOrder"},
	}[rule.Never]; ok {
		add("never-runs", warning, "it can never run: "+why[0], why[1])
	}
	if rule.Never != "" {
		return findings
	}
	if rule.Broken != "" && !rule.Varies {
		add("bad-rule", fault, rule.Broken, "correct it; the app passes over the rule in silence")
	}
	for _, token := range slices.Compact(rule.MissingGroups) {
		if !rule.Varies {
			add("missing-group", warning, fmt.Sprintf("the replacement has %.80s, but the pattern has no such group", token), "put that part of the pattern in parentheses, or correct the reference")
		}
	}
	for _, w := range rule.Warnings {
		add(w.ID, warning, w.Message, "rewrite the pattern or its flags")
	}
	for _, template := range rule.Templates {
		findings = append(findings, checkMacros(m, dialect, template)...)
	}
	return findings
}

// findStall runs a pattern on texts that may stall it, each as a step from the given one on.
func findStall(m *meter.Meter, re *ecma.Regexp, step int) []protocol.Finding {
	text := ecma.NewText(m)
	for i, witness := range witnesses(re.Root, m.Poll) {
		m.Step(step + i)
		stopped := m.Catch(func() {
			text.Set(witness)
			for s := re.Scan(text, 0); s.Next() && re.Global; {
				m.Poll()
			}
		})
		if stopped != nil {
			m.Step(step + protocol.MaxWitnesses - 1)
			return []protocol.Finding{{
				ID: "stall", Severity: fault, Witness: witness,
				Message: fmt.Sprintf("it %s on a text of %d characters, and would freeze the app", stopped.Message, text.Len()),
				Fix:     `leave one way to match each character: write [\s\S] for (.|\s), and put no repeat directly inside another`,
			}}
		}
	}
	return nil
}
