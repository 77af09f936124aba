// Package task schedules a world's threads on a virtual clock, which jumps from
// one due task to the next. A wait therefore takes no real time.
package task

import (
	"container/heap"
	"math"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Frame is the time between two steps of the engine, and the shortest wait.
const Frame = 1.0 / 60

// Scheduler runs tasks in order of time, and then of age.
type Scheduler struct {
	// Now is the virtual clock, in seconds.
	Now float64
	// Until is the time past which nothing runs.
	Until float64
	// Failed hears of each error that ends a thread.
	Failed func(t *lua.Thread, err *lua.Error)

	queue queue
	count int
}

type task struct {
	due   float64
	order int
	run   func(*lua.Thread)
}

type queue []task

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].due < q[j].due || q[i].due == q[j].due && q[i].order < q[j].order
}
func (q *queue) Push(item any) { *q = append(*q, item.(task)) }
func (q *queue) Pop() any {
	last := len(*q) - 1
	item := (*q)[last]
	(*q)[last], *q = task{}, (*q)[:last]
	return item
}

// After has run called that many seconds from now.
func (s *Scheduler) After(seconds float64, run func(*lua.Thread)) {
	if math.IsNaN(seconds) || seconds < 0 {
		seconds = 0
	}
	if s.count++; !math.IsInf(seconds, 1) {
		heap.Push(&s.queue, task{s.Now + seconds, s.count, run})
	}
}

// Pending is the number of tasks that wait for their time.
func (s *Scheduler) Pending() int { return len(s.queue) }

// Run runs tasks until none is left, or until the clock would move on while hold is true.
func (s *Scheduler) Run(t *lua.Thread, hold func() bool) {
	for len(s.queue) > 0 && s.queue[0].due <= s.Until && (s.queue[0].due <= s.Now || !hold()) {
		t.Meter().Poll()
		next := heap.Pop(&s.queue).(task)
		s.Now = next.due
		next.run(t)
	}
}

// Resume goes on with a thread, unless it has been cancelled.
func (s *Scheduler) Resume(t *lua.Thread, co *lua.Coroutine, args ...lua.Value) {
	if co.Status() == lua.Dead {
		return
	}
	if _, err := t.Resume(co, args...); err != nil {
		s.Failed(t, err)
	}
}

// Park suspends the running thread. schedule arranges for it to be resumed.
func Park(t *lua.Thread, schedule func(co *lua.Coroutine)) []lua.Value {
	if t.CanYield() {
		schedule(t.Coroutine())
	}
	return t.Yield()
}

func threadArg(t *lua.Thread, n int) *lua.Coroutine {
	if co, ok := t.Arg(n).(*lua.Coroutine); ok {
		return co
	}
	fn, ok := t.Arg(n).(*lua.Function)
	if !ok {
		t.TypeError(n, "function or thread")
	}
	return lua.NewCoroutine(fn)
}

// later schedules the function or thread in argument n, with the arguments after it.
func (s *Scheduler) later(t *lua.Thread, seconds float64, n int) int {
	co, args := threadArg(t, n), t.ArgsFrom(n+1)
	s.After(seconds, func(t *lua.Thread) { s.Resume(t, co, args...) })
	return t.Return(co)
}

// Library returns the task library.
func (s *Scheduler) Library() *lua.Table {
	nothing := func(*lua.Thread) int { return 0 }
	library := lua.Functions{
		{"wait", func(t *lua.Thread) int {
			seconds := max(t.OptFloat(1, 0), Frame)
			return t.Return(Park(t, func(co *lua.Coroutine) {
				s.After(seconds, func(t *lua.Thread) { s.Resume(t, co, lua.Float(seconds)) })
			})...)
		}},
		{"spawn", func(t *lua.Thread) int {
			co := threadArg(t, 1)
			if co.Status() == lua.Dead {
				t.Errorf("cannot spawn non-suspended coroutine")
			}
			s.Resume(t, co, t.ArgsFrom(2)...)
			return t.Return(co)
		}},
		{"defer", func(t *lua.Thread) int { return s.later(t, 0, 1) }},
		{"delay", func(t *lua.Thread) int { return s.later(t, max(t.OptFloat(1, 0), Frame), 2) }},
		{"cancel", func(t *lua.Thread) int {
			_ = t.CloseCoroutine(t.CheckCoroutine(1)) // its error, if it had one, was reported then
			return 0
		}},
		// There is one VM, so nothing runs in parallel.
		{"synchronize", nothing}, {"desynchronize", nothing},
	}.Table()
	library.Frozen = true
	return library
}
