package regex

import (
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// worthSharing is the number of texts from which a second core pays.
const worthSharing = 64

// ahead runs the later texts of a job on a second core, on the guess that the
// earlier ones leave the state as it is.
type ahead struct {
	*pass
	first   int
	guessed *protocol.State
	results chan protocol.TextResult
	stop    atomic.Bool
	fault   any // a panic, for the job's own goroutine
}

// runTexts runs and reports all of the request's texts.
func (p *pass) runTexts() {
	texts := p.request.Texts
	var a *ahead
	if len(texts) >= worthSharing && !p.request.Trace && runtime.GOMAXPROCS(0) > 1 {
		a = p.startAhead(len(texts) / 2)
	}
	for i := range texts {
		if a != nil && i == a.first {
			if protocol.Diff(a.guessed, p.state) == nil {
				p.adopt(a)
				return
			}
			a.stop.Store(true)
			for range a.results { // so that it does not outlive the job
				p.meter.Step(i)
			}
		}
		p.meter.Text(p.runText(i, &texts[i], texts[i].In(p.state)))
	}
}

func (p *pass) startAhead(first int) *ahead {
	texts, m := p.request.Texts, meter.Start(p.meter.Limits(), func(*protocol.Progress) {})
	a := &ahead{first: first, guessed: p.state.Clone(), results: make(chan protocol.TextResult, len(texts))}
	a.pass = new(Engine).newPass(m, p.request, p.state.Clone())
	go func() {
		defer close(a.results)
		defer m.Close()
		defer func() { a.fault = recover() }()
		for i := first; i < len(texts) && !a.stop.Load(); i++ {
			a.results <- a.runText(i, &texts[i], texts[i].In(a.state))
		}
	}()
	return a
}

// adopt takes over the results, counts and state of a guess that was right.
func (p *pass) adopt(a *ahead) {
	step := a.first
	p.meter.Step(step)
	for result := range a.results {
		p.meter.Text(result)
		if step++; step < len(p.request.Texts) {
			p.meter.Step(step)
		}
	}
	if a.fault != nil {
		panic(a.fault)
	}
	for i, r := range a.rules {
		p.rules[i].Add(&r.Outcome)
		p.rules[i].Hits += r.Hits
	}
	p.warnings = p.allWarnings()
	for _, w := range a.allWarnings() {
		if !slices.Contains(p.warnings, w) {
			p.warnings = append(p.warnings, w)
		}
	}
	*p.state = *a.state
}
