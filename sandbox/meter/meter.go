// Package meter holds one job to its time, memory and log ceilings from inside
// the worker, and streams its progress.
//
// An engine calls [Meter.Poll] in every loop whose length the user controls and
// [Meter.Reserve] before every allocation whose size the user controls. Past a
// ceiling they panic with the [*protocol.Failure], and go on doing so, so code
// that swallows one panic gains nothing. [Meter.Catch] ends the panic.
//
// The meter makes stops prompt and lets an engine say where it was. It is not
// the guarantee: code that never polls is ended by the trusted side's deadline
// and the system's memory limit.
package meter

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	// period is the time between two looks at the clock and the heap.
	period = 5 * time.Millisecond

	// timerless is set where no timer fires while Go code runs. There Poll
	// looks at the clock itself, and progress cannot wait for a later look.
	timerless = runtime.GOARCH == "wasm"
	// pollsPerLook keeps that look, a call out of wasm, off the hot path.
	pollsPerLook = 512
)

// Meter measures one job. Its methods are for the goroutine that runs the job.
type Meter struct {
	stop  atomic.Pointer[protocol.Failure]
	item  atomic.Int64
	polls int

	limits protocol.Limits
	report func(*protocol.Progress)
	log    protocol.LogBudget

	mu       sync.Mutex // guards the rest, and calls of report
	timer    *time.Timer
	closed   bool
	deadline time.Time
	looked   time.Time
	step     int
	reported protocol.Place
	texts    []protocol.TextResult
}

// Start starts the clock of step 0. No field of limits may be zero. Progress
// goes to report, one call at a time, until [Meter.Close] returns.
func Start(limits protocol.Limits, report func(*protocol.Progress)) *Meter {
	now := time.Now()
	m := &Meter{limits: limits, report: report, deadline: now.Add(limits.Timeout()), looked: now}
	if !timerless {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.timer = time.AfterFunc(period, m.look)
	}
	return m
}

// Close reports the remaining progress and ends the measuring.
func (m *Meter) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.closed = true
	if m.timer != nil {
		m.timer.Stop()
	}
	if len(m.texts) > 0 {
		m.flush()
	}
}

// Poll panics if a ceiling has been reached. Natively it costs one atomic load.
func (m *Meter) Poll() {
	if timerless {
		if m.polls++; m.polls%pollsPerLook == 0 {
			m.look()
		}
	}
	if f := m.stop.Load(); f != nil {
		panic(f)
	}
}

// Stopped returns the ceiling that has been reached, or nil.
func (m *Meter) Stopped() *protocol.Failure { return m.stop.Load() }

// Stop ends the step at a ceiling that the engine measures itself. It panics.
func (m *Meter) Stop(f *protocol.Failure) {
	m.stop.CompareAndSwap(nil, f)
	panic(m.stop.Load())
}

// Catch calls run and returns the ceiling that stopped it, or nil. Any other
// panic passes through.
func (m *Meter) Catch(run func()) (stopped *protocol.Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			if stopped = m.Stopped(); stopped == nil {
				panic(cause)
			}
		}
	}()
	run()
	return nil
}

// Reserve panics unless that many more bytes fit under the memory ceiling.
// It is cheap for small sizes.
func (m *Meter) Reserve(bytes int) {
	const small = 256 << 10
	if bytes > small && !fits(bytes, m.limits.Memory) {
		m.Stop(m.limits.MemoryFailure())
	}
	m.Poll()
}

// Limits returns the limits in force.
func (m *Meter) Limits() protocol.Limits { return m.limits }

// Remaining is the time left in this step, for a library that takes a timeout.
func (m *Meter) Remaining() time.Duration {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Until(m.deadline)
}

// Log reports a line at once, so that it survives whatever the job does next.
func (m *Meter) Log(line string) {
	m.Poll()
	if f := m.log.Add(line); f != nil {
		m.Stop(f)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.report(&protocol.Progress{Log: []string{line}})
}

// Step starts step n with the whole time limit, and lifts the last step's stop.
func (m *Meter) Step(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.step, m.deadline = n, time.Now().Add(m.limits.Timeout())
	m.item.Store(0)
	m.stop.Store(nil)
	if timerless {
		m.flush()
	}
}

// At names the item in hand; see [protocol.Place]. Natively it costs one atomic
// store, and the trusted side hears only of items that last.
func (m *Meter) At(item int) {
	m.item.Store(int64(item))
	if timerless {
		m.flush()
	}
}

// Text reports a finished text, with the next progress message.
func (m *Meter) Text(result protocol.TextResult) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.texts = append(m.texts, result)
}

// look checks the clock and the heap, and reports what is new.
func (m *Meter) look() {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if m.closed || timerless && now.Sub(m.looked) < period {
		return
	}
	m.flush()
	switch {
	case now.After(m.deadline):
		m.stop.CompareAndSwap(nil, m.limits.TimeFailure())
	case overgrown(m.limits.Memory):
		m.stop.CompareAndSwap(nil, m.limits.MemoryFailure())
	}
	m.looked = time.Now()
	if !timerless {
		m.timer.Reset(period)
	}
}

func (m *Meter) flush() {
	at := protocol.Place{Step: m.step, Item: int(m.item.Load())}
	if at != m.reported || len(m.texts) > 0 {
		m.report(&protocol.Progress{At: &at, Texts: m.texts})
		m.reported, m.texts = at, nil
	}
}
