package world

import (
	"iter"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Instance is one object of a world. A script never holds one, only its wrapper.
type Instance struct {
	class    *class
	name     string
	parent   *Instance
	children []*Instance
	byName   map[string]*Instance // an index of many children, or nil

	raw     lua.Userdata // stands for it among the trusted side's values
	wrapper *lua.Userdata

	own        map[string]*member // members that its class lacks, or has otherwise
	values     map[string]lua.Value
	attributes *lua.Table
	tags       []string
	signals    map[string]*signal
	hooks      map[string]Hook
	source     string

	allowed, denied *entry
	destroyed       bool
}

func newInstance(c *class, name string) *Instance {
	i := &Instance{class: c, name: name}
	i.raw.Data = i
	return i
}

// Value returns the Instance as a raw value, or Nil for none.
func (i *Instance) Value() lua.Value {
	if i == nil {
		return lua.Nil
	}
	return &i.raw
}

func instanceOf(raw lua.Value) *Instance {
	i, _ := lua.DataOf[*Instance](raw)
	return i
}

// put sets a key in a map that is made on first use.
func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

func (i *Instance) member(name string) *member {
	if m := i.own[name]; m != nil {
		return m
	}
	return i.class.member(name)
}

// ancestry yields the Instance and then each of its ancestors.
func (i *Instance) ancestry() iter.Seq[*Instance] {
	return func(yield func(*Instance) bool) {
		for at := i; at != nil && yield(at); {
			at = at.parent
		}
	}
}

func (i *Instance) isWithin(ancestor *Instance) bool {
	return ancestor != nil && findIn(i.ancestry(), func(at *Instance) bool { return at == ancestor }) != nil
}

// family yields the Instance and then its descendants, depth first.
func (i *Instance) family() iter.Seq[*Instance] {
	return func(yield func(*Instance) bool) {
		for stack := []*Instance{i}; len(stack) > 0; {
			last := len(stack) - 1
			at := stack[last]
			if !yield(at) {
				return
			}
			stack = append(stack[:last], at.children...)
			slices.Reverse(stack[last:])
		}
	}
}

func findIn(all iter.Seq[*Instance], fits func(*Instance) bool) *Instance {
	for i := range all {
		if fits(i) {
			return i
		}
	}
	return nil
}

// child returns the first child of that name, or nil.
func (i *Instance) child(name string) *Instance {
	const many = 32
	if i.byName == nil && len(i.children) > many {
		for _, child := range slices.Backward(i.children) {
			put(&i.byName, child.name, child)
		}
	}
	if i.byName != nil {
		return i.byName[name]
	}
	return findIn(slices.Values(i.children), func(child *Instance) bool { return child.name == name })
}

// attach moves the Instance, and tells no one.
func (i *Instance) attach(parent *Instance) {
	if old := i.parent; old != nil {
		switch last := len(old.children) - 1; i {
		case old.children[0]:
			old.children = old.children[1:]
		case old.children[last]:
			old.children = old.children[:last]
		default:
			at := slices.Index(old.children, i)
			old.children = slices.Delete(old.children, at, at+1)
		}
		old.byName = nil
	}
	if i.parent = parent; parent != nil {
		parent.children = append(parent.children, i)
		if parent.byName != nil && parent.byName[i.name] == nil {
			parent.byName[i.name] = i
		}
	}
}

// FullName is the Instance's path, from below game.
func (i *Instance) FullName() string {
	var names []string
	for at := range i.ancestry() {
		if at == i || at.class.name != "DataModel" {
			names = append(names, at.name)
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}
