package world

import (
	"cmp"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// via says by which route, and through which member, a value reaches a script.
type via struct {
	route  protocol.Route
	member string
}

// wrapped is the data of an Instance's wrapper, and wrappedSignal of a signal's.
type (
	wrapped       struct{ *Instance }
	wrappedSignal struct{ *signal }
)

// admit is the one place where an Instance becomes a script's value. A refused one is nil.
func (w *World) admit(t *lua.Thread, i *Instance, way via) lua.Value {
	if rule := w.refusal(i); rule != "" && way.route != w.unguarded {
		w.audit.refused(t, i, way, rule)
		return lua.Nil
	}
	if i.wrapper == nil {
		i.wrapper = &lua.Userdata{Data: wrapped{i}, Meta: w.instanceMeta}
		w.audit.touched(t, i)
	}
	return i.wrapper
}

// wrap converts a raw value for a script.
func (w *World) wrap(t *lua.Thread, raw lua.Value, way via) lua.Value {
	c := crossing{t: t, convert: func(u *lua.Userdata) lua.Value {
		switch data := u.Data.(type) {
		case *Instance:
			return w.admit(t, data, way)
		case *signal:
			return w.wrapSignal(data)
		case *function:
			return w.proxy(data)
		}
		return u
	}}
	return c.value(raw)
}

// unwrap converts a script's value for the trusted side. A function stays as it
// is, and [World.CallBack] converts what it takes and gives.
func unwrap(t *lua.Thread, v lua.Value) lua.Value {
	c := crossing{t: t, convert: func(u *lua.Userdata) lua.Value {
		switch data := u.Data.(type) {
		case wrapped:
			return data.Value()
		case wrappedSignal:
			return &data.raw
		}
		return u
	}}
	return c.value(v)
}

func (w *World) wrapAll(t *lua.Thread, raw []lua.Value, way via) []lua.Value {
	values := make([]lua.Value, len(raw))
	for i, v := range raw {
		values[i] = w.wrap(t, v, way)
	}
	return values
}

func unwrapAll(t *lua.Thread, values []lua.Value) []lua.Value {
	raw := make([]lua.Value, len(values))
	for i, v := range values {
		raw[i] = unwrap(t, v)
	}
	return raw
}

// crossing copies a value to the other side.
type crossing struct {
	t       *lua.Thread
	convert func(*lua.Userdata) lua.Value
	copies  map[*lua.Table]*lua.Table
	depth   int
}

func (c *crossing) value(v lua.Value) lua.Value {
	switch v := v.(type) {
	case *lua.Userdata:
		return c.convert(v)
	case *lua.Table:
		return c.table(v)
	}
	return v
}

// table copies deeply, without the metatable or what is refused, and numbers the list items anew.
func (c *crossing) table(original *lua.Table) *lua.Table {
	if twin := c.copies[original]; twin != nil {
		return twin
	}
	if c.depth++; c.depth > js.MaxDepth {
		c.t.Meter().Stop(protocol.DepthFailure(js.MaxDepth))
	}
	twin := lua.NewTable(0, 0)
	put(&c.copies, original, twin)
	type item struct {
		index lua.Int
		value lua.Value
	}
	var items []item
	for key, v := range original.All() {
		c.t.Meter().Poll()
		key, v = c.value(key), c.value(v)
		switch index, _ := key.(lua.Int); {
		case lua.IsNil(key) || lua.IsNil(v):
		case index > 0:
			items = append(items, item{index, v})
		default:
			twin.Set(key, v)
		}
	}
	slices.SortFunc(items, func(a, b item) int { return cmp.Compare(a.index, b.index) })
	for i, item := range items {
		twin.SetInt(int64(i+1), item.value)
	}
	c.depth--
	return twin
}

// Func is a function of the trusted side.
type Func func(t *lua.Thread, args []lua.Value) []lua.Value

type function struct {
	name            string
	call            func(w *World, t *lua.Thread, args []lua.Value) []lua.Value
	passIn, passOut bool
}

// WrapFn returns a function that a script may be given. Its arguments are
// unwrapped unless passIn is set, and its results wrapped unless passOut is.
func (w *World) WrapFn(name string, fn Func, passIn, passOut bool) lua.Value {
	return w.proxy(&function{name, func(_ *World, t *lua.Thread, args []lua.Value) (results []lua.Value) {
		if err := t.Protect(func() { results = fn(t, args) }); err != nil {
			err.Value = w.wrap(t, err.Value, via{protocol.RouteError, name})
			t.Rethrow(err)
		}
		return results
	}, passIn, passOut})
}

// proxy returns the one script's function that stands for f.
func (w *World) proxy(f *function) lua.Value {
	if w.proxies[f] == nil {
		put[*function, lua.Value](&w.proxies, f, lua.NewFunction(func(t *lua.Thread) int {
			args := t.ArgsFrom(1)
			if !f.passIn {
				args = unwrapAll(t, args)
			}
			results := f.call(w, t, args)
			if !f.passOut {
				results = w.wrapAll(t, results, via{protocol.RouteResult, f.name})
			}
			return t.Return(results...)
		}))
	}
	return w.proxies[f]
}

// CallBack calls a script's function with raw arguments, and returns its raw results.
func (w *World) CallBack(t *lua.Thread, name string, fn lua.Value, args []lua.Value) []lua.Value {
	if w.exempt[fn] {
		var results []lua.Value
		if err := t.Protect(func() { results = t.Call(fn, args...) }); err != nil {
			t.Raise(w.wrap(t, err.Value, via{protocol.RouteError, name}))
		}
		return results
	}
	return unwrapAll(t, t.CallYieldable(fn, w.wrapAll(t, args, via{protocol.RouteCallback, name})...))
}
