package suite

import (
	"cmp"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// matchesPattern expects a match of a JavaScript pattern. A suite may come from
// anyone, so the pattern runs in the worker, as a rule that changes nothing.
func matchesPattern(n *document.Node) (check, error) {
	pattern, err := someText(n)
	rule := protocol.VaudeRule{Find: pattern, Phases: []string{string(protocol.PhaseDisplay)},
		Enabled: true, UseFlags: true, FirstMatchOnly: true, Overlay: true}
	if last := strings.LastIndex(pattern, "/"); last > 1 && pattern[0] == '/' && strings.Trim(pattern[last+1:], "gimsuv") == "" {
		rule.Find, rule.Flags = pattern[1:last], pattern[last+1:]
	}
	set := &protocol.RuleSet{Name: "the expectation", Dialect: protocol.Vaude, Scope: protocol.ScopeGlobal, Vaude: []protocol.VaudeRule{rule}}
	return func(j *judge, got value) []Failure {
		matched, fault := j.match(set, got.texts())
		switch {
		case fault != "":
			j.broken = append(j.broken, failureAt(n, got.path, "cannot be matched with "+brief(n)+": "+fault))
		case !matched:
			return j.mismatch(n, got, "should match %s", brief(n))
		}
		return nil
	}, err
}

// match reports whether the set's one rule matches any text, or why it could not tell.
func (j *judge) match(set *protocol.RuleSet, texts []string) (matched bool, fault string) {
	job := bench.RulesJob{RegexRequest: protocol.RegexRequest{Sets: []*protocol.RuleSet{set}}}
	for _, text := range texts {
		job.Texts = append(job.Texts, protocol.Text{Text: text, Role: protocol.RoleChar, Index: -1, Phases: []protocol.Phase{protocol.PhaseDisplay}})
	}
	reply, err := bench.RunRules(j.ctx, j.workers, job)
	switch {
	case err != nil:
		j.err = cmp.Or(j.err, err)
		return false, err.Error()
	case reply.Error != nil:
		return false, reply.Error.Message
	}
	return reply.Rules[0].Hits > 0, reply.Rules[0].Error
}
