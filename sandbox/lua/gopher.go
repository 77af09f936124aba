package lua

import (
	"reflect"
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// This file passes control between kernels and gopher-lua.

// gopher-lua takes a byte for each possible frame at once, and grows the registers
// by a fixed step. So that thousands of coroutines fit in memory, only some
// threads at a time get a stack that can recurse as deeply as Lua's.
var (
	deepStack    = glua.Options{CallStackSize: 200_000, RegistryMaxSize: maxSlots, RegistryGrowStep: 50_000}
	shallowStack = glua.Options{CallStackSize: 4_000, RegistryMaxSize: 40_000, RegistryGrowStep: 512}
)

const maxDeepThreads = 32

func (t *Thread) openState() {
	options := shallowStack
	if t.vm.deepThreads < maxDeepThreads || t == t.vm.main.thread {
		options = deepStack
		t.vm.deepThreads++
	}
	options.SkipOpenLibs, options.MinimizeStackMemory, options.RegistrySize = true, true, 128
	t.state = glua.NewState(options)
	// Lowered code has no use for gopher-lua's globals, so they lead to the thread.
	t.state.Env = &glua.LTable{Metatable: t}
	if t.vm.shared != nil {
		t.state.G = t.vm.shared
		return
	}
	// gopher-lua calls only its own functions, and asks callObject about any other value.
	t.vm.shared = t.state.G
	meta := t.state.CreateTable(0, 1)
	meta.RawSetString("__call", newHelper(callObject))
	for _, sample := range []Value{Nil, True, Int(0), String(""), (*Table)(nil), (*Function)(nil), (*Userdata)(nil), (*Coroutine)(nil)} {
		t.state.SetMetatable(sample, meta)
	}
}

func (t *Thread) closeState() {
	if t.state != nil && t.state.Options.CallStackSize == deepStack.CallStackSize {
		t.vm.deepThreads--
	}
	t.state = nil
}

// unwind is the panic that makes gopher-lua drop frames. With an empty trace it
// would build one, in time that is quadratic in the depth.
var unwind = &glua.ApiError{Object: Nil, StackTrace: "-"}

// invokeLowered is [Thread.invoke] by gopher-lua.
func (t *Thread) invokeLowered(fn *Function, base int) {
	if t.state == nil {
		t.openState()
	}
	// gopher-lua corrupts its stack if a protected call's own frame is the one
	// too many, so let that overflow happen out here.
	t.state.Push(helpers().nothing)
	t.state.Call(0, 0)

	top, from, depth := t.state.GetTop(), t.at, len(t.calls)
	t.slots[base] = objectOperand(fn.twin(t))
	t.state.Push(helpers().enter)
	count := t.handOver(base)
	t.calls = append(t.calls, call{from: from})
	failed := t.state.PCall(count, glua.MultRet, nil)
	t.calls, t.at = t.calls[:depth], from
	if fault := t.fault; fault != nil {
		t.fault = nil
		panic(fault)
	}
	if failed != nil { // the results did not fit
		t.overflow()
	}
	t.takeOver(top + 1)
	t.state.SetTop(top)
}

// enter is the frame below the calls of one [Thread.invokeLowered]. It sees a
// panic while the failed calls are still on gopher-lua's stack.
func enter(t *Thread) int {
	defer func() {
		if cause := recover(); cause != nil {
			t.fault = t.examine(cause)
			panic(unwind)
		}
	}()
	t.state.Call(t.state.GetTop()-1, glua.MultRet)
	return t.state.GetTop()
}

// isFull reports whether a panic is gopher-lua's own, for want of frames or registers.
func isFull(cause any) bool {
	_, full := cause.(*glua.ApiError)
	return full || cause == "lua callstack overflow"
}

// handOver moves the values staged from a slot on to gopher-lua's stack, and counts them.
func (t *Thread) handOver(from int) int {
	const many = 256 // from which it pays to grow that stack in one step
	count := t.top - from
	if top := t.state.GetTop(); count > many {
		t.state.SetTop(top + count)
		t.state.SetTop(top)
	}
	for _, o := range t.slots[from:t.top] {
		t.state.Push(o.box())
	}
	t.dropTo(from)
	return count
}

// takeOver stages the values on gopher-lua's stack from an index on.
func (t *Thread) takeOver(from int) {
	for i := from; i <= t.state.GetTop(); i++ {
		t.Push(t.state.Get(i))
	}
}

// twin returns f as gopher-lua calls it. Its one upvalue is f, for the captures.
// That is born closed, so no error or jump can leave it on a dead register.
func (f *Function) twin(t *Thread) *glua.LFunction {
	if f.lowered == nil {
		if f.body.proto == nil {
			f.body.lower(t)
		}
		upvalue := new(glua.Upvalue)
		upvalue.SetValue(f)
		f.lowered = &glua.LFunction{Proto: f.body.proto, Upvalues: []*glua.Upvalue{upvalue}}
	}
	return f.lowered
}

// newHelper makes a Go function for lowered code to call in place of an
// instruction. Its arguments and results are on gopher-lua's stack.
func newHelper(fn func(t *Thread) int) *glua.LFunction {
	return &glua.LFunction{IsG: true, GFunction: func(state *glua.LState) int {
		t := state.Env.Metatable.(*Thread)
		t.at = nil
		count := fn(t)
		t.at = nil
		return count
	}}
}

// helperSet holds the helpers that are the same everywhere.
type helperSet struct {
	nothing, poll, enter, callee, pack, takeSelf, stepCounter, stepIteration *glua.LFunction
}

var (
	helpersOnce sync.Once
	allHelpers  helperSet
)

func helpers() *helperSet {
	helpersOnce.Do(func() {
		allHelpers = helperSet{
			nothing:       newHelper(func(*Thread) int { return 0 }),
			poll:          newHelper(func(t *Thread) int { t.vm.meter.Poll(); return 0 }),
			enter:         newHelper(enter),
			callee:        newHelper(callee),
			pack:          newHelper(packVarargs),
			takeSelf:      newHelper(takeSelf),
			stepCounter:   newHelper(stepCounter),
			stepIteration: newHelper(stepIteration),
		}
	})
	return &allHelpers
}

// callee returns what gopher-lua is to call for a value.
func callee(t *Thread) int {
	t.vm.meter.Poll()
	if fn, ok := t.state.Get(1).(*Function); ok && t.mustLower(fn) {
		t.state.Push(fn.twin(t))
	}
	return 1
}

// callObject calls its first argument with the others.
func callObject(t *Thread) int {
	base := t.top
	if t.takeOver(1); t.slots[base].function() == nil {
		t.at = t.innermostSite() // for the message
	}
	t.invoke(base)
	return t.handOver(base)
}

func packVarargs(t *Thread) int {
	items := make([]operand, t.state.GetTop())
	for i := range items {
		items[i] = unbox(t.state.Get(i + 1))
	}
	t.state.Push(&record{items: items})
	return 1
}

func takeSelf(t *Thread) int {
	t.state.Push(t.self)
	t.self = nil
	return 1
}

// stepCounter is the iterator of a numeric for.
func stepCounter(t *Thread) int {
	t.vm.meter.Poll()
	c := t.state.Get(1).(*counter)
	if c.done {
		return 0
	}
	t.state.Push(c.now.box())
	c.advance()
	return 1
}

// stepIteration is the iterator of a generic for.
func stepIteration(t *Thread) int {
	base := t.top
	t.state.Get(1).(*iteration).stage(t)
	return t.handOver(base)
}

// loweredSites yields where the calls of one [Thread.invokeLowered] are, from a
// level of gopher-lua's stack on, and returns the level below them. A helper's
// place, if it knows one, is that of the call that it works for.
func (t *Thread) loweredSites(level int, helper *site, yield func(*site) bool) (below int, more bool) {
	for ; ; level++ {
		debug, _ := t.state.GetStack(level)
		value, _ := t.state.GetInfo("fl", debug, nil)
		fn := value.(*glua.LFunction)
		if fn == helpers().enter {
			return level + 1, true
		}
		if fn.IsG {
			continue
		}
		at := helper
		if at == nil {
			at = fn.Upvalues[0].Value().(*Function).body.sites[max(debug.CurrentLine, 0)]
		}
		if helper, level = nil, level+tailCalls(debug); !yield(at) {
			return level, false
		}
	}
}

// tailCalls returns how many levels gopher-lua counts for the calls that a frame
// replaced. It has no accessor, and a loop of tail calls makes millions.
func tailCalls(debug *glua.Debug) int {
	return int(reflect.ValueOf(debug).Elem().FieldByName("frame").Elem().FieldByName("TailCall").Int())
}
