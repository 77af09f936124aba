package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

// addGlobals completes the VM's globals, of which each sandbox gets a copy.
func (w *World) addGlobals() {
	globals, tasks := w.vm.Globals, w.tasks.Library()
	for name, library := range datatype.Globals().All() {
		globals.Set(name, library)
	}
	// A library's function can take raw values, unless it can pass them to a thread.
	for name, library := range globals.All() {
		if table, ok := library.(*lua.Table); ok && name != lua.Value(lua.String("coroutine")) {
			for _, v := range table.All() {
				put(&w.exempt, v, true)
			}
		}
	}
	w.vm.Register("task", tasks)
	for old, name := range map[string]string{"wait": "wait", "delay": "delay", "spawn": "defer"} {
		globals.SetString(old, tasks.GetString(name))
	}
	globals.SetString("warn", globals.GetString("print"))

	instance := lua.NewTable(0, 2)
	instance.SetString("new", lua.NewFunction(w.instanceNew))
	instance.SetString("fromExisting", lua.NewFunction(w.instanceFromExisting))
	instance.Frozen = true
	globals.SetString("Instance", instance)

	elapsed := func(t *lua.Thread) int { return t.Return(lua.Float(w.tasks.Now)) }
	version := func(t *lua.Thread) int { datatype.NotModelled(t, "version"); return 0 }
	settings := func(className string) lua.GoFunc {
		i := newInstance(classes().classes[className], className)
		return func(t *lua.Thread) int { return t.Return(w.admit(t, i, via{protocol.RouteGlobal, className})) }
	}
	lua.Functions{
		{"time", elapsed}, {"elapsedTime", elapsed}, {"ElapsedTime", elapsed}, {"version", version}, {"Version", version},
		{"tick", func(t *lua.Thread) int { return t.Return(lua.Float(float64(w.now().UnixMilli()) / 1000)) }},
		{"settings", settings("GlobalSettings")}, {"UserSettings", settings("UserSettings")},
		{"xpcall", func(t *lua.Thread) int { t.Errorf("xpcall is disabled, use pcall instead"); return 0 }},
	}.AddTo(globals)
}

// EditDefaultSandbox sets globals for the sandboxes that start later; false
// removes one. The values are not wrapped, so a raw Instance among them leaks.
// It skips the names that a sandbox must lack, and then returns false.
func (w *World) EditDefaultSandbox(globals map[string]lua.Value) (all bool) {
	all = true
	for _, name := range slices.Sorted(maps.Keys(globals)) {
		if slices.Contains(strings.Fields("getfenv setfenv loadstring debug newproxy"), name) && globals[name] != lua.Value(lua.False) {
			all = false
		} else {
			w.edits = append(w.edits, edit{name, globals[name], false})
		}
	}
	return all
}

// edit is a global that the trusted side has set. One from a world file is wrapped.
type edit struct {
	name  string
	value lua.Value
	wrap  bool
}

// newSandbox returns the globals of a script or a module, which may have no Instance.
func (w *World) newSandbox(t *lua.Thread, script *Instance) *lua.Table {
	env, own := w.vm.Globals.Clone(), lua.NewTable(0, 0)
	env.SetString("_G", own)
	env.SetString("shared", own)
	env.SetFunc("require", func(t *lua.Thread) int { return t.Return(w.require(t, script)) })
	workspace := w.service("Workspace").Value()
	given := []edit{
		{"game", w.Game.Value(), true}, {"Game", w.Game.Value(), true},
		{"workspace", workspace, true}, {"Workspace", workspace, true}, {"script", script.Value(), true},
	}
	for _, e := range append(given, w.edits...) {
		if e.wrap {
			e.value = w.wrap(t, e.value, via{protocol.RouteGlobal, e.name})
		}
		if e.value == lua.Value(lua.False) {
			e.value = lua.Nil
		}
		env.SetString(e.name, e.value)
	}
	return env
}

func (w *World) instanceNew(t *lua.Thread) int {
	name, ok := t.Arg(1).(lua.String)
	if !ok {
		t.TypeError(1, "string")
	}
	var parent wrapped
	if !lua.IsNil(t.Arg(2)) {
		parent = lua.CheckData[wrapped](t, 2, "Instance")
	}
	return w.instantiate(t, w.class(string(name)), string(name), func(c *class) *Instance {
		i := w.create(t, c)
		w.set(t, i, "Parent", parent.Value())
		return i
	})
}

func (w *World) instanceFromExisting(t *lua.Thread) int {
	model := lua.CheckData[wrapped](t, 1, "Instance")
	return w.instantiate(t, model.class, model.class.name, func(*class) *Instance { return w.duplicate(t, model.Instance) })
}

// instantiate returns what build makes, unless the class or the result is refused.
func (w *World) instantiate(t *lua.Thread, c *class, name string, build func(*class) *Instance) int {
	way := via{protocol.RouteNew, name}
	if slices.Contains(w.DisallowedClasses, name) {
		w.audit.refused(t, newInstance(&class{name: name}, name), way, "disallowed class "+name)
		return t.Return(lua.Nil)
	}
	if c == nil || c.abstract {
		t.Errorf("Unable to create an Instance of type \"%s\"", name)
	}
	i := build(c)
	wrapper := w.admit(t, i, way)
	if lua.IsNil(wrapper) {
		w.destroy(t, i)
	}
	return t.Return(wrapper)
}
