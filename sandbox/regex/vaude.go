package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// vaudeList is one set of Vaude rules.
type vaudeList struct {
	set  *protocol.RuleSet
	list []*vaudeRule
}

type vaudeRule struct {
	*rule
	*protocol.VaudeRule
	earlier []*vaudeRule    // those that its condition names
	status  protocol.Status // in this pass; empty if it was dropped

	find     string // what re was made from
	re       *pattern
	template []vaudeToken
}

// The app's own limits.
const (
	vaudeMaxField   = 10_000
	vaudeMaxMatches = 1000
	vaudeMaxText    = 200_000
	vaudeMaxTime    = 100 * time.Millisecond
)

const reasonCondition = "condition"

func newVaudeList(set *protocol.RuleSet, base []*rule) *vaudeList {
	l := &vaudeList{set: set}
	for i := range set.Vaude {
		l.list = append(l.list, &vaudeRule{rule: base[i], VaudeRule: &set.Vaude[i]})
	}
	slices.SortStableFunc(l.list, func(a, b *vaudeRule) int { return cmp.Compare(a.SortOrder, b.SortOrder) })
	for i, r := range l.list {
		r.inspect = r.inspection
		for _, other := range l.list[:i] {
			if r.Condition != nil && other.ID == r.Condition.RuleID {
				r.earlier = append(r.earlier, other)
			}
		}
	}
	return l
}

func (l *vaudeList) rules() (rules []*rule) {
	for _, r := range l.list {
		rules = append(rules, r.rule)
	}
	return rules
}

func (r *vaudeRule) inspection(p *pass) (found Inspection) {
	runs := func(phase string) bool {
		return slices.Contains([]string{"input", "output", "prompt", "display", "lorebook", "reasoning", "slash"}, phase)
	}
	switch {
	case !r.Enabled:
		found.Never = reasonDisabled
	case r.Condition != nil && r.earlier == nil:
		found.Never = reasonCondition
	case !slices.ContainsFunc(r.Phases, runs):
		found.Never = protocol.ReasonPhase
	case r.MinDepth != nil && r.MaxDepth != nil && *r.MinDepth > *r.MaxDepth:
		found.Never = reasonDepth
	default:
		if found.pattern = r.prepare(p); r.re.err == nil {
			found.MissingGroups = missingGroups(r.re, r.Replace)
		}
	}
	return found
}

// expandNames expands Vaude's two macros, with their values passed through escape.
func (p *pass) expandNames(text string, escape func(string) string) string {
	char, user := escape(p.state.Character.Name), escape(p.state.Persona.Name)
	p.meter.Reserve(len(text) + strings.Count(text, "{{")*max(len(char), len(user)))
	return replaceMacros(text, "{{char}}", char, "{{user}}", user)
}

func asItIs(text string) string { return text }

func escapeRegex(text string) string {
	var escaped []byte
	for _, c := range []byte(text) {
		if strings.IndexByte(`.*+?^${}()|[]\`, c) >= 0 {
			escaped = append(escaped, '\\')
		}
		escaped = append(escaped, c)
	}
	return string(escaped)
}

func (l *vaudeList) run(p *pass) {
	scene := p.request.Scene
	if scene && p.phase == protocol.PhaseDisplay {
		p.rewrite(p.expandNames(p.text.String(), asItIs))
	}
	if !scene && l.set.Off {
		p.warn("scene-differs", "%s is switched off, so in a chat none of its rules run", l.set.Name)
	}
	if p.text.Len() > vaudeMaxText {
		p.warn("app-refuses", "Vaude runs no rule on a text of over 200,000 characters")
	}
	edits := p.edits
	for _, r := range l.list {
		p.begin(r.rule)
		if reason := r.skipped(p, l.set.Off); reason != "" {
			p.skip(reason)
		} else if p.use(r.prepare(p)) {
			r.apply(p)
		}
		if r.status = p.outcome.Status; scene && (p.outcome.Reason == reasonDisabled || p.outcome.Reason == protocol.ReasonPhase) {
			r.status = ""
		}
		p.end()
	}
	inserts := func(r *vaudeRule) bool { return r.status != "" && strings.Contains(r.Replace, "{{") }
	if scene && edits != p.edits && (p.phase == protocol.PhaseDisplay || slices.ContainsFunc(l.list, inserts)) {
		p.rewrite(p.expandNames(p.text.String(), asItIs))
	}
}

func (r *vaudeRule) holds() bool {
	for _, other := range slices.Backward(r.earlier) {
		if other.status != "" {
			return other.status == protocol.StatusApplied == r.Condition.Matched
		}
	}
	return r.Condition == nil
}

func (r *vaudeRule) skipped(p *pass, off bool) string {
	m, scene := p.message, p.request.Scene
	phase := cmp.Or(strings.Replace(m.Placement, "worldinfo", "lorebook", 1), string(p.phase))
	switch {
	case !scene && !r.holds():
		return reasonCondition
	case !r.Enabled || scene && off:
		return reasonDisabled
	case !slices.Contains(r.Phases, phase) || scene && p.phase != protocol.PhaseDisplay && p.phase != protocol.PhasePrompt:
		return protocol.ReasonPhase
	case !r.holds():
		return reasonCondition
	case m.Depth != nil && (r.MinDepth != nil && float64(*m.Depth) < *r.MinDepth || r.MaxDepth != nil && float64(*m.Depth) > *r.MaxDepth):
		return reasonDepth
	case m.Edit && !r.RunOnEdit:
		return reasonEdit
	case scene && p.text.Len() == 0:
		return "empty-text"
	}
	role := strings.Replace(m.Role, protocol.RoleChar, "assistant", 1)
	aimed := (len(r.Targets) == 0 || slices.Contains(r.Targets, phase)) &&
		(len(r.MessageRoles) == 0 || p.phase != protocol.PhasePrompt || slices.Contains(r.MessageRoles, role))
	if !aimed && scene {
		return "target"
	} else if !aimed {
		p.warn("scene-differs", "in a chat its targets or message_roles would skip it here")
	}
	return ""
}

// prepare compiles the pattern, again if macros have changed it.
func (r *vaudeRule) prepare(p *pass) *pattern {
	find := r.Find
	switch {
	case p.request.Scene && p.phase == protocol.PhaseDisplay:
	case r.SubstituteFind == "raw":
		find = p.expandNames(find, asItIs)
	case r.SubstituteFind == "escaped":
		find = p.expandNames(find, escapeRegex)
	}
	if r.re != nil && r.find == find {
		return r.re
	}
	flags := ""
	if r.UseFlags {
		letters, _ := cutTags(r.Flags)
		flags = knownFlags(letters)
	}
	flags, r.find = cmp.Or(flags, "g"), find
	switch {
	case js.Trim(r.Find) == "":
		r.re = refused(r.Find, "the pattern is empty")
	case max(js.Length(r.Find), js.Length(r.Replace)) > vaudeMaxField:
		r.re = refused(r.Find, fmt.Sprintf("the pattern or the replacement is over %d characters long", vaudeMaxField))
	default:
		if r.re = p.compile(r.Find, flags); r.re.err == nil {
			r.re = p.compile(find, flags)
		}
	}
	if r.re.err == nil {
		r.template = readVaudeTemplate(r.re, r.Replace)
		if why := vaudeRefusal(p.meter, r.Find); why != "" {
			p.warn("app-refuses", "Vaude refuses this pattern for its shape: %s", why)
		}
	}
	return r.re
}

func (r *vaudeRule) apply(p *pass) {
	replaced := p.replace(r.re, 0, r.re.Global && !r.FirstMatchOnly, func(s *ecma.Scanner) {
		if p.outcome.Matches > vaudeMaxMatches {
			p.fail(fmt.Sprintf("the rule has over %d matches", vaudeMaxMatches))
		} else {
			r.write(p, s)
		}
	})
	if replaced && time.Since(p.started) > vaudeMaxTime {
		p.warn("app-refuses", "it took over %v here; if it does in Vaude, the app drops its result", vaudeMaxTime)
	}
	switch {
	case r.Overlay && replaced:
		p.text.Undo()
	case r.SubstituteFind == "after" && !r.Overlay && p.outcome.Status != protocol.StatusError && strings.Contains(p.text.Sketch(), "{{"):
		p.set(p.expandNames(p.text.String(), asItIs))
	}
}
