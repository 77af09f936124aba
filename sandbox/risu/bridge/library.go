package bridge

import "github.com/vaude-bench/vaude/sandbox/lua"

// Open gives a VM the globals null and Promise, whose promises run on l.
func (l *Loop) Open(vm *lua.VM) {
	library := lua.NewTable(0, 3)
	library.SetFunc("create", l.create)
	library.SetFunc("resolve", func(t *lua.Thread) int { return give(t, l.Resolve(Arg(t, 1))) })
	library.SetFunc("all", func(t *lua.Thread) int {
		items, isArray := Items(Arg(t, 1))
		if !isArray {
			Throw(t, "Error", "argument must be an array of promises")
		}
		return give(t, l.all(items))
	})
	vm.Globals.SetString("Promise", library)
	vm.Globals.SetString("null", &lua.Userdata{Meta: metatables().null})
}

func give(t *lua.Thread, p *Promise) int { return t.Return(ToLua(t, p)) }

func (l *Loop) create(t *lua.Thread) int {
	executor, ok := t.Arg(1).(*lua.Function)
	if !ok {
		Throw(t, "TypeError", "Promise resolver "+ArgText(t, 1)+" is not a function")
	}
	p := &Promise{loop: l}
	resolve := lua.NewFunction(func(t *lua.Thread) int { p.resolve(Outcome{Value: Arg(t, 1)}); return 0 })
	reject := lua.NewFunction(func(t *lua.Thread) int { p.resolve(rejectedHere(t, Arg(t, 1))); return 0 })
	if o := callWith(t, executor, resolve, reject); o.Rejected {
		p.resolve(o)
	}
	return give(t, p)
}

func promiseMetatable() *lua.Table {
	methods := lua.NewTable(0, 4)
	methods.SetFunc("next", func(t *lua.Thread) int { return give(t, self(t).then(handlers(t.Arg(2), t.Arg(3)))) })
	methods.SetFunc("catch", func(t *lua.Thread) int { return give(t, self(t).then(handlers(lua.Nil, t.Arg(2)))) })
	methods.SetFunc("finally", finally)
	methods.SetFunc("await", func(t *lua.Thread) int { return t.Return(self(t).await(t)) })
	meta := newMetatable("js_promise")
	meta.SetString("__index", methods)
	return meta
}

func self(t *lua.Thread) *Promise {
	p, ok := lua.DataOf[*Promise](t.Arg(1))
	if !ok {
		Throw(t, "Error", "promise method called without self instance")
	}
	return p
}

// handlers is the reaction of then. An outcome that has no function passes through.
func handlers(fulfilled, rejected lua.Value) func(*lua.Thread, Outcome) Outcome {
	return func(t *lua.Thread, o Outcome) Outcome {
		handler := fulfilled
		if o.Rejected {
			handler = rejected
		}
		if _, ok := handler.(*lua.Function); !ok {
			return o
		}
		return Call(t, handler, o.Value)
	}
}

func finally(t *lua.Thread) int {
	p := self(t)
	cleanup, ok := t.Arg(2).(*lua.Function)
	return give(t, p.then(func(t *lua.Thread, first Outcome) Outcome {
		if !ok {
			return first
		}
		done := Call(t, cleanup)
		if done.Rejected {
			return done
		}
		return Outcome{Value: p.loop.Resolve(done.Value).then(func(_ *lua.Thread, second Outcome) Outcome {
			if second.Rejected {
				return second
			}
			return first
		})}
	}))
}
