// Package regex runs rule sets as RisuAI, SillyTavern and Vaude do.
//
// Package ecma matches as JavaScript does. Each app's file here reads its rules
// and decides what they do, and pass.go has what the three share: the turn of
// one rule, with its outcome and its place in the trace.
package regex

import (
	"fmt"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// Engine keeps compiled patterns from one job to the next. The zero Engine is ready.
type Engine struct {
	patterns map[[2]string]*pattern
	bytes    int
}

// pattern is a source and flags, compiled or refused.
type pattern struct {
	source, flags string
	*ecma.Regexp
	err *syntax.Error
}

func (e *Engine) compile(m *meter.Meter, source, flags string) *pattern {
	const overhead, room = 512, protocol.MiB
	key := [2]string{source, flags}
	p := e.patterns[key]
	if p == nil {
		p = &pattern{source: source, flags: flags}
		p.Regexp, p.err = ecma.Compile(m, source, flags)
		if e.bytes += len(source) + overhead; e.patterns == nil || e.bytes > room {
			e.patterns, e.bytes = map[[2]string]*pattern{}, 0
		}
		e.patterns[key] = p
	}
	return p
}

// list is rules of one app that run together.
type list interface {
	// rules returns them in run order.
	rules() []*rule
	// run makes one pass.
	run(p *pass)
}

// rule is what every app's rule has.
type rule struct {
	protocol.RuleResult
	number  int // as in a protocol.Place
	index   int // in run order
	name    string
	lastHit int // the last text that it matched, from 1
	// inspect returns the rule's pattern as it stands now, or why it never runs.
	inspect func(p *pass) Inspection
}

// label starts a warning about the rule.
func (r *rule) label() string { return fmt.Sprintf("rule %.80q: ", r.name) }

func newLists(sets []*protocol.RuleSet) (lists []list) {
	number := 0
	for i, set := range sets {
		base := make([]*rule, set.Len())
		for row := range base {
			number++
			base[row] = &rule{number: number, name: set.RuleName(row), RuleResult: protocol.RuleResult{Set: i, Row: row}}
		}
		switch set.Dialect {
		case protocol.Risu:
			if i == 0 || sets[i-1].Dialect != protocol.Risu {
				lists = append(lists, new(risuList))
			}
			lists[len(lists)-1].(*risuList).add(set, base)
		case protocol.SillyTavern:
			lists = append(lists, newTavernList(set, base))
		default:
			lists = append(lists, newVaudeList(set, base))
		}
	}
	return lists
}

func (e *Engine) newPass(m *meter.Meter, req *protocol.RegexRequest, state *protocol.State) *pass {
	p := &pass{
		engine: e, meter: m, request: req, state: state, lists: newLists(req.Sets),
		text: ecma.NewText(m), cbs: cbs.New(m, state), tavern: tavern.New(m, state),
	}
	for _, l := range p.lists {
		p.rules = append(p.rules, l.rules()...)
	}
	for i, r := range p.rules {
		r.index, r.Status, r.Reason = i, protocol.StatusSkipped, protocol.ReasonNoText
	}
	return p
}

// Run runs a request's texts, reports each to m, and changes state in place.
func (e *Engine) Run(m *meter.Meter, req *protocol.RegexRequest, state *protocol.State) (result protocol.Result) {
	if req.Stream != nil {
		state = state.Clone()
	}
	p := e.newPass(m, req, state)
	result.Regex = new(protocol.RegexResult)
	switch {
	case req.Stream != nil:
		result.Regex.Stall, result.Error = p.stream()
	case len(req.Texts) == 0:
		p.compileOnly()
	default:
		p.runTexts()
	}
	for _, r := range p.rules {
		result.Regex.Rules = append(result.Regex.Rules, r.RuleResult)
	}
	result.Regex.Trace = p.trace
	result.Warnings = p.allWarnings()
	return result
}

func (p *pass) allWarnings() []protocol.Warning {
	return slices.Concat(p.warnings, p.cbs.TakeWarnings(), p.tavern.TakeWarnings())
}

func (p *pass) stream() (*protocol.Place, *protocol.Failure) {
	text := &p.request.Texts[0]
	for step, piece := range p.request.Stream.Pieces {
		if result := p.runText(step, text, text.Text[piece[0]:piece[1]]); result.Error != nil && result.Error.Kind != protocol.KindRuntime {
			return &protocol.Place{Step: step, Item: result.Rule}, result.Error
		}
	}
	return nil, nil
}

func (p *pass) compileOnly() {
	p.message = &protocol.Text{Index: -1}
	for _, r := range p.rules {
		p.meter.At(r.number)
		p.begin(r)
		switch found := r.inspect(p); {
		case found.Never != "":
			p.skip(found.Never)
		case found.Broken != "":
			p.fail(found.Broken)
		case p.use(found.pattern):
			p.skip(protocol.ReasonNoText)
		}
		r.Outcome = p.outcome
	}
}

// runText takes one text through its phases, under ceilings of its own.
func (p *pass) runText(step int, message *protocol.Text, text string) protocol.TextResult {
	p.meter.Step(step)
	p.step, p.message, p.rule, p.thrown = step, message, nil, nil
	if len(text) > protocol.MaxText {
		return p.stopped(protocol.TextFailure())
	}
	p.cbs.Reseed(message.Index)
	p.tavern.Reseed(message.Index)
	var output string
	stopped := p.meter.Catch(func() {
		p.set(text)
		for _, p.phase = range message.Phases {
			for _, l := range p.lists {
				l.run(p)
			}
		}
		if output = p.text.WellFormed(); len(output) > protocol.MaxState {
			p.meter.Stop(protocol.TooLarge("the output", protocol.MaxState))
		}
	})
	switch {
	case stopped != nil:
		return p.stopped(stopped)
	case p.thrown != nil:
		return protocol.TextResult{Error: p.thrown}
	case output == text:
		return protocol.TextResult{Same: true}
	}
	return protocol.TextResult{Output: output}
}

func (p *pass) stopped(ceiling *protocol.Failure) protocol.TextResult {
	result := protocol.TextResult{Error: ceiling}
	if p.rule != nil {
		result.Rule = p.rule.number
		p.fail(ceiling.Message)
		p.end()
	}
	for _, r := range p.rules {
		r.Add(&protocol.Outcome{Status: protocol.StatusSkipped, Reason: protocol.ReasonNotReached})
	}
	return result
}
