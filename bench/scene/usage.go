package scene

import (
	"slices"
	"time"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Usage is what ran, how often and for how long.
type Usage struct {
	Hooks []HookUsage `json:"hooks"`
	Rules []RuleUsage `json:"rules"`
	// Lines has the hits of each line that can run, if [Options.Cover] is set.
	Lines map[*protocol.Script]map[int]int `json:"-"`
}

// HookUsage is one script's runs for one event. The time includes the way to
// the worker and back.
type HookUsage struct {
	File  string `json:"file"`
	Event string `json:"event"`
	Calls int    `json:"calls"`
	Nanos int64  `json:"nanos"`
}

// RuleUsage is one rule's turns, summed up.
type RuleUsage struct {
	bench.RuleReport
	// In is the rule's set.
	In *protocol.RuleSet `json:"-"`
}

func (u *Usage) addHook(script *protocol.Script, event string, took time.Duration) {
	i := slices.IndexFunc(u.Hooks, func(h HookUsage) bool { return h.File == script.Name && h.Event == event })
	if i < 0 {
		i, u.Hooks = len(u.Hooks), append(u.Hooks, HookUsage{File: script.Name, Event: event})
	}
	u.Hooks[i].Calls++
	u.Hooks[i].Nanos += took.Nanoseconds()
}

func (u *Usage) addLines(script *protocol.Script, lines []protocol.LineHits) {
	for _, line := range lines {
		if u.Lines == nil {
			u.Lines = map[*protocol.Script]map[int]int{}
		}
		if u.Lines[script] == nil {
			u.Lines[script] = map[int]int{}
		}
		u.Lines[script][line.Line] += line.Hits
	}
}

// addRules adds a pass. Every pass of a scene lists the same rules.
func (u *Usage) addRules(sets []*protocol.RuleSet, rules []bench.RuleReport) {
	for i, rule := range rules {
		if i == len(u.Rules) {
			u.Rules = append(u.Rules, RuleUsage{rule, sets[rule.Set]})
			continue
		}
		u.Rules[i].Add(&rule.Outcome)
		u.Rules[i].Hits += rule.Hits
	}
}
