package world

import (
	"iter"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
	"github.com/vaude-bench/vaude/sandbox/world/task"
)

// call is a call of a method, on the trusted side. Its arguments are raw, and
// count from 1 after self.
type call struct {
	*World
	t    *lua.Thread
	name string
	self *Instance
	args []lua.Value
}

// methods are keyed by "Class:Name". Each returns nil, an [*Instance], a
// sequence of them, a list of raw values, or what [datatype.Box] takes.
type methods map[string]func(c call) any

func newMethod(className, name string, act func(call) any) *member {
	return &member{kind: methodMember, function: &function{name: name, call: func(w *World, t *lua.Thread, args []lua.Value) []lua.Value {
		var self *Instance
		if len(args) > 0 {
			self = instanceOf(unwrap(t, args[0])) // a passthrough gets it wrapped
		}
		if self == nil || !self.class.isA(className) {
			t.Errorf("Expected ':' not '.' calling member function %s", name)
		}
		return rawResults(act(call{w, t, name, self, args[1:]}))
	}}}
}

func rawResults(result any) []lua.Value {
	switch result := result.(type) {
	case nil:
		return nil
	case []lua.Value:
		return result
	case *Instance:
		return []lua.Value{result.Value()}
	case iter.Seq[*Instance]:
		var items []lua.Value
		for i := range result {
			items = append(items, i.Value())
		}
		return []lua.Value{lua.NewList(items)}
	}
	return []lua.Value{datatype.Box(result)}
}

func (c call) arg(n int) lua.Value {
	if n > len(c.args) {
		return lua.Nil
	}
	return c.args[n-1]
}

func (c call) need(ok bool, n int, want string) {
	if lua.IsNil(c.arg(n)) && !ok {
		c.t.Errorf("Argument %d missing or nil", n)
	} else if !ok {
		c.t.Errorf("invalid argument #%d to '%s' (%s expected, got %s)", n, c.name, want, rawTypeOf(c.arg(n)))
	}
}

func (c call) text(n int) string {
	text, ok := c.t.AsString(c.arg(n))
	c.need(ok, n, "string")
	return text
}

func (c call) number(n int, otherwise float64) float64 {
	if lua.IsNil(c.arg(n)) {
		return otherwise
	}
	number, ok := lua.ToFloat(c.arg(n))
	c.need(ok, n, "number")
	return number
}

func (c call) instance(n int) *Instance { return data[*Instance](c, n, "Instance") }

func data[T any](c call, n int, want string) T {
	v, ok := lua.DataOf[T](c.arg(n))
	c.need(ok, n, want)
	return v
}

func only(all iter.Seq[*Instance], fits func(*Instance) bool) iter.Seq[*Instance] {
	return func(yield func(*Instance) bool) {
		findIn(all, func(i *Instance) bool { return fits(i) && !yield(i) })
	}
}

func (c call) descendants() iter.Seq[*Instance] {
	return only(c.self.family(), func(i *Instance) bool { return i != c.self })
}

func treeMethods() methods {
	type test func(i *Instance, text string) bool
	named := func(i *Instance, name string) bool { return i.name == name }
	ofClass := func(i *Instance, name string) bool { return i.class.name == name }
	isA := func(i *Instance, name string) bool { return i.class.isA(name) }
	search := func(c call, all iter.Seq[*Instance], fits test) any {
		text := c.text(1)
		return findIn(all, func(i *Instance) bool { return fits(i, text) })
	}
	below := func(c call, fits test) any {
		if lua.Truthy(c.arg(2)) {
			return search(c, c.descendants(), fits)
		}
		return search(c, slices.Values(c.self.children), fits)
	}
	above := func(fits test) func(call) any {
		return func(c call) any { return search(c, c.self.parent.ancestry(), fits) }
	}
	return methods{
		"Instance:GetChildren":    func(c call) any { return slices.Values(c.self.children) },
		"Instance:GetDescendants": func(c call) any { return c.descendants() },
		"Instance:FindFirstChild": func(c call) any {
			if lua.Truthy(c.arg(2)) {
				return below(c, named)
			}
			return c.self.child(c.text(1))
		},
		"Instance:FindFirstDescendant":       func(c call) any { return search(c, c.descendants(), named) },
		"Instance:FindFirstChildOfClass":     func(c call) any { return search(c, slices.Values(c.self.children), ofClass) },
		"Instance:FindFirstChildWhichIsA":    func(c call) any { return below(c, isA) },
		"Instance:FindFirstAncestor":         above(named),
		"Instance:FindFirstAncestorOfClass":  above(ofClass),
		"Instance:FindFirstAncestorWhichIsA": above(isA),
		"Instance:WaitForChild":              waitForChild,
		"Instance:IsA":                       func(c call) any { return c.self.class.isA(c.text(1)) },
		"Instance:IsDescendantOf":            func(c call) any { return c.self.parent.isWithin(c.instance(1)) },
		"Instance:IsAncestorOf":              func(c call) any { return c.instance(1).parent.isWithin(c.self) },
		"Instance:GetFullName":               func(c call) any { return c.self.FullName() },
		"Instance:Destroy":                   func(c call) any { c.destroy(c.t, c.self); return nil },
		"Instance:Clone": func(c call) any {
			if c.self == c.Game || c.self.class.service {
				c.t.Errorf("%s cannot be cloned", c.self.name)
			}
			return c.clone(c.t, c.self)
		},
		"Instance:ClearAllChildren": func(c call) any {
			for _, child := range slices.Clone(c.self.children) {
				c.destroy(c.t, child)
			}
			return nil
		},
	}
}

func waitForChild(c call) any {
	name, timeout := c.text(1), c.number(2, -1)
	if child := c.self.child(name); child != nil {
		return child
	}
	// The thread gets no value from its resumer, which a script could be.
	task.Park(c.t, func(co *lua.Coroutine) {
		watch := new(connection)
		wake := func(t *lua.Thread) {
			if watch.receive != nil {
				watch.receive = nil
				c.tasks.Resume(t, co)
			}
		}
		watch.receive = func(t *lua.Thread, _ []lua.Value) {
			if c.self.child(name) != nil {
				wake(t)
			}
		}
		if c.connect(c.self.signal("ChildAdded"), watch); timeout >= 0 {
			c.tasks.After(timeout, wake)
		}
	})
	return c.self.child(name)
}
