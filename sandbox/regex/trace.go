package regex

import (
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// tracer builds the trace, one step at a time, within [protocol.MaxTrace].
type tracer struct {
	trace []protocol.TraceStep
	size  int

	before  string
	found   []protocol.Match
	further bool
}

func (t *tracer) open(before string) { t.before, t.found, t.further = before, nil, false }

func (t *tracer) record(text *ecma.Text, re *pattern, s *ecma.Scanner) {
	const longest, overhead = 200, 48
	if len(t.found) == protocol.MaxFound || t.size > protocol.MaxTrace {
		return
	}
	span := func(group int) protocol.Span {
		start, end := s.Span(group)
		span := protocol.Span{Start: start, End: end}
		if start >= 0 {
			span.Text = js.WellFormed(text.Slice(start, min(end, start+longest)))
		}
		if end-start > longest {
			span.Text += "…"
		}
		t.size += len(span.Text) + overhead
		return span
	}
	match := protocol.Match{Span: span(0)}
	for i, name := range re.Names[1:] {
		match.Groups = append(match.Groups, protocol.Group{Name: name, Span: span(i + 1)})
	}
	t.found = append(t.found, match)
}

func (t *tracer) close(text *ecma.Text, step protocol.TraceStep) {
	if step.Status != protocol.StatusError {
		after := text.String()
		step.Found, step.Further, step.Changed = t.found, t.further, after != t.before
		if step.Changed || step.Matches > 0 {
			step.Before = js.WellFormed(t.before)
		}
		if step.Changed {
			step.After = js.WellFormed(after)
		}
	}
	if size := len(step.Before) + len(step.After); size > 0 && t.size+size > protocol.MaxTrace {
		step.Before, step.After, step.Found, step.Clipped = "", "", nil, true
	} else {
		t.size += size
	}
	t.trace = append(t.trace, step)
}
