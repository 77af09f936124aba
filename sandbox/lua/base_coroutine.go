package lua

import "sync"

var coroutineLibrary = sync.OnceValue(func() *Table {
	return Functions{
		{"close", closeCoroutine},
		{"create", func(t *Thread) int { return t.Return(NewCoroutine(t.CheckFunction(1))) }},
		{"isyieldable", isYieldable},
		{"resume", resume},
		{"running", func(t *Thread) int { return t.Return(t.running, Bool(t.running == t.vm.main)) }},
		{"status", func(t *Thread) int { return t.Return(String(t.CheckCoroutine(1).status)) }},
		{"wrap", wrap},
		{"yield", func(t *Thread) int { return t.Return(t.Yield(t.ArgsFrom(1)...)...) }},
	}.Table()
})

// CheckCoroutine returns argument n, which must be a coroutine.
func (t *Thread) CheckCoroutine(n int) *Coroutine { return check[*Coroutine](t, n, "thread") }

func closeCoroutine(t *Thread) int {
	if err := t.CloseCoroutine(t.CheckCoroutine(1)); err != nil {
		return t.Return(False, err.Value)
	}
	return t.Return(True)
}

func isYieldable(t *Thread) int {
	if t.NumArgs() > 0 && t.CheckCoroutine(1) != t.running {
		return t.Return(Bool(t.Arg(1) != Value(t.vm.main)))
	}
	return t.Return(Bool(t.CanYield()))
}

func resume(t *Thread) int {
	results, err := t.Resume(t.CheckCoroutine(1), t.ArgsFrom(2)...)
	if err != nil {
		return t.Return(False, err.Value)
	}
	return t.Return(True) + t.Return(results...)
}

func wrap(t *Thread) int {
	co := NewCoroutine(t.CheckFunction(1))
	return t.Return(NewFunction(func(t *Thread) int {
		results, err := t.Resume(co, t.ArgsFrom(1)...)
		if err != nil {
			if co.err != nil {
				err = t.CloseCoroutine(co)
			}
			if message, ok := err.Value.(String); ok {
				err.Value = String(t.Where(1)) + message
			}
			t.Rethrow(err)
		}
		return t.Return(results...)
	}))
}
