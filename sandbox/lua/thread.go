package lua

import (
	"runtime"

	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// Thread is the stack of the main program or of one [Coroutine].
type Thread struct {
	internal
	vm    *VM
	state *glua.LState
	size  stackSize

	// at is the operation in the author's source that Go code is carrying out,
	// and nil in a library function. callers keeps it for each Go frame that is
	// waiting for a call.
	at      *site
	callers []*site

	nesting    int     // calls from Go in progress, also in the threads that resumed this one
	unyielding int     // those in this thread that a yield may not cross
	closing    []Value // the open to-be-closed values
	protected  protectedCall
	slots      []operand // the locals of the kernels in progress
	base       int       // where the innermost kernel's start
	self       Value     // between the lookup of a method and its call

	running  *Coroutine          // nil while suspended, so that an abandoned one can be collected
	suspend  func(struct{}) bool // nil in the main thread
	transfer []Value             // what the last resume or yield passed
}

// stackSize bounds a thread. gopher-lua takes a byte for each possible frame at
// once, and grows the registers by a fixed step.
type stackSize struct{ frames, registers, step int }

var (
	deepStack    = stackSize{frames: 200_000, registers: 1_000_000, step: 50_000}
	shallowStack = stackSize{frames: 4_000, registers: 40_000, step: 512}
)

// maxNesting is Lua's limit on calls that pass through C, here Go.
const maxNesting = 200

func (vm *VM) newThread(size stackSize) *Thread {
	state := glua.NewState(glua.Options{
		SkipOpenLibs:        true,
		MinimizeStackMemory: true,
		CallStackSize:       size.frames,
		RegistrySize:        128,
		RegistryMaxSize:     size.registers,
		RegistryGrowStep:    size.step,
	})
	if vm.shared == nil {
		vm.shared = state.G
		routeCalls(state)
	}
	t := &Thread{vm: vm, state: state, size: size}
	// Lowered code has no use for gopher-lua's globals, so they lead to the thread.
	state.G, state.Env = vm.shared, &glua.LTable{Metatable: t}
	return t
}

func threadOf(state *glua.LState) *Thread { return state.Env.Metatable.(*Thread) }

// VM returns the thread's VM.
func (t *Thread) VM() *VM { return t.vm }

// Meter returns the meter of the present [VM.Run].
func (t *Thread) Meter() *meter.Meter { return t.vm.meter }

// IsLuau reports whether the VM's dialect is Luau.
func (t *Thread) IsLuau() bool { return t.vm.dialect == Luau }

// Push adds a result. It also adds to [Thread.NumArgs], so read the arguments first.
func (t *Thread) Push(v Value) { t.state.Push(v) }

// Return pushes results and returns their count.
func (t *Thread) Return(results ...Value) int {
	if len(results) > manyValues {
		t.Grow(len(results))
	}
	for _, v := range results {
		t.state.Push(v)
	}
	return len(results)
}

// manyValues is the count from which it pays to grow the stack in one step.
const manyValues = 256

// Grow makes room for n pushes. It reports false if no stack holds that many.
func (t *Thread) Grow(n int) bool {
	if n < 0 || n >= t.size.registers-manyValues {
		return false
	}
	if n > manyValues {
		top := t.state.GetTop()
		t.state.SetTop(top + n)
		t.state.SetTop(top)
	}
	return true
}

// Call calls fn and returns its results. As with a call from C in Lua, a yield
// inside it raises "attempt to yield across a C-call boundary".
func (t *Thread) Call(fn Value, args ...Value) []Value {
	t.unyielding++
	results := t.CallYieldable(fn, args...)
	t.unyielding--
	return results
}

// Call1 is [Thread.Call] for the first result alone. It allocates nothing.
func (t *Thread) Call1(fn Value, args ...Value) Value {
	t.unyielding++
	result := t.call1(fn, args...)
	t.unyielding--
	return result
}

// CallYieldable is [Thread.Call] for a function that may yield.
func (t *Thread) CallYieldable(fn Value, args ...Value) []Value {
	top := t.state.GetTop()
	t.Push(fn)
	t.call(t.Return(args...), glua.MultRet)
	results := t.ArgsFrom(top + 1)
	t.state.SetTop(top)
	return results
}

func (t *Thread) call1(fn Value, args ...Value) Value {
	t.Push(fn)
	t.call(t.Return(args...), 1)
	return t.pop()
}

func (t *Thread) pop() Value {
	v := t.state.Get(-1)
	t.state.Pop(1)
	return v
}

const multipleResults = glua.MultRet

// maxGoDepth bounds the calls that wait on Go's stack, to keep it well under the
// memory ceiling.
const maxGoDepth = 20_000

// callDeep is a call that Lua would not count as passing through C.
func (t *Thread) callDeep(nargs, nresults int) {
	if depth := len(t.callers); depth > maxGoDepth {
		t.Raise(String(t.innermostSite().position() + "stack overflow"))
	} else if runtime.GOARCH == "wasm" && depth%128 == 127 {
		runtime.Gosched() // unwinds the browser's own stack, which is small
	}
	t.callUncounted(nargs, nresults)
}

// call calls the function that lies below the last nargs pushes. An error skips
// its bookkeeping, which [Thread.Protect] makes up for.
func (t *Thread) call(nargs, nresults int) {
	if t.nesting++; t.nesting >= maxNesting {
		t.fail("C stack overflow")
	}
	t.callUncounted(nargs, nresults)
	t.nesting--
}

func (t *Thread) callUncounted(nargs, nresults int) {
	t.vm.meter.Poll()
	t.callers, t.at = append(t.callers, t.at), nil
	t.state.Call(nargs, nresults)
	last := len(t.callers) - 1
	t.callers, t.at = t.callers[:last], t.callers[last]
}

// routeCalls sends gopher-lua's calls of anything but a function to callObject.
func routeCalls(state *glua.LState) {
	meta := state.CreateTable(0, 1)
	meta.RawSetString("__call", newHelper(callObject))
	for _, sample := range []Value{Nil, True, Int(0), String(""), (*Table)(nil), (*Userdata)(nil), (*Coroutine)(nil)} {
		state.SetMetatable(sample, meta)
	}
}

// callObject calls its first argument's __call with all the arguments.
func callObject(t *Thread) int {
	object := t.Arg(1)
	handler := t.Metafield(object, "__call")
	if IsNil(handler) {
		t.at = t.callSite()
		t.failOperand("call", object, 0)
	}
	t.state.Insert(handler, 1)
	t.callDeep(t.NumArgs()-1, glua.MultRet)
	return t.NumArgs()
}
