package suite

import (
	"maps"
	"slices"
	"sync"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Coverage is what the tests ran, over all suites.
type Coverage struct {
	Scripts []ScriptCoverage `json:"scripts"`
	Rules   []RuleCoverage   `json:"rules"`
}

// ScriptCoverage has each line of a script that can run. It has none if no
// test loaded the script.
type ScriptCoverage struct {
	File  string              `json:"file"`
	Lines []protocol.LineHits `json:"lines"`
}

// Missed lists the lines that never ran.
func (c ScriptCoverage) Missed() []int {
	var missed []int
	for _, line := range c.Lines {
		if line.Hits == 0 {
			missed = append(missed, line.Line)
		}
	}
	return missed
}

// RuleCoverage is the number of texts in which a rule matched.
type RuleCoverage struct {
	File string `json:"file"`
	// Line is 0 inside a PNG, .charx or .risum.
	Line int    `json:"line,omitzero"`
	Name string `json:"name"`
	// Row counts from 0 in the file's rules.
	Row  int `json:"row"`
	Hits int `json:"hits"`
}

// Label is what messages call the rule.
func (r RuleCoverage) Label() string {
	return (&bench.RuleReport{Name: r.Name, File: r.File, RuleResult: protocol.RuleResult{Row: r.Row}}).Label()
}

// tally sums up usage as the tests finish.
type tally struct {
	mu    sync.Mutex
	files []*card.File
	lines map[string]map[int]int // by the script's name
	hits  map[*protocol.RuleSet][]int
}

func newTally(tasks []*task) *tally {
	t := &tally{lines: map[string]map[int]int{}, hits: map[*protocol.RuleSet][]int{}}
	for _, task := range tasks {
		for _, f := range task.suite.files {
			if slices.Contains(t.files, f) {
				continue
			}
			t.files = append(t.files, f)
			for _, script := range f.Scripts {
				t.lines[script.Name] = map[int]int{}
			}
			if f.Set != nil {
				t.hits[f.Set] = make([]int, f.Set.Len())
			}
		}
	}
	return t
}

func (t *tally) add(usage scene.Usage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for script, lines := range usage.Lines {
		for line, hits := range lines {
			if sums := t.lines[script.Name]; sums != nil {
				sums[line] += hits
			}
		}
	}
	for _, rule := range usage.Rules {
		if sums := t.hits[rule.In]; sums != nil {
			sums[rule.Row] += rule.Hits
		}
	}
}

func (t *tally) coverage() *Coverage {
	c := &Coverage{}
	for _, name := range slices.Sorted(maps.Keys(t.lines)) {
		script := ScriptCoverage{File: name}
		for _, line := range slices.Sorted(maps.Keys(t.lines[name])) {
			script.Lines = append(script.Lines, protocol.LineHits{Line: line, Hits: t.lines[name][line]})
		}
		c.Scripts = append(c.Scripts, script)
	}
	for _, f := range t.files {
		for row, hits := range t.hits[f.Set] {
			c.Rules = append(c.Rules, RuleCoverage{File: f.Name, Line: f.RulePlace(row).Line, Name: f.Set.RuleName(row), Row: row, Hits: hits})
		}
	}
	return c
}
