package lua

import (
	"iter"
	"runtime"
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// Coroutine is a value of type thread. Once started it runs on a goroutine of
// its own, in turn with its resumer, so it can yield from any depth of Go calls.
type Coroutine struct {
	body   Value
	status Status
	thread *Thread // nil before the start and after the end
	resume func() (struct{}, bool)

	// What an error leaves behind, until [Thread.CloseCoroutine].
	err     *Error
	closing []Value
}

// Status is a result of coroutine.status.
type Status string

// The statuses.
const (
	Suspended Status = "suspended"
	Running   Status = "running"
	Normal    Status = "normal"
	Dead      Status = "dead"
)

// NewCoroutine returns a suspended coroutine that will call body.
func NewCoroutine(body Value) *Coroutine { return &Coroutine{body: body, status: Suspended} }

// Type makes it a [Value].
func (*Coroutine) Type() glua.LValueType { return glua.LTThread }
func (*Coroutine) String() string        { return "thread" }

// Status returns the coroutine's status.
func (co *Coroutine) Status() Status { return co.status }

// Coroutine returns the running coroutine, as coroutine.running does.
func (t *Thread) Coroutine() *Coroutine { return t.running }

// CanYield reports whether [Thread.Yield] would succeed.
func (t *Thread) CanYield() bool { return t.suspend != nil && t.unyielding == 0 }

// killed is the panic that ends a suspended coroutine's goroutine.
type killed struct{}

// Yield suspends the running coroutine. The values go to its [Thread.Resume],
// and the arguments of the next one come back.
func (t *Thread) Yield(values ...Value) []Value {
	switch {
	case t.CanYield():
	case t.IsLuau():
		t.fail("attempt to yield across metamethod/C-call boundary")
	case t.suspend == nil && t.vm.Host == nil: // a host calls a script as C does
		t.fail("attempt to yield from outside a coroutine")
	default:
		t.fail("attempt to yield across a C-call boundary")
	}
	t.transfer = values
	if !t.suspend(struct{}{}) {
		panic(killed{})
	}
	return t.transfer
}

// Resume runs co until it yields, returns or fails; [Coroutine.Status] tells the
// first two apart. It returns the values passed, or the error.
func (t *Thread) Resume(co *Coroutine, args ...Value) ([]Value, *Error) {
	switch {
	case co.status == Dead:
		return nil, &Error{Value: String("cannot resume dead coroutine")}
	case co.status != Suspended:
		return nil, &Error{Value: String("cannot resume non-suspended coroutine")}
	case t.nesting+2 >= maxNesting:
		return nil, &Error{Value: String("C stack overflow")}
	case co.thread == nil:
		t.vm.start(co)
	}
	inner, outer := co.thread, t.running
	inner.transfer, inner.running, inner.nesting = args, co, t.nesting+1
	outer.status, co.status = Normal, Running
	yielded := false
	defer func() { // also when a ceiling passes through
		outer.status, co.status, inner.running = Running, Suspended, nil
		if !yielded {
			t.vm.finish(co)
		}
	}()
	if _, yielded = co.resume(); co.err != nil {
		return nil, co.err
	}
	return inner.transfer, nil
}

// CloseCoroutine ends a suspended or dead coroutine and closes its to-be-closed
// values. It returns the error that ended the coroutine or a __close, or nil.
func (t *Thread) CloseCoroutine(co *Coroutine) *Error {
	if co.status == Running || co.status == Normal {
		t.Errorf("cannot close a %s coroutine", co.status)
	}
	t.vm.finish(co)
	level, err := len(t.closing), co.err
	t.closing = append(t.closing, co.closing...)
	co.err, co.closing = nil, nil
	t.unyielding++
	err = t.closeDownTo(level, err)
	t.unyielding--
	return err
}

// coroutineSet tracks the threads of a VM's coroutines.
type coroutineSet struct {
	live map[*Thread]liveCoroutine

	mu        sync.Mutex
	abandoned []*Thread // their coroutines were collected
}

type liveCoroutine struct {
	kill    func()
	cleanup runtime.Cleanup
}

func (vm *VM) start(co *Coroutine) {
	set := &vm.coroutines
	set.killAbandoned()
	t := vm.newThread()
	resume, kill := iter.Pull(t.runCoroutine)
	co.thread, co.resume = t, resume
	if set.live == nil {
		set.live = map[*Thread]liveCoroutine{}
	}
	set.live[t] = liveCoroutine{kill, runtime.AddCleanup(co, set.abandon, t)}
}

// runCoroutine is the life of a coroutine's goroutine.
func (t *Thread) runCoroutine(suspend func(struct{}) bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (killed{}) {
			panic(cause)
		}
	}()
	t.suspend = suspend
	err := t.try(true, func() {
		base := t.stageCall(t.running.body, t.transfer)
		t.invoke(base)
		t.transfer = t.takeAll(base)
	})
	t.running.err = err
}

// finish marks co as dead and ends its thread.
func (vm *VM) finish(co *Coroutine) {
	if t := co.thread; t != nil {
		co.closing = t.closing
		vm.coroutines.release(t)
	}
	co.status, co.body, co.thread, co.resume = Dead, nil, nil, nil
}

func (set *coroutineSet) release(t *Thread) {
	live := set.live[t]
	delete(set.live, t)
	live.cleanup.Stop()
	live.kill()
	t.closeState()
}

// abandon runs on a goroutine of the garbage collector.
func (set *coroutineSet) abandon(t *Thread) {
	set.mu.Lock()
	defer set.mu.Unlock()
	set.abandoned = append(set.abandoned, t)
}

func (set *coroutineSet) killAbandoned() {
	set.mu.Lock()
	abandoned := set.abandoned
	set.abandoned = nil
	set.mu.Unlock()
	for _, t := range abandoned {
		set.release(t)
	}
}

func (set *coroutineSet) killAll() {
	for t := range set.live {
		set.release(t)
	}
}
