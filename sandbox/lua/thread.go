package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// Thread is the stack of the main program or of one [Coroutine].
type Thread struct {
	// slots holds each call's frame. Above the innermost, which starts at base, lie
	// the values staged for a call or as results. From top on all are nil, and there
	// is always one such. A kernel reads its frame as frame, which is slots[base:].
	frame, slots []operand
	base, top    int

	// at is the operation in the author's source that is being carried out, and
	// nil in a library function.
	at    *site
	calls []call
	vm    *VM

	nesting    int     // calls from Go in progress, also in the threads that resumed this one
	unyielding int     // those in this thread that a yield may not cross
	closing    []Value // the open to-be-closed values
	traced     bool    // whether an error needs its stack

	// These serve lowered code. state is nil until some runs.
	internal
	state *glua.LState
	self  Value // between the lookup of a method and its call
	fault any   // a panic on its way out of gopher-lua

	running  *Coroutine          // nil while suspended, so that an abandoned one can be collected
	suspend  func(struct{}) bool // nil in the main thread
	transfer []Value             // what the last resume or yield passed
}

// maxSlots is Lua's limit on the values of one stack.
const maxSlots = 1_000_000

func (vm *VM) newThread() *Thread { return &Thread{vm: vm, slots: make([]operand, 32), top: 1} }

// VM returns the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// Meter returns the meter of the present [VM.Run].
func (t *Thread) Meter() *meter.Meter { return t.vm.meter }

// IsLuau reports whether the VM's dialect is Luau.
func (t *Thread) IsLuau() bool { return t.vm.dialect == Luau }

// Push adds a result. It also adds to [Thread.NumArgs], so read the arguments first.
func (t *Thread) Push(v Value) { t.stage(unbox(v)) }

// PushInt is [Thread.Push] without an allocation.
func (t *Thread) PushInt(n int64) { t.stage(intOperand(n)) }

// PushFloat is [Thread.Push] without an allocation.
func (t *Thread) PushFloat(x float64) { t.stage(floatOperand(x)) }

// Return pushes results and returns their count.
func (t *Thread) Return(results ...Value) int {
	for _, v := range results {
		t.Push(v)
	}
	return len(results)
}

// Grow makes room for n pushes. It reports false if no stack holds that many.
func (t *Thread) Grow(n int) bool {
	if n < 0 || n >= maxSlots-t.top {
		return false
	}
	t.growTo(t.top + n)
	return true
}

func (t *Thread) stage(o operand) {
	t.slots[t.top] = o
	if t.top++; t.top == len(t.slots) {
		t.growTo(t.top)
	}
}

// insert stages o before the values from a slot on.
func (t *Thread) insert(at int, o operand) {
	t.stage(o)
	copy(t.slots[at+1:t.top], t.slots[at:])
	t.slots[at] = o
}

// growTo makes top a slot.
func (t *Thread) growTo(top int) {
	if top < len(t.slots) {
		return
	}
	slots := make([]operand, min(2*top, max(top+1, maxSlots)))
	copy(slots, t.slots)
	if t.slots, t.frame = slots, slots[t.base:]; top >= maxSlots {
		t.overflow()
	}
}

// dropTo lets go of the slots from top on.
func (t *Thread) dropTo(top int) {
	for t.top > top {
		t.top--
		t.slots[t.top] = operand{}
	}
}

// takeFirst takes off the values staged from a slot on, and returns the first or nil.
func (t *Thread) takeFirst(from int) operand {
	first := t.slots[from]
	t.dropTo(from)
	return first
}

// takeAll takes off the values staged from a slot on.
func (t *Thread) takeAll(from int) []Value {
	values := boxAll(t.slots[from:t.top])
	t.dropTo(from)
	return values
}

func boxAll(operands []operand) []Value {
	values := make([]Value, len(operands))
	for i, o := range operands {
		values[i] = o.box()
	}
	return values
}
