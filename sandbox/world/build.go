package world

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// Run builds a request's world and runs its script there.
func Run(m *meter.Meter, req *protocol.WorldRequest, state *protocol.State) protocol.Result {
	w, mistake := New(m, &req.World, state)
	defer w.Close()
	if mistake != nil {
		return protocol.Result{World: &protocol.WorldResult{Mistake: mistake}}
	}
	return w.Run(req.Script)
}

// builder reads a world file. At a mistake it panics with a [*protocol.WorldMistake].
type builder struct {
	*World
	t    *lua.Thread
	item int // the Instance that is being read, as in a mistake
	// properties has, for each type, the member that all properties of a file's own share.
	properties map[string]*member
}

// New builds a world, with the default services and policy beneath what the file says.
func New(m *meter.Meter, file *protocol.World, state *protocol.State) (w *World, mistake *protocol.WorldMistake) {
	w = newWorld(m, state)
	stopped := w.vm.Run(m, func(t *lua.Thread) {
		defer func() {
			if cause := recover(); cause != nil {
				if mistake, _ = cause.(*protocol.WorldMistake); mistake == nil {
					panic(cause)
				}
			}
		}()
		b := builder{World: w, t: t}
		b.build(file)
	})
	if stopped != nil {
		m.Stop(stopped)
	}
	return w, mistake
}

func (b *builder) refuse(at jsontext.Pointer, format string, args ...any) {
	panic(&protocol.WorldMistake{Instance: b.item, Pointer: string(at), Message: fmt.Sprintf(format, args...)})
}

func index(list jsontext.Pointer, n int) jsontext.Pointer { return list.AppendToken(strconv.Itoa(n)) }

func (b *builder) find(at jsontext.Pointer, path string) *Instance {
	i, err := b.Find(path)
	if err != nil {
		b.refuse(at, "%s", err.Error())
	}
	return i
}

func (b *builder) build(file *protocol.World) {
	all := append(make([]*Instance, 0, len(file.Instances)+1), b.Game)
	for n := range file.Instances {
		b.meter.Poll()
		b.item = n + 1
		written := &file.Instances[n]
		i := newInstance(b.classFor(written.Class), cmp.Or(written.Name, written.Class))
		i.attach(all[written.Parent])
		all = append(all, i)
	}
	for _, name := range classes().services {
		if b.service(name) == nil {
			newInstance(b.class(name), name).attach(b.Game)
		}
	}
	b.Game.store("Workspace", b.service("Workspace").Value())
	for n := range file.Instances {
		b.meter.Poll()
		b.item = n + 1
		b.fill(all[n+1], &file.Instances[n].Instance)
	}
	b.item = 0
	b.applyDefaultPolicy()
	b.setUp(&file.WorldSetup)
}

// classFor makes up a class that is not modelled, with the members of an Instance.
func (b *builder) classFor(name string) *class {
	if name == "" || name == "DataModel" {
		b.refuse("/class", "an Instance needs a class, such as Folder or Part")
	}
	if b.class(name) == nil {
		b.warnOfClass(name)
		put(&b.custom, name, &class{name: name, base: b.class("Instance")})
	}
	return b.class(name)
}

func (b *builder) warnOfClass(name string) {
	const maxWarnings = 10
	if len(b.warnings) < maxWarnings {
		hint := suggest.Hint(name, slices.Sorted(maps.Keys(classes().classes)))
		b.warnings = append(b.warnings, protocol.Warning{ID: "unknown-class", Message: fmt.Sprintf("the class %.80q is not modelled, so it has only what the world file gives it%s", name, hint)})
	}
}

func (b *builder) fill(i *Instance, written *protocol.Instance) {
	i.source, i.tags = written.Source, written.Tags
	if written.Source != "" && !i.class.isA("LuaSourceContainer") {
		b.refuse("/source", "only a script or a module has a source, not a %s", i.class.name)
	}
	b.eachField("/properties", written.Properties, func(at jsontext.Pointer, name string, v any) { b.setProperty(at, i, name, v) })
	b.eachField("/attributes", written.Attributes, func(at jsontext.Pointer, name string, v any) {
		i.attributes = cmp.Or(i.attributes, lua.NewTable(0, 1))
		i.attributes.SetString(name, b.value(at, v))
	})
	for _, name := range written.Signals {
		b.addMember("/signals", i, name, &member{kind: signalMember})
	}
	for _, name := range written.Callbacks {
		b.addMember("/callbacks", i, name, &member{kind: callbackMember, initial: lua.Nil})
	}
	for _, name := range slices.Sorted(maps.Keys(written.Methods)) {
		at := jsontext.Pointer("/methods").AppendToken(name)
		b.addMember(at, i, name, b.method(at, name, written.Methods[name]))
	}
}

// addMember gives an Instance a member of its own, unless a property has that name.
func (b *builder) addMember(at jsontext.Pointer, i *Instance, name string, m *member) {
	if old := i.member(name); old != nil && old.kind == propertyMember {
		b.refuse(at, "%s is a property of this %s already", name, i.class.name)
	}
	put(&i.own, name, m)
}

func (b *builder) setProperty(at jsontext.Pointer, i *Instance, name string, written any) {
	m := i.member(name)
	switch {
	case name == "Parent" || name == "ClassName":
		b.refuse(at, "%s comes from the tree, and cannot be set here", name)
	case m == nil || m.kind != propertyMember:
		v := b.value(at, written)
		typeName := ""
		if !lua.IsNil(v) {
			typeName = rawTypeOf(v)
		}
		if b.properties[typeName] == nil {
			put(&b.properties, typeName, &member{typeName: typeName, initial: lua.Nil})
		}
		put(&i.own, name, b.properties[typeName])
		put(&i.values, name, v)
	default:
		v, ok := m.accept(b.t, b.valueOfType(at, m.typeName, written))
		if !ok {
			b.refuse(at, "%s of a %s must be a %s", name, i.class.name, m.typeName)
		}
		i.store(name, v)
	}
}
