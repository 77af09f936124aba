package world

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
	"github.com/vaude-bench/vaude/sandbox/world/task"
)

// The starts of the names of signals that are not members.
const (
	propertySignal  = "property "
	attributeSignal = "attribute "
)

type signal struct {
	owner       *Instance
	name        string
	connections []*connection
	waiting     int // threads among those
	raw         lua.Userdata
	wrapper     *lua.Userdata
}

type connection struct {
	// receive gets the raw arguments. It is nil once disconnected.
	receive func(t *lua.Thread, args []lua.Value)
	once    bool
}

func (i *Instance) signal(name string) *signal {
	if i.signals[name] == nil {
		s := &signal{owner: i, name: name}
		s.raw.Data = s
		put(&i.signals, name, s)
	}
	return i.signals[name]
}

func (s *signal) disconnectAll() {
	for _, c := range s.connections {
		c.receive = nil
	}
	s.connections, s.waiting = nil, 0
}

func (w *World) connect(s *signal, c *connection) {
	s.connections = append(s.connections, c)
	put(&w.listened, s.name, true)
	if s.owner.class.name == "RunService" {
		w.startSteps()
	}
}

// emit fires a signal with raw arguments, if anything listens.
func (w *World) emit(t *lua.Thread, i *Instance, name string, args ...lua.Value) {
	s := i.signals[name]
	if s == nil {
		return
	}
	s.connections = slices.DeleteFunc(s.connections, func(c *connection) bool { return c.receive == nil })
	for _, c := range slices.Clone(s.connections) {
		if receive := c.receive; receive != nil {
			if c.once {
				c.receive = nil
			}
			receive(t, args)
		}
	}
}

func (w *World) wrapSignal(s *signal) lua.Value {
	if s.wrapper == nil {
		s.wrapper = &lua.Userdata{Data: wrappedSignal{s}, Meta: w.signalMeta}
	}
	return s.wrapper
}

// deliver resumes a thread with a signal's arguments, wrapped at this moment.
func (w *World) deliver(t *lua.Thread, s *signal, co *lua.Coroutine, args []lua.Value) {
	w.tasks.Resume(t, co, w.wrapAll(t, args, via{protocol.RouteSignal, s.name})...)
}

func signalArg(t *lua.Thread) *signal {
	return lua.CheckData[wrappedSignal](t, 1, "RBXScriptSignal").signal
}

func (w *World) connector(once bool) lua.GoFunc {
	return func(t *lua.Thread) int {
		s := signalArg(t)
		handler, ok := t.Arg(2).(*lua.Function)
		if !ok {
			t.Errorf("Attempt to connect failed: Passed value is not a function")
		}
		at := w.audit.connected(t, s)
		c := &connection{once: once, receive: func(t *lua.Thread, args []lua.Value) {
			w.audit.waiter = at
			w.deliver(t, s, lua.NewCoroutine(handler), args)
		}}
		w.connect(s, c)
		return t.Return(&lua.Userdata{Data: c, Meta: w.connectionMeta})
	}
}

func (w *World) waitFor(t *lua.Thread) int {
	s := signalArg(t)
	at := w.audit.connected(t, s)
	return t.Return(task.Park(t, func(co *lua.Coroutine) {
		s.waiting++
		put(&w.onSignal, co, s.owner.class.name != "RunService")
		w.connect(s, &connection{once: true, receive: func(t *lua.Thread, args []lua.Value) {
			s.waiting--
			delete(w.onSignal, co)
			w.audit.waiter = at
			w.deliver(t, s, co, args)
		}})
	})...)
}

// closedType returns the metatable of a type that has only the given members.
func closedType(name string, methods lua.Functions, text func(*lua.Thread) string, field func(*lua.Thread, string) lua.Value) *lua.Table {
	members := methods.Table()
	for _, m := range methods {
		members.SetString(strings.ToLower(m.Name[:1])+m.Name[1:], members.GetString(m.Name))
	}
	refuse := func(t *lua.Thread) int {
		t.Errorf("%s is not a valid member of %s", t.ToString(t.Arg(2)), name)
		return 0
	}
	return lua.Functions{
		{"__newindex", refuse},
		{"__tostring", func(t *lua.Thread) int { return t.Return(lua.String(text(t))) }},
		{"__index", func(t *lua.Thread) int {
			if method := members.Get(t.Arg(2)); !lua.IsNil(method) {
				return t.Return(method)
			}
			if v := field(t, t.Arg(2).String()); v != nil {
				return t.Return(v)
			}
			return refuse(t)
		}},
	}.AddTo(datatype.NewMetatable(name))
}

func (w *World) newSignalMeta() *lua.Table {
	return closedType("RBXScriptSignal",
		lua.Functions{{"Connect", w.connector(false)}, {"ConnectParallel", w.connector(false)}, {"Once", w.connector(true)}, {"Wait", w.waitFor}},
		func(t *lua.Thread) string { return "Signal " + signalArg(t).name },
		func(*lua.Thread, string) lua.Value { return nil })
}

func newConnectionMeta() *lua.Table {
	const name = "RBXScriptConnection"
	self := func(t *lua.Thread) *connection { return lua.CheckData[*connection](t, 1, name) }
	return closedType(name,
		lua.Functions{{"Disconnect", func(t *lua.Thread) int { self(t).receive = nil; return 0 }}},
		func(*lua.Thread) string { return "Connection" },
		func(t *lua.Thread, field string) lua.Value {
			if field != "Connected" {
				return nil
			}
			return lua.Bool(self(t).receive != nil)
		})
}
