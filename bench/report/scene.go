package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// newestShown is how many messages of a prompt or a chat are written, unless all are asked for.
const newestShown = 8

// Scene writes each step of a scene, then any redraw, and the verdict last.
func Scene(p *Printer, result *suite.SceneResult, full bool) {
	for i := range result.Steps {
		p.Printf("%s", Bold.Of(fmt.Sprintf("%d. %s", i+1, result.Steps[i].Action)))
		p.Indented(2).step(&result.Steps[i], full)
		p.Printf("")
	}
	if result.Screen != nil {
		p.screen(result.Screen, full)
	}
	p.Warnings(result.Warnings)
	for _, failure := range result.Failures {
		if failure.Error == nil { // the step has shown it
			p.failure(failure)
		}
	}
	switch {
	case result.OK:
		p.Printf("%s", Green.Of("ok"))
	case result.Error != nil:
		p.Printf("%s %s", Red.Of("failed:"), result.Error.String())
	default:
		p.Printf("%s %s not met", Red.Of("failed:"), Count(len(result.Failures), "expectation"))
	}
}

// part writes a labelled part of a step, if it has any items.
func (p *Printer) part(label string, items int, write func(*Printer)) {
	if items > 0 {
		p.Printf("%s", Dim.Of(label))
		write(p.Indented(2))
	}
}

func (p *Printer) step(step *scene.StepResult, full bool) {
	p.part("sent to the model", len(step.Prompt), func(p *Printer) {
		for _, message := range newest(p, step.Prompt, full) {
			p.Printf("%s %s", Cyan.Of(message.Role+":"), message.Content)
		}
	})
	if step.Stopped {
		p.Printf("%s onStart ended the turn", Bold.Of("not sent:"))
	} else if step.Turn && !step.Sent {
		p.Printf("%s an error ended the turn", Bold.Of("not sent:"))
	}
	p.part("stored and changed", len(step.Changes), func(p *Printer) { p.Changes(step.Changes) })
	p.part("shown", len(step.Display), func(p *Printer) { p.Printf("%s", step.Display) })
	p.outcome(&step.Outcome)
}

// newest returns the end of a long list, after saying how much it leaves out.
func newest[T any](p *Printer, items []T, full bool) []T {
	if earlier := len(items) - newestShown; earlier > 0 && !full {
		p.Printf("%s", Dim.Of("… "+Count(earlier, "earlier message")+" (--full shows them)"))
		return items[earlier:]
	}
	return items
}

func (p *Printer) outcome(o *scene.Outcome) {
	p.part("log", len(o.Log), func(p *Printer) { p.Log(o.Log) })
	p.part("dialogs", len(o.Alerts), func(p *Printer) { p.Alerts(o.Alerts) })
	p.part("model calls", len(o.LLM), func(p *Printer) { p.ModelCalls(o.LLM) })
	p.Warnings(o.Warnings)
	for _, fault := range o.Errors {
		p.sceneFault(fault)
	}
}

func (p *Printer) sceneFault(fault *scene.Fault) {
	if fault.File == "" {
		p.Printf("%s %s", Red.Of("error:"), fault.String())
		return
	}
	inScript := fault.LuaFault
	inScript.Message += " (" + fault.During + ")"
	p.Fault(&inScript)
}

func (p *Printer) screen(screen *scene.Screen, full bool) {
	p.Printf("%s", Bold.Of("Redraw of "+Count(len(screen.Messages), "message")))
	inner := p.Indented(2)
	inner.part("shown", len(screen.Messages), func(p *Printer) {
		for _, message := range newest(p, screen.Messages, full) {
			p.Printf("%s %s", Cyan.Of(message.Role+":"), message.Display)
		}
	})
	inner.part("background", len(screen.Background), func(p *Printer) { p.Printf("%s", screen.Background) })
	costs := redrawCosts(screen)
	inner.part("cost, highest first", len(costs), func(p *Printer) {
		for _, c := range costs {
			p.Printf("%9.2f ms  %s %s", float64(c.nanos)/float64(time.Millisecond), OneLine(c.what), Dim.Of("("+c.count+")"))
		}
	})
	inner.outcome(&screen.Outcome)
	p.Printf("")
}

type redrawCost struct {
	what, count string
	nanos       int64
}

func redrawCosts(screen *scene.Screen) []redrawCost {
	var costs []redrawCost
	for _, hook := range screen.Hooks {
		costs = append(costs, redrawCost{hook.Event + " of " + hook.File, Count(hook.Calls, "call"), hook.Nanos})
	}
	for _, rule := range screen.Rules {
		if rule.Status != protocol.StatusSkipped {
			costs = append(costs, redrawCost{rule.Label(), "matched in " + Count(rule.Hits, "message"), rule.Nanos})
		}
	}
	slices.SortStableFunc(costs, func(a, b redrawCost) int { return cmp.Compare(b.nanos, a.nanos) })
	return costs
}
