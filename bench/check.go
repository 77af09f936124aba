package bench

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// CheckResult is the linter's answer.
type CheckResult struct {
	// OK is false if a finding is an error.
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// Finding is a mistake and its place. One inside a container has no line.
type Finding struct {
	File string `json:"file"`
	protocol.Finding
	// Source is the text of a script's line.
	Source string `json:"source,omitzero"`
}

// IsLuau reports whether a file is a script for the object sandbox, which only its name can tell.
func IsLuau(file *card.File) bool {
	return file.Kind == card.KindScript && strings.EqualFold(filepath.Ext(file.Name), ".luau")
}

// Check lints the scripts, rules and macros of files. It runs no script.
func Check(ctx context.Context, workers Workers, files ...*card.File) (*CheckResult, error) {
	result := new(CheckResult)
	for _, file := range files {
		c := checker{workers: workers, file: file}
		if err := c.all(ctx); err != nil {
			return nil, err
		}
		slices.SortStableFunc(c.findings, func(a, b Finding) int {
			return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column)
		})
		result.Findings = append(result.Findings, c.findings...)
	}
	result.OK = !slices.ContainsFunc(result.Findings, func(f Finding) bool { return f.Severity == protocol.SeverityError })
	return result, nil
}

type checker struct {
	workers  Workers
	file     *card.File
	state    *protocol.State
	findings []Finding
}

func (c *checker) all(ctx context.Context) (err error) {
	file := c.file
	if c.state, err = card.State(file); err != nil {
		return err
	}
	for _, w := range file.Warnings {
		fix := "remove it, or correct its spelling"
		if w.ID == card.WarnBlockTriggers {
			fix = "test those triggers in the app, or rewrite them in Lua"
		}
		f := protocol.Finding{ID: w.ID, Severity: protocol.SeverityWarning, Fix: fix}
		var place string
		place, f.Message, _ = strings.Cut(strings.TrimPrefix(w.Message, file.Name), ": ")
		_, _ = fmt.Sscanf(place, ":%d:%d", &f.Line, &f.Column) // not every warning has a line
		c.findings = append(c.findings, Finding{File: file.Name, Finding: f})
	}
	for _, script := range file.Scripts {
		request := protocol.CheckRequest{Script: script, Luau: IsLuau(file), NoLowLevel: file.Kind != card.KindScript && !file.LowLevel}
		err = cmp.Or(err, c.ask(ctx, &request, func(f *Finding) {
			f.File, f.Source = script.Name, FaultIn(script, &protocol.Failure{Line: f.Line}).Source
		}))
	}
	if set := file.Set; set != nil {
		err = cmp.Or(err, c.ask(ctx, &protocol.CheckRequest{Set: set}, func(f *Finding) {
			place := file.RulePlace(f.Item)
			f.Line, f.Column = place.Line, place.Column
			f.Message = fmt.Sprintf("rule %d %.80q: %s", f.Item+1, set.RuleName(f.Item), f.Message)
		}))
	}
	return cmp.Or(err, c.macros(ctx))
}

// macros checks the card's own texts, if it is known which app's macros they hold.
func (c *checker) macros(ctx context.Context) error {
	if c.file.App != protocol.Risu && c.file.App != protocol.SillyTavern {
		return nil
	}
	character := c.state.Character
	names := []string{"the description", "the personality", "the scenario", "the first message", "the background"}
	texts := []string{character.Description, character.Personality, character.Scenario, character.FirstMessage, character.Background}
	for _, entry := range c.state.Lore {
		names, texts = append(names, fmt.Sprintf("lorebook entry %.80q", entry.Comment)), append(texts, entry.Content)
	}
	return c.ask(ctx, &protocol.CheckRequest{Texts: texts, Dialect: c.file.App}, func(f *Finding) { f.Message = names[f.Item] + ": " + f.Message })
}

// ask adds the findings of one request, each after place has completed it.
func (c *checker) ask(ctx context.Context, request *protocol.CheckRequest, place func(*Finding)) error {
	reply, err := c.workers.Lua.Do(ctx, session.Job{Request: protocol.Request{Check: request}, State: c.state})
	if err != nil {
		return err
	}
	if reply.Error != nil {
		c.findings = append(c.findings, Finding{File: c.file.Name, Finding: protocol.Finding{
			ID: "limit", Severity: protocol.SeverityError, Message: "not checked: " + reply.Error.Message, Fix: "make it smaller, or split it",
		}})
		return nil
	}
	for _, found := range reply.Check.Findings {
		f := Finding{File: c.file.Name, Finding: found}
		place(&f)
		f.Item = 0
		c.findings = append(c.findings, f)
	}
	return nil
}
