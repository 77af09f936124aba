package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// setUp applies all of a world file but its tree.
func (b *builder) setUp(setup *protocol.WorldSetup) {
	for n, path := range setup.Drop {
		b.Drop(b.find(index("/drop", n), path))
	}
	for n, e := range setup.Allow {
		b.Allow(b.find(index("/allow", n)+"/path", e.Path), e.Descendants)
	}
	for n, e := range setup.Deny {
		if i := b.find(index("/deny", n)+"/path", e.Path); i.denied == nil || e.Descendants { // one denial never narrows another
			b.Deny(i, e.Descendants)
		}
	}
	b.ForbiddenClasses, b.DisallowedClasses = setup.ForbiddenClasses, setup.DisallowedClasses
	for _, name := range slices.Concat(b.ForbiddenClasses, b.DisallowedClasses) {
		if b.class(name) == nil {
			b.warnOfClass(name)
		}
	}
	if setup.SandboxModule != "" {
		b.SandboxModule = b.find("/sandboxModule", setup.SandboxModule)
	}
	if setup.Script != "" {
		b.Script = b.find("/script", setup.Script)
	}
	if setup.Until != nil {
		b.tasks.Until = *setup.Until
	}
	for _, name := range slices.Sorted(maps.Keys(setup.Globals)) {
		at := jsontext.Pointer("/globals").AppendToken(name)
		if !b.EditDefaultSandbox(map[string]lua.Value{name: b.parse(at, setup.Globals[name])}) {
			b.refuse(at, "a sandbox never has %s", name)
		}
		b.edits[len(b.edits)-1].wrap = true
	}
	for n, hook := range setup.Hooks {
		b.hook(index("/hooks", n), hook)
	}
	for n, f := range setup.Fire {
		b.firings = append(b.firings, firing{f.At, b.firing(index("/fire", n), f)})
	}
}

// response returns what raises a scripted error, or else gives the raw results.
func (b *builder) response(at jsontext.Pointer, name string, r protocol.Response) func(*lua.Thread) []lua.Value {
	w, results, raised := b.World, b.list(at+"/returns", r.Returns), lua.Nil
	if len(r.Error) > 0 {
		raised = b.parse(at+"/error", r.Error)
	}
	return func(t *lua.Thread) []lua.Value {
		if message, ok := raised.(lua.String); ok {
			t.Errorf("%s", string(message))
		} else if !lua.IsNil(raised) {
			t.Raise(w.wrap(t, raised, via{protocol.RouteError, name}))
		}
		return slices.Clone(results)
	}
}

func (b *builder) method(at jsontext.Pointer, name string, written protocol.Method) *member {
	respond := b.response(at, name, written.Response)
	given := b.list(at+"/callsBack", *cmp.Or(written.CallsBack, new([]jsontext.Value)))
	m := newMethod("Instance", name, func(c call) any {
		c.audit.called(c)
		var last []lua.Value
		for _, arg := range c.args {
			if _, ok := arg.(*lua.Function); ok && written.CallsBack != nil {
				last = c.CallBack(c.t, name, arg, given)
				c.audit.calledBack(c.t, c.self, name, last)
			}
		}
		return append(respond(c.t), last...)
	})
	m.function.passIn, m.function.passOut = written.PassIn, written.PassOut
	return m
}

func (b *builder) hook(at jsontext.Pointer, h protocol.Hook) {
	w, i, name := b.World, b.find(at+"/path", h.Path), cmp.Or(h.Read, h.Write, h.Call)
	if name == "" || name != h.Read+h.Write+h.Call {
		b.refuse(at, "a hook needs exactly one of read, write and call")
	}
	if h.Call != "" {
		b.addMember(at+"/call", i, name, b.method(at, name, protocol.Method{Response: h.Response}))
		return
	}
	metamethod := "__index"
	if h.Write != "" {
		metamethod = "__newindex"
	}
	respond, earlier := b.response(at, name, h.Response), i.hooks[metamethod]
	put(&i.hooks, metamethod, func(t *lua.Thread, usual Handler, wrapper lua.Value, args []lua.Value) []lua.Value {
		switch {
		case memberName(t, args[0]) == name:
			w.audit.called(call{w, t, name, i, args[1:]})
			return w.wrapAll(t, respond(t), via{protocol.RouteProperty, name})
		case earlier != nil:
			return earlier(t, usual, wrapper, args)
		}
		return usual(t, i, args)
	})
}

func (b *builder) firing(at jsontext.Pointer, f protocol.Firing) func(*lua.Thread) {
	key, kind := "signal", signalMember
	if f.Signal == "" {
		key, kind = "callback", callbackMember
	}
	target := f.Signal + f.Callback
	dot := strings.LastIndexByte(target, '.')
	if dot < 0 || f.Signal != "" && f.Callback != "" {
		b.refuse(at, "a firing needs one signal or one callback, such as Workspace.Door.Touched")
	}
	w, i, name := b.World, b.find(at.AppendToken(key), target[:dot]), target[dot+1:]
	if m := i.member(name); m == nil || m.kind != kind {
		b.refuse(at.AppendToken(key), "%s has no %s %.80q", i.FullName(), key, name)
	}
	args := b.list(at+"/args", f.Args)
	if kind == signalMember {
		return func(t *lua.Thread) { w.emit(t, i, name, args...) }
	}
	invoke := lua.NewFunction(func(t *lua.Thread) int { w.invoke(t, i, name, args); return 0 })
	return func(t *lua.Thread) { w.tasks.Resume(t, lua.NewCoroutine(invoke)) }
}
