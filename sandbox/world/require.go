package world

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// require loads the module that argument 1 is or names, for the script that asks.
func (w *World) require(t *lua.Thread, asker *Instance) lua.Value {
	held, _ := lua.DataOf[wrapped](t.Arg(1))
	target, way := held.Instance, via{protocol.RouteRequire, ""}
	if path, ok := t.Arg(1).(lua.String); ok {
		target, way.member = w.follow(t, asker, string(path)), string(path)
	}
	if target == nil || lua.IsNil(w.admit(t, target, way)) || !target.class.isA("ModuleScript") {
		t.Errorf("Attempted to call require with invalid argument(s).")
	}
	switch result, known := w.modules[target]; {
	case !known:
		w.load(t, target)
	case result == nil:
		t.Errorf("Requested module experienced an error while loading, or was required recursively")
	}
	return w.wrap(t, unwrap(t, w.modules[target]), way)
}

func (w *World) load(t *lua.Thread, module *Instance) {
	put(&w.modules, module, nil)
	name := module.FullName()
	chunk, failure := lua.Compile(t.Meter(), lua.Source{Name: name, Text: module.source, Dialect: lua.Luau, Library: true})
	if t.Meter().Poll(); failure != nil {
		t.Errorf("%s:%d: %s", name, failure.Line, failure.Message)
	}
	put(&w.audit.modules, chunk, name)
	results := t.CallYieldable(chunk.Function(w.newSandbox(t, module)))
	if len(results) != 1 {
		t.Errorf("Module code did not return exactly one value")
	}
	w.modules[module] = results[0]
}

// follow returns the Instance at the end of a path, or nil. No step is checked.
func (w *World) follow(t *lua.Thread, asker *Instance, path string) *Instance {
	steps, at := strings.Split(path, "/"), asker
	switch steps[0] {
	case "@game":
		at, steps = w.Game, steps[1:]
	case "@self":
		steps = steps[1:]
	case ".":
		steps[0] = ".."
	case "..":
		steps = append([]string{".."}, steps...)
	default:
		return nil
	}
	if asker == nil {
		t.Errorf("Unable to require module from given path '%s'", path)
	}
	for _, step := range steps {
		switch {
		case at == nil:
			return nil
		case step == "..":
			at = at.parent
		default:
			at = at.child(step)
		}
	}
	return at
}
