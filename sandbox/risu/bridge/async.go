package bridge

import (
	"time"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// await yields a promise to whatever resumed the coroutine, and goes on yielding
// until p is settled. Its two reactions give it the app's place in the order.
func (p *Promise) await(t *lua.Thread) lua.Value {
	known := false
	wake := p.then(func(*lua.Thread, Outcome) Outcome { known = true; return Outcome{} }).
		then(func(_ *lua.Thread, o Outcome) Outcome { return o })
	if !t.CanYield() {
		t.Warn("cannot-await", "this code cannot wait: await works in top-level code, in listeners and in functions "+
			"wrapped as in onStart = async(function(id) … end), but not inside callbacks such as gsub's or next's")
	}
	if !p.settled && p.Origin == "" { // the host's own promises always settle
		p.loop.WaitingAt = t.Line()
	}
	for t.Yield(ToLua(t, wake)); !known; {
		t.Yield()
	}
	return p.outcome.unwrap(t)
}

// Async runs body up to its first await, and returns a promise of its first
// result. A yield that is no await goes on at once.
func (l *Loop) Async(t *lua.Thread, body lua.Value, args ...lua.Value) *Promise {
	job := &asyncJob{co: lua.NewCoroutine(body), result: &Promise{loop: l}}
	job.step(t, args...)
	return job.result
}

// TopLevel is [Loop.Async] for a script's chunk, in which a yield that is no
// await lets a millisecond pass.
func (l *Loop) TopLevel(t *lua.Thread, chunk lua.Value) *Promise {
	job := &asyncJob{co: lua.NewCoroutine(chunk), result: &Promise{loop: l}, patient: true}
	job.step(t)
	return job.result
}

// asyncJob is a coroutine that the loop resumes.
type asyncJob struct {
	co      *lua.Coroutine
	result  *Promise
	patient bool
}

func (j *asyncJob) step(t *lua.Thread, args ...lua.Value) {
	for ; ; args = nil {
		t.Meter().Poll()
		values, err := t.Resume(j.co, args...)
		if err != nil {
			j.result.resolve(Outcome{FromLua(t, err.Value), true, err})
			return
		}
		first := lua.Nil
		if len(values) > 0 {
			first = values[0]
		}
		finished := j.co.Status() == lua.Dead
		goOn := func(t *lua.Thread) {
			if finished {
				j.result.resolve(Outcome{Value: FromLua(t, first)})
			} else {
				j.step(t)
			}
		}
		switch awaited, isPromise := lua.DataOf[*Promise](first); {
		case isPromise:
			awaited.Subscribe(func(t *lua.Thread, _ Outcome) { goOn(t) })
		case finished:
			goOn(t)
		case j.patient:
			j.result.loop.after(time.Millisecond, goOn)
		default:
			continue
		}
		return
	}
}
