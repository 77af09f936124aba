package world

import (
	"maps"
	"math"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// get returns the raw value of a property.
func (i *Instance) get(name string) lua.Value {
	switch name {
	case "Name":
		return lua.String(i.name)
	case "ClassName":
		return lua.String(i.class.name)
	case "Parent":
		return i.parent.Value()
	}
	if v := i.values[name]; v != nil {
		return v
	}
	return i.member(name).initial
}

// store sets a property other than Parent, and tells no one. It keeps a part's
// CFrame, Position and Orientation in step.
func (i *Instance) store(name string, v lua.Value) {
	if name == "Name" {
		if i.name = v.String(); i.parent != nil {
			i.parent.byName = nil
		}
		return
	}
	put(&i.values, name, v)
	if !i.class.isA("BasePart") && !i.class.isA("Attachment") {
		return
	}
	const degree = math.Pi / 180
	frame, _ := lua.DataOf[datatype.CFrame](i.get("CFrame"))
	switch vector, _ := lua.DataOf[datatype.Vector3](v); name {
	case "Position":
		frame.Position = vector
	case "Orientation":
		frame.Axes = geometry.Euler([3]float64{float64(vector[0]) * degree, float64(vector[1]) * degree, float64(vector[2]) * degree}, geometry.YXZ).Axes
	case "CFrame":
		a := frame.Angles(geometry.YXZ)
		i.values["Position"] = datatype.Box(frame.Position)
		i.values["Orientation"] = datatype.Box(datatype.Vector3{float32(a[0] / degree), float32(a[1] / degree), float32(a[2] / degree)})
	default:
		return
	}
	i.values["CFrame"] = datatype.Box(frame)
}

func notAMember(t *lua.Thread, i *Instance, name string) {
	t.Errorf("%s is not a valid member of %s \"%s\"", name, i.class.name, i.FullName())
}

// checked returns a raw value as a property would hold it, or raises.
func checked(t *lua.Thread, i *Instance, name string, v lua.Value) lua.Value {
	m := i.member(name)
	switch {
	case m == nil || m.kind == signalMember || m.kind == methodMember:
		notAMember(t, i, name)
	case m.kind == unmodelledMember:
		datatype.NotModelled(t, i.class.name+"."+name)
	case m.readonly:
		t.Errorf("Unable to assign property %s. Property is read only", name)
	case m.kind == callbackMember:
		if _, ok := v.(*lua.Function); !ok && !lua.IsNil(v) {
			t.Errorf("Unable to assign callback %s. function expected, got %s", name, rawTypeOf(v))
		}
		return v
	}
	accepted, ok := m.accept(t, v)
	if !ok {
		t.Errorf("Unable to assign property %s. %s expected, got %s", name, m.typeName, rawTypeOf(v))
	}
	return accepted
}

// set writes a property or a callback, and fires what listens to it.
func (w *World) set(t *lua.Thread, i *Instance, name string, v lua.Value) {
	v = checked(t, i, name, v)
	if t.Equal(i.get(name), v) {
		return
	}
	if name == "Parent" {
		w.reparent(t, i, instanceOf(v))
		return
	}
	w.audit.changed(t, i, name, v)
	i.store(name, v)
	w.announce(t, i, name)
}

func (w *World) announce(t *lua.Thread, i *Instance, name string) {
	switch isValue := i.class.isA("ValueBase"); {
	case !isValue:
		w.emit(t, i, "Changed", lua.String(name))
	case name == "Value":
		w.emit(t, i, "Changed", i.get(name))
	}
	w.emit(t, i, propertySignal+name)
	if name == "Health" && i.class.isA("Humanoid") {
		w.emit(t, i, "HealthChanged", i.get(name))
		if health, _ := lua.ToFloat(i.get(name)); health <= 0 {
			w.emit(t, i, "Died")
		}
	}
}

func (w *World) reparent(t *lua.Thread, i, parent *Instance) {
	switch {
	case i.destroyed || i == w.Game || i.class.service:
		t.Errorf("The Parent property of %s is locked", i.name)
	case parent == i:
		t.Errorf("Attempt to set %s as its own parent", i.FullName())
	case len(i.children) > 0 && parent.isWithin(i):
		t.Errorf("Attempt to set parent of %s to %s would result in circular reference", i.FullName(), parent.FullName())
	}
	w.audit.changed(t, i, "Parent", parent.Value())
	w.emitAbove(t, i.parent, "DescendantRemoving", i)
	if i.destroyed || len(i.children) > 0 && parent.isWithin(i) { // a handler has moved things
		return
	}
	old := i.parent
	i.attach(parent)
	if old != nil {
		w.emit(t, old, "ChildRemoved", i.Value())
	}
	if parent != nil {
		w.emit(t, parent, "ChildAdded", i.Value())
	}
	w.emitAbove(t, parent, "DescendantAdded", i)
	if w.listened["AncestryChanged"] {
		for _, moved := range slices.Collect(i.family()) {
			w.emit(t, moved, "AncestryChanged", i.Value(), parent.Value())
		}
	}
	w.announce(t, i, "Parent")
}

// emitAbove fires a signal of an Instance and of its ancestors, for all that moves with i.
func (w *World) emitAbove(t *lua.Thread, from *Instance, name string, i *Instance) {
	if !w.listened[name] {
		return
	}
	for _, ancestor := range slices.Collect(from.ancestry()) {
		if ancestor.signals[name] != nil {
			for _, moved := range slices.Collect(i.family()) {
				w.emit(t, ancestor, name, moved.Value())
			}
		}
	}
}

func (w *World) destroy(t *lua.Thread, root *Instance) {
	for _, i := range slices.Collect(root.family()) {
		if t.Meter().Poll(); i.destroyed {
			continue
		}
		if i.parent != nil || i == w.Game {
			w.emit(t, i, "Destroying")
			w.reparent(t, i, nil)
		}
		i.destroyed = true
		for _, s := range i.signals {
			s.disconnectAll()
		}
	}
}

// duplicate copies an Instance without its children.
func (w *World) duplicate(t *lua.Thread, i *Instance) *Instance {
	twin := w.create(t, i.class)
	twin.name, twin.source, twin.own = i.name, i.source, i.own
	twin.values, twin.tags = maps.Clone(i.values), slices.Clone(i.tags)
	if i.attributes != nil {
		twin.attributes = i.attributes.Clone()
	}
	return twin
}

func (w *World) create(t *lua.Thread, c *class) *Instance {
	t.Meter().Poll()
	i := newInstance(c, c.name)
	w.audit.created(t, i)
	return i
}

// clone copies a tree. References within it point into the copy.
func (w *World) clone(t *lua.Thread, root *Instance) *Instance {
	twins := map[*Instance]*Instance{}
	for i := range root.family() {
		if lua.Truthy(i.get("Archivable")) && (i == root || twins[i.parent] != nil) {
			twins[i] = w.duplicate(t, i)
			twins[i].attach(twins[i.parent])
		}
	}
	for _, twin := range twins {
		for name, v := range twin.values {
			if inside := twins[instanceOf(v)]; inside != nil {
				twin.values[name] = inside.Value()
			}
		}
	}
	return twins[root]
}
