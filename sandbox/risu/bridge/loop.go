package bridge

import (
	"slices"
	"sort"
	"time"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// task is work for later. It gets the thread that is running then.
type task func(t *lua.Thread)

type timer struct {
	due time.Duration
	run task
}

// Loop is JavaScript's event loop for one VM. Its clock moves only from one
// timer to the next, so a wait takes no real time. The zero Loop is idle.
type Loop struct {
	// Elapsed is the virtual time since the last [Loop.Reset].
	Elapsed time.Duration
	// WaitingAt is the author's line of the last await.
	WaitingAt int

	ready   []task
	timers  []timer // by due time, and then by age
	watched []*Promise
}

// Reset drops all pending work and sets the clock back.
func (l *Loop) Reset() { *l = Loop{} }

func (l *Loop) soon(run task) { l.ready = append(l.ready, run) }

func (l *Loop) after(delay time.Duration, run task) {
	due := l.Elapsed + delay
	at := sort.Search(len(l.timers), func(i int) bool { return l.timers[i].due > due })
	l.timers = slices.Insert(l.timers, at, timer{due, run})
}

// Run works until no reaction or timer is left.
func (l *Loop) Run(t *lua.Thread) {
	for {
		t.Meter().Poll()
		var run task
		switch {
		case len(l.ready) > 0:
			run, l.ready[0] = l.ready[0], nil
			l.ready = l.ready[1:]
		case len(l.timers) > 0:
			l.Elapsed, run = l.timers[0].due, l.timers[0].run
			l.timers[0].run, l.timers = nil, l.timers[1:]
		default:
			return
		}
		run(t)
	}
}

// Watch has [Loop.Ignored] look at p. A rejected promise is always watched.
func (l *Loop) Watch(p *Promise) {
	const maxWatched = 256
	if len(l.watched) == maxWatched {
		l.Ignored()
	}
	if len(l.watched) < maxWatched && !p.watched {
		l.watched, p.watched = append(l.watched, p), true
	}
}

// Ignored returns the watched promises that nothing has awaited or reacted to.
func (l *Loop) Ignored() []*Promise {
	l.watched = slices.DeleteFunc(l.watched, func(p *Promise) bool { return p.heeded })
	return l.watched
}
