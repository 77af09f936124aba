package regex

import (
	"fmt"
	"slices"
	"time"

	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// pass is the state of a job: its rules, the text in hand and the rule whose turn it is.
type pass struct {
	engine  *Engine
	meter   *meter.Meter
	request *protocol.RegexRequest
	state   *protocol.State
	lists   []list
	rules   []*rule
	cbs     *cbs.Engine
	tavern  *tavern.Engine

	step    int
	message *protocol.Text
	phase   protocol.Phase
	text    *ecma.Text
	edits   int               // counts the changes of the text
	thrown  *protocol.Failure // what made the app's whole run fail

	rule    *rule
	outcome protocol.Outcome
	started time.Time // zero until the turn has real work
	scanner ecma.Scanner

	tracer
	warnings []protocol.Warning
}

// Reasons for a skip that more than one app has.
const (
	reasonDisabled     = "disabled"
	reasonEmptyPattern = "empty-pattern"
	reasonEdit         = "edit"
	reasonDepth        = "depth"
)

func (p *pass) set(text string) {
	p.text.Set(text)
	p.edits++
}

func (p *pass) commit() {
	p.text.Commit()
	p.edits++
}

// begin starts a rule's turn.
func (p *pass) begin(r *rule) {
	p.rule, p.outcome, p.started = r, protocol.Outcome{Status: protocol.StatusNoMatch}, time.Time{}
	if p.request.Trace {
		p.open(p.text.String())
	}
}

// work marks the point from which a turn may take time.
func (p *pass) work() {
	if p.started.IsZero() {
		p.meter.At(p.rule.number)
		p.started = time.Now()
	}
}

// end adds the turn's outcome to the rule's.
func (p *pass) end() {
	r, o := p.rule, &p.outcome
	if !p.started.IsZero() {
		o.Nanos = int64(time.Since(p.started))
	}
	if o.Status == protocol.StatusApplied && r.lastHit <= p.step {
		r.Hits, r.lastHit = r.Hits+1, p.step+1
	}
	r.Add(o)
	if p.rule = nil; p.request.Trace && o.Reason != protocol.ReasonPhase {
		p.close(p.text, protocol.TraceStep{Rule: r.index, Phase: p.phase, Outcome: *o})
	}
}

func (p *pass) skip(reason string) {
	p.outcome.Status, p.outcome.Reason = protocol.StatusSkipped, reason
}

func (p *pass) fail(message string) {
	p.outcome.Status, p.outcome.Error, p.outcome.Matches = protocol.StatusError, message, 0
}

func (p *pass) compile(source, flags string) *pattern {
	p.work()
	return p.engine.compile(p.meter, source, flags)
}

// use notes the turn's pattern, and reports whether it compiles.
func (p *pass) use(re *pattern) bool {
	p.outcome.Pattern, p.outcome.Flags = re.source[:min(len(re.source), protocol.MaxExcerpt)], re.flags
	if re.err != nil {
		if p.fail(re.err.Cause); re.err.At >= 0 {
			p.outcome.Caret = new(re.err.At)
		}
	}
	return re.err == nil
}

// scan returns a scanner of the text, or nil if there is plainly no match.
func (p *pass) scan(re *pattern, from int) *ecma.Scanner {
	if !re.MayMatch(p.text) {
		return nil
	}
	if p.scanner = re.Scan(p.text, from); !p.scanner.Seek() {
		return nil
	}
	p.work()
	return &p.scanner
}

// matched counts the scanner's match.
func (p *pass) matched(re *pattern, s *ecma.Scanner) {
	p.outcome.Status = protocol.StatusApplied
	if p.outcome.Matches++; p.request.Trace {
		p.record(p.text, re, s)
	}
}

// replace rewrites the first match from a position on, or all. write adds what
// stands for a match, or fails the turn. It reports whether the text was rewritten.
func (p *pass) replace(re *pattern, from int, all bool, write func(*ecma.Scanner)) bool {
	s := p.scan(re, from)
	if s == nil || !s.Next() {
		return false
	}
	p.text.Begin()
	kept := 0
	for more := true; more; more = all && s.Next() {
		p.matched(re, s)
		start, end := s.Span(0)
		p.text.Keep(kept, start)
		if write(s); p.outcome.Status == protocol.StatusError {
			return false
		}
		kept = end
	}
	p.further = !all && p.request.Trace && s.More()
	p.text.Keep(kept, p.text.Len())
	p.commit()
	return true
}

// rewrite replaces the text by what macros made of it, outside any rule.
func (p *pass) rewrite(text string) {
	before := p.text.String()
	if text == before {
		return
	}
	if p.set(text); p.request.Trace {
		p.open(before)
		p.close(p.text, protocol.TraceStep{Rule: -1, Phase: p.phase, Outcome: protocol.Outcome{Status: protocol.StatusApplied}})
	}
}

// warn tells the author something about the rule whose turn it is, once.
func (p *pass) warn(id, format string, args ...any) {
	const maxWarnings = 200
	w := protocol.Warning{ID: id, Message: fmt.Sprintf(format, args...)}
	if p.rule != nil {
		w.Message = p.rule.label() + w.Message
	}
	if len(p.warnings) < maxWarnings && !slices.Contains(p.warnings, w) {
		p.warnings = append(p.warnings, w)
	}
}
