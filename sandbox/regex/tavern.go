package regex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// tavernList is one set of SillyTavern rules.
type tavernList []*tavernRule

type tavernRule struct {
	*rule
	protocol.TavernRule
	global bool
	places []int

	find     string // what re was read from
	re       *pattern
	template []tavernToken
}

// SillyTavern's placements.
const (
	placeUser      = 1
	placeCharacter = 2
	placeSlash     = 3
	placeWorldInfo = 5
	placeReasoning = 6
)

func newTavernList(set *protocol.RuleSet, base []*rule) (l tavernList) {
	for i, row := range set.SillyTavern {
		r := &tavernRule{rule: base[i], TavernRule: row, global: set.Scope == protocol.ScopeGlobal}
		r.places = slices.Clone(*cmp.Or(row.Placement, new([]int)))
		if r.global {
			r.migrate()
		}
		r.template, r.inspect = readTavernTemplate(*cmp.Or(row.ReplaceString, new(""))), r.inspection
		l = append(l, r)
	}
	return l
}

// migrate converts the two placements that the app has given up.
func (r *tavernRule) migrate() {
	retire := func(old int, alone ...int) bool {
		if !slices.Contains(r.places, old) {
			return false
		}
		if len(r.places) == 1 {
			r.places = alone
		}
		r.places = slices.DeleteFunc(r.places, func(place int) bool { return place == old })
		return true
	}
	if retire(0, placeUser, placeCharacter, placeSlash, placeWorldInfo, placeReasoning) {
		r.MarkdownOnly, r.PromptOnly = true, true
	}
	retire(4, placeSlash)
}

func (l tavernList) rules() (rules []*rule) {
	for _, r := range l {
		rules = append(rules, r.rule)
	}
	return rules
}

const (
	reasonPlacement = "placement"
	missingName     = "a global rule needs a scriptName: the app refuses to import this one"
	missingPlaces   = "the rule has no placement, which makes the app's whole pass fail"
)

func (r *tavernRule) inspection(p *pass) Inspection {
	found := Inspection{Templates: []string{replaceMacros(*cmp.Or(r.ReplaceString, new("")), matchMacro, "$0")}}
	switch {
	case r.global && r.ScriptName == "":
		found.Broken = missingName
	case r.Disabled:
		found.Never = reasonDisabled
	case !r.global && r.Placement == nil:
		found.Broken = missingPlaces
	case len(r.places) == 0:
		found.Never = reasonPlacement
	case r.MinDepth != nil && r.MaxDepth != nil && *r.MinDepth > *r.MaxDepth && *r.MaxDepth >= 0 && (r.MarkdownOnly || r.PromptOnly):
		found.Never = reasonDepth
	case r.FindRegex == "":
		found.Never = reasonEmptyPattern
	default:
		found.pattern, found.Varies = r.prepare(p), r.substitutes() && !tavern.Plain(r.FindRegex)
		for _, token := range r.template {
			if r.re.err == nil && (token.group > r.re.Groups() || token.name != "" && r.re.Numbers(token.name) == nil) {
				found.MissingGroups = append(found.MissingGroups, token.text)
			}
		}
	}
	return found
}

func (l tavernList) run(p *pass) {
	for _, r := range l {
		p.begin(r.rule)
		switch reason := r.skipped(p); {
		case r.global && r.ScriptName == "":
			p.fail(missingName)
		case reason == reasonPlacement && !r.global && r.Placement == nil:
			p.fail(missingPlaces)
		case reason != "":
			p.skip(reason)
		case p.use(r.prepare(p)):
			p.replace(r.re, 0, r.re.Global, func(s *ecma.Scanner) { r.write(p, s) })
		}
		p.end()
	}
}

func (r *tavernRule) skipped(p *pass) string {
	m, place, runs := p.message, placeCharacter, !r.MarkdownOnly && !r.PromptOnly
	switch p.phase {
	case protocol.PhaseDisplay:
		runs = r.MarkdownOnly
	case protocol.PhasePrompt:
		runs = r.PromptOnly
	}
	shown := p.phase == protocol.PhaseDisplay || p.phase == protocol.PhasePrompt
	switch {
	case m.Placement == "slash":
		place = placeSlash
	case m.Placement == "worldinfo":
		place = placeWorldInfo
	case m.Placement == "reasoning":
		place = placeReasoning
	case p.phase == protocol.PhaseInput || shown && m.Role == protocol.RoleUser:
		place = placeUser
	}
	switch {
	case r.Disabled:
		return reasonDisabled
	case !runs:
		return protocol.ReasonPhase
	case !slices.Contains(r.places, place):
		return reasonPlacement
	case m.Edit && !r.RunOnEdit:
		return reasonEdit
	case m.Depth != nil && (shown || !m.Stored) && r.outside(float64(*m.Depth)):
		return reasonDepth
	case r.FindRegex == "":
		return reasonEmptyPattern
	case p.text.Len() == 0:
		return "empty-text"
	}
	return ""
}

func (r *tavernRule) outside(depth float64) bool {
	return r.MinDepth != nil && *r.MinDepth >= -1 && depth < *r.MinDepth || r.MaxDepth != nil && *r.MaxDepth >= 0 && depth > *r.MaxDepth
}

func (r *tavernRule) substitutes() bool { return r.SubstituteRegex == 1 || r.SubstituteRegex == 2 }

// prepare compiles the pattern, again if macros may have changed it.
func (r *tavernRule) prepare(p *pass) *pattern {
	find := r.FindRegex
	if r.substitutes() {
		p.work()
		find = p.tavern.Expand(find, tavern.Options{EscapeRegex: r.SubstituteRegex == 2})
	}
	if r.re == nil || find != r.find {
		r.find, r.re = find, compileLiteral(p, find)
	}
	return r.re
}

// compileLiteral reads a pattern that may stand between slashes, with flags after it.
func compileLiteral(p *pass, find string) *pattern {
	var line string
	for line = range strings.FieldsFuncSeq(find, func(c rune) bool { return c == '\n' || c == '\r' || c == '\u2028' || c == '\u2029' }) {
		break
	}
	last := strings.LastIndexByte(line, '/')
	switch {
	case line == "":
		return refused(find, "the pattern is empty")
	case line[0] != '/' || last < 2:
		return p.compile(line, "")
	}
	flags := line[last+1:]
	if end := strings.IndexFunc(flags, func(c rune) bool { return c|0x20 < 'a' || c|0x20 > 'z' }); end >= 0 {
		flags = flags[:end]
	}
	for i, flag := range flags {
		if !strings.ContainsRune("gimsuxXUAJ", flag) || strings.ContainsRune(flags[:i], flag) {
			p.warn("flags-as-text", "SillyTavern does not know the flags %.20q, so it takes the slashes and the flags as part of the pattern", flags)
			return p.compile(find, "")
		}
	}
	return p.compile(line[1:last], flags)
}
