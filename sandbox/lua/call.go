package lua

import "runtime"

// call is a call in progress.
type call struct {
	function *Function // nil for one that gopher-lua makes
	from     *site     // where its caller is
}

const (
	// maxNesting is Lua's limit on calls that pass through C, here Go.
	maxNesting = 200
	// kernelDepth is the depth of calls from which gopher-lua makes them. Its
	// frames take a tenth of the memory of Go's, and it has tail calls.
	kernelDepth = 10_000
	// maxGoDepth bounds the calls that wait on Go's stack all the same, to keep it
	// well under the memory ceiling.
	maxGoDepth = 25_000
)

// invoke calls the value in slot base with those above it, and leaves the results
// in their place. An error skips its bookkeeping, which [Thread.try] makes up for.
func (t *Thread) invoke(base int) {
	t.vm.meter.Poll()
	fn, depth := t.slots[base].function(), len(t.calls)
	if fn == nil {
		fn = t.callable(base)
	}
	if runtime.GOARCH == "wasm" && depth%128 == 127 {
		runtime.Gosched() // unwinds the browser's own stack, which is small
	}
	if depth > maxGoDepth {
		t.overflow()
	}
	if t.mustLower(fn) {
		t.invokeLowered(fn, base)
		return
	}
	outer, from := t.base, t.at
	var results int // where they start
	if b := fn.body; b == nil {
		t.calls, t.base, t.at = append(t.calls, call{fn, from}), base, nil
		count := fn.inGo(t)
		results = t.top - count
	} else {
		if b.size == 0 {
			b.compileKernel(t)
		}
		if results = base + b.size; results >= len(t.slots) {
			t.growTo(results)
		}
		if b.source.IsVararg || t.top > base+1+len(b.source.Params) {
			b.takeArguments(t, base)
		}
		t.calls, t.at = append(t.calls, call{fn, from}), b.entry
		t.base, t.top, t.frame = base, results, t.slots[base:]
		b.steps.run(t)
	}
	used := t.slots[base:t.top]
	count := t.top - results
	if count == 1 {
		used[0] = t.slots[results]
	} else {
		copy(used, t.slots[results:t.top])
	}
	for i := count; i < len(used); i++ { // quicker than clear for a small frame
		used[i] = operand{}
	}
	t.calls, t.at = t.calls[:depth], from
	t.base, t.top, t.frame = outer, base+count, t.slots[outer:]
}

// mustLower reports whether gopher-lua is to run a call of fn. A kernel's frame can
// be larger than Lua's, so kernels must not be what fills the slots.
func (t *Thread) mustLower(fn *Function) bool {
	return fn.body != nil && (len(t.calls) >= kernelDepth || t.top >= maxSlots/2 || fn.body.source.Closes)
}

// callable puts the __call of the value in slot base before it, until that gives a function.
func (t *Thread) callable(base int) *Function {
	for range maxMetaChain {
		object := t.slots[base].box()
		handler := unbox(t.Metafield(object, "__call"))
		if handler.isNil() {
			t.failOperand("call", object, 0)
		}
		if t.insert(base, handler); handler.function() != nil {
			return handler.function()
		}
	}
	t.overflow()
	return nil
}

func (t *Thread) overflow() { t.Rethrow(t.overflowError()) }

// invokeFromGo is [Thread.invoke] for a call that in Lua passes through C.
func (t *Thread) invokeFromGo(base int) {
	if t.nesting++; t.nesting >= maxNesting {
		t.fail("C stack overflow")
	}
	t.invoke(base)
	t.nesting--
}

// stageCall stages a function and its arguments, and returns the base for the call.
func (t *Thread) stageCall(fn Value, args []Value) int {
	base := t.top
	t.Push(fn)
	t.Return(args...)
	return base
}

// Call calls fn and returns its results. As with a call from C in Lua, a yield
// inside it raises "attempt to yield across a C-call boundary".
func (t *Thread) Call(fn Value, args ...Value) []Value {
	t.unyielding++
	results := t.CallYieldable(fn, args...)
	t.unyielding--
	return results
}

// Call1 is [Thread.Call] for the first result alone.
func (t *Thread) Call1(fn Value, args ...Value) Value {
	t.unyielding++
	result := t.call1(fn, args...)
	t.unyielding--
	return result
}

// CallYieldable is [Thread.Call] for a function that may yield.
func (t *Thread) CallYieldable(fn Value, args ...Value) []Value {
	base := t.stageCall(fn, args)
	t.invokeFromGo(base)
	return t.takeAll(base)
}

func (t *Thread) call1(fn Value, args ...Value) Value {
	base := t.stageCall(fn, args)
	t.invokeFromGo(base)
	return t.takeFirst(base).box()
}
