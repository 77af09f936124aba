package bridge

import (
	"time"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Outcome is a result, or the reason for a failure.
type Outcome struct {
	Value    Value
	Rejected bool
	// Cause is the script's error behind a rejection, with its stack. It may be nil.
	Cause *lua.Error
}

func rejectedHere(t *lua.Thread, reason Value) Outcome {
	return Outcome{reason, true, &lua.Error{Value: ToLua(t, reason), Stack: t.Stack()}}
}

// Call calls a script's function as the host does: it cannot await, only its
// first result counts, and its error becomes one of the host's.
func Call(t *lua.Thread, fn lua.Value, args ...Value) Outcome {
	passed := make([]lua.Value, len(args))
	for i, arg := range args {
		passed[i] = ToLua(t, arg)
	}
	return callWith(t, fn, passed...)
}

func callWith(t *lua.Thread, fn lua.Value, args ...lua.Value) Outcome {
	var result Value
	err := t.Protect(func() { result = FromLua(t, t.Call1(fn, args...)) })
	if err == nil {
		return Outcome{Value: result}
	}
	var message string
	t.Protect(func() { message = Receive(t, t.ToString(err.Value)) })
	return Outcome{NewError("Error", message), true, err}
}

// unwrap returns the result to a script, or raises the rejection in it.
func (o Outcome) unwrap(t *lua.Thread) lua.Value {
	if o.Rejected {
		if !Truthy(o.Value) {
			o.Value = NewError("Error", "promise rejected with no error")
		}
		var err lua.Error
		if o.Cause != nil {
			err = *o.Cause
		}
		err.Value = ToLua(t, o.Value)
		t.Rethrow(&err)
	}
	return ToLua(t, o.Value)
}

// Blame returns the error to report for a rejection.
func (o Outcome) Blame(t *lua.Thread) *lua.Error {
	if o.Cause == nil {
		return &lua.Error{Value: ToLua(t, o.Value)}
	}
	// An error that has been through the host has the script's message inside it.
	err := *o.Cause
	if thrown, _ := lua.DataOf[*Object](err.Value); thrown != nil && thrown.isError && Field(thrown, "name") == "Error" {
		err.Value = ToLua(t, Field(thrown, "message"))
	}
	return &err
}

// Promise is a JavaScript promise.
type Promise struct {
	// Origin and Line say which call made the promise, if its maker sets them.
	Origin string
	Line   int

	loop      *Loop
	outcome   Outcome
	reactions []task

	resolved bool // its fate is decided, perhaps by another promise
	settled  bool
	heeded   bool // something has subscribed
	watched  bool
}

// Resolve is Promise.resolve(v).
func (l *Loop) Resolve(v Value) *Promise {
	if p, ok := v.(*Promise); ok {
		return p
	}
	return l.Settled(Outcome{Value: v})
}

// Settled returns a promise that has its outcome already.
func (l *Loop) Settled(o Outcome) *Promise {
	p := &Promise{loop: l}
	p.resolve(o)
	return p
}

// Later returns a promise that a timer fulfils.
func (l *Loop) Later(delay time.Duration, v Value) *Promise {
	p := &Promise{loop: l}
	l.after(delay, func(*lua.Thread) { p.resolve(Outcome{Value: v}) })
	return p
}

// Outcome returns the outcome, which is the zero one until p is settled.
func (p *Promise) Outcome() Outcome { return p.outcome }

// resolve settles p, or has it follow the promise that is the outcome's value.
// Only the first call counts.
func (p *Promise) resolve(o Outcome) {
	if p.resolved {
		return
	}
	p.resolved = true
	switch leader, follows := o.Value.(*Promise); {
	case o.Rejected || !follows:
		p.settle(o)
	case leader == p:
		p.settle(Outcome{Value: NewError("TypeError", "Chaining cycle detected for promise #<Promise>"), Rejected: true})
	default:
		p.loop.soon(func(*lua.Thread) {
			leader.Subscribe(func(_ *lua.Thread, o Outcome) { p.settle(o) })
		})
	}
}

func (p *Promise) settle(o Outcome) {
	p.outcome, p.settled = o, true
	p.loop.ready, p.reactions = append(p.loop.ready, p.reactions...), nil
	if o.Rejected && !p.heeded {
		p.loop.Watch(p)
	}
}

// Subscribe has the loop call react once p is settled.
func (p *Promise) Subscribe(react func(t *lua.Thread, o Outcome)) {
	p.heeded = true
	run := func(t *lua.Thread) { react(t, p.outcome) }
	if p.settled {
		p.loop.soon(run)
	} else {
		p.reactions = append(p.reactions, run)
	}
}

// then is [Promise.Subscribe] that returns a promise of react's outcome.
func (p *Promise) then(react func(t *lua.Thread, o Outcome) Outcome) *Promise {
	next := &Promise{loop: p.loop}
	p.Subscribe(func(t *lua.Thread, o Outcome) { next.resolve(react(t, o)) })
	return next
}

// all is Promise.all.
func (l *Loop) all(items []Value) *Promise {
	results, waiting := NewArray(items), len(items)
	if waiting == 0 {
		return l.Resolve(results)
	}
	all := &Promise{loop: l}
	for i, item := range items {
		l.Resolve(item).Subscribe(func(_ *lua.Thread, o Outcome) {
			results.Items[i] = o.Value
			if waiting--; o.Rejected {
				all.resolve(o)
			} else if waiting == 0 {
				all.resolve(Outcome{Value: results})
			}
		})
	}
	return all
}
