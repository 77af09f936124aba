// Package lint finds mistakes in scripts, rules and macros without running a script.
//
// A false alarm is a bug, so each check reports only what it is sure of: where a
// script's names or calls cannot be followed, it says nothing. The one thing that
// runs is a rule's pattern, on texts that are built to stall it (witness.go).
package lint

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	fault   = protocol.SeverityError
	warning = protocol.SeverityWarning

	maxFindings = 1000
)

// Run answers a request.
func Run(m *meter.Meter, req *protocol.CheckRequest, state *protocol.State) protocol.Result {
	var findings []protocol.Finding
	switch {
	case req.Script != nil:
		findings = checkScript(m, req)
	case req.Set != nil:
		findings = checkRules(m, req.Set, state)
	}
	for item, text := range req.Texts {
		for _, f := range checkMacros(m, req.Dialect, text) {
			if f.Item = item; !silences(text, f.ID) {
				findings = append(findings, f)
			}
		}
	}
	// Errors have the first claim on the room.
	slices.SortStableFunc(findings, func(a, b protocol.Finding) int { return strings.Compare(string(a.Severity), string(b.Severity)) })
	return protocol.Result{Check: &protocol.CheckResult{Findings: findings[:min(len(findings), maxFindings)]}}
}

// silences reports whether a comment holds "vaude:ignore" and, after it, an id.
func silences(comment, id string) bool {
	_, ids, found := strings.Cut(comment, "vaude:ignore")
	return found && slices.Contains(strings.FieldsFunc(ids, func(c rune) bool { return c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'z') }), id)
}

func checkMacros(m *meter.Meter, dialect protocol.Dialect, text string) (findings []protocol.Finding) {
	add := func(id, message string) {
		fix := "correct the macro; as it is, the app leaves it in the text"
		if f := (protocol.Finding{ID: id, Severity: warning, Message: message, Fix: fix}); len(findings) < maxFindings && !slices.Contains(findings, f) {
			findings = append(findings, f)
		}
	}
	if dialect == protocol.Risu {
		for _, p := range cbs.Check(m, text) {
			add(p.ID, p.Message)
		}
		return findings
	}
	for _, p := range tavern.Check(m, text) {
		if p.ID != tavern.Unevaluated {
			add(p.ID, p.Message)
		}
	}
	return findings
}
