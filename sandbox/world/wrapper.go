package world

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

// Handler is what a wrapper does for a metamethod. It takes the raw Instance, and
// the other arguments as the script gave them.
type Handler func(t *lua.Thread, i *Instance, args []lua.Value) []lua.Value

// Hook replaces a [Handler] for one Instance. Nothing is converted for it.
type Hook func(t *lua.Thread, usual Handler, wrapper lua.Value, args []lua.Value) []lua.Value

// refusedOperators lists the metamethods that only raise, with the words for each.
func refusedOperators() map[string]string {
	actions := map[string]string{
		"__call": "call", "__concat": "concatenate", "__len": "get length of", "__iter": "iterate over", "__lt": "compare", "__le": "compare",
	}
	for name := range strings.FieldsSeq("__add __sub __mul __div __idiv __mod __pow __unm") {
		actions[name] = "perform arithmetic on"
	}
	return actions
}

func (w *World) handlers() map[string]Handler {
	handlers := map[string]Handler{
		"__index": func(t *lua.Thread, i *Instance, args []lua.Value) []lua.Value {
			return []lua.Value{w.read(t, i, memberName(t, args[0]))}
		},
		"__newindex": func(t *lua.Thread, i *Instance, args []lua.Value) []lua.Value {
			w.set(t, i, memberName(t, args[0]), unwrap(t, args[1]))
			return nil
		},
		"__tostring": func(_ *lua.Thread, i *Instance, _ []lua.Value) []lua.Value { return []lua.Value{lua.String(i.name)} },
	}
	for name, action := range refusedOperators() {
		handlers[name] = func(t *lua.Thread, _ *Instance, _ []lua.Value) []lua.Value {
			t.Errorf("attempt to %s a Instance value", action)
			return nil
		}
	}
	return handlers
}

// HookMetamethod sets the hook of one Instance for a metamethod, whose "__" may
// be left out. It acts on a wrapper that is held already. Nil removes it.
func (w *World) HookMetamethod(i *Instance, name string, hook Hook) error {
	name = "__" + strings.TrimPrefix(name, "__")
	if _, known := w.instanceMeta.GetString(name).(*lua.Function); !known || i == nil {
		return fmt.Errorf("a hook needs an Instance and one of its wrapper's metamethods, not %q", name)
	}
	put(&i.hooks, name, hook)
	return nil
}

func (w *World) newInstanceMeta() *lua.Table {
	meta := datatype.NewMetatable("Instance")
	for name, usual := range w.handlers() {
		meta.SetFunc(name, func(t *lua.Thread) int {
			wrapper, args := t.Arg(1), t.ArgsFrom(2)
			self, ok := lua.DataOf[wrapped](wrapper)
			if !ok { // an operator's right side
				wrapper, args[0] = args[0], wrapper
				self, _ = lua.DataOf[wrapped](wrapper)
			}
			if hook := self.hooks[name]; hook != nil {
				return t.Return(hook(t, usual, wrapper, args)...)
			}
			return t.Return(usual(t, self.Instance, args)...)
		})
	}
	return meta
}

func memberName(t *lua.Thread, key lua.Value) string {
	name, ok := t.AsString(key)
	if !ok {
		t.Errorf("invalid argument #2 (string expected, got %s)", datatype.TypeOf(key))
	}
	return name
}

// read returns a member or a child, wrapped.
func (w *World) read(t *lua.Thread, i *Instance, name string) lua.Value {
	switch m := i.member(name); {
	case m == nil:
		child := i.child(name)
		if child == nil {
			notAMember(t, i, name)
		}
		return w.admit(t, child, via{protocol.RouteChild, name})
	case m.kind == signalMember:
		return w.wrapSignal(i.signal(name))
	case m.kind == methodMember:
		return w.proxy(m.function)
	case m.kind == callbackMember:
		t.Errorf("%s is a callback member of %s; you can only set the callback value, get is not available", name, i.class.name)
	case m.kind == unmodelledMember:
		datatype.NotModelled(t, i.class.name+"."+name)
	}
	return w.wrap(t, i.get(name), via{protocol.RouteProperty, name})
}
