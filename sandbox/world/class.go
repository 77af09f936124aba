package world

import (
	_ "embed"
	"maps"
	"math"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

//go:embed classes.txt
var classList string

// class is a kind of Instance. Those of classes.txt are shared by all worlds.
type class struct {
	name              string
	base              *class
	abstract, service bool
	members           map[string]*member
}

type memberKind uint8

const (
	propertyMember memberKind = iota
	signalMember
	callbackMember
	methodMember
	unmodelledMember
)

type member struct {
	kind memberKind
	// A property has these. Its type is empty if it takes any value.
	typeName string
	readonly bool
	initial  lua.Value
	// A method has this.
	function *function
}

func (c *class) isA(name string) bool {
	for ; c != nil; c = c.base {
		if c.name == name {
			return true
		}
	}
	return false
}

func (c *class) member(name string) *member {
	for ; c != nil; c = c.base {
		if m := c.members[name]; m != nil {
			return m
		}
	}
	return nil
}

// catalogue is the modelled classes, and the names of the services in order.
type catalogue struct {
	classes  map[string]*class
	services []string
}

var (
	modelled     catalogue
	modelledOnce sync.Once
)

func classes() *catalogue {
	modelledOnce.Do(func() {
		modelled.classes = map[string]*class{"Object": {name: "Object", abstract: true}}
		var current []*class
		for line := range strings.Lines(classList) {
			switch words := strings.Fields(line); {
			case len(words) == 0 || words[0] == "#":
			case line[0] != ' ':
				current = modelled.declare(line)
			default:
				for _, c := range current {
					maps.Copy(c.members, parseMembers(words))
				}
			}
		}
		for _, group := range []methods{treeMethods(), dataMethods(), serviceMethods()} {
			for path, act := range group {
				className, name, _ := strings.Cut(path, ":")
				modelled.classes[className].members[name] = newMethod(className, name, act)
			}
		}
	})
	return &modelled
}

func (all *catalogue) declare(line string) (declared []*class) {
	names, rest, isNew := strings.Cut(line, "<")
	for name := range strings.FieldsSeq(names) {
		if words := append(strings.Fields(rest), ""); isNew {
			all.classes[name] = &class{
				name: name, base: all.classes[words[0]], abstract: words[1] != "", service: words[1] == "service", members: map[string]*member{},
			}
			if all.classes[name].service {
				all.services = append(all.services, name)
			}
		}
		declared = append(declared, all.classes[name])
	}
	return declared
}

func parseMembers(words []string) map[string]*member {
	readonly := words[0] == "readonly"
	if readonly {
		words = words[1:]
	}
	kind := map[string]memberKind{"signal": signalMember, "callback": callbackMember, "unmodelled": unmodelledMember}[words[0]]
	members := map[string]*member{}
	for _, word := range words[1:] {
		name, written, _ := strings.Cut(word, "=")
		m := &member{kind: kind, typeName: words[0], readonly: readonly, initial: lua.Nil}
		given, _ := js.ParseJSON(written, func() {})
		if object, ok := given.(*js.Object); ok {
			given = object.Get(m.typeName)
		}
		switch m.typeName {
		case "boolean":
			m.initial = lua.Bool(given == true)
		case "number", "integer":
			m.initial = lua.Float(js.ToNumber(given))
		case "string":
			m.initial = lua.String(js.Strings([]js.Value{given})[0])
		default:
			if v, ok := datatype.Parse(m.typeName, given); ok {
				m.initial = v
			}
		}
		members[name] = m
	}
	return members
}

// accept converts a raw value to the property's type, as the engine does on a write.
func (m *member) accept(t *lua.Thread, v lua.Value) (lua.Value, bool) {
	if enum, ok := strings.CutPrefix(m.typeName, "Enum."); ok {
		if item := datatype.Item(enum, v); item != nil {
			return datatype.Box(item), true
		}
		return v, false
	}
	switch m.typeName {
	case "":
		return v, true
	case "string":
		text, ok := t.AsString(v)
		return lua.String(text), ok
	case "number", "integer":
		n, ok := lua.ToFloat(v)
		if m.typeName == "integer" {
			n = math.Round(n)
		}
		return lua.Float(n), ok
	case "Instance":
		return v, lua.IsNil(v) || instanceOf(v) != nil
	}
	return v, rawTypeOf(v) == m.typeName
}

// rawTypeOf is typeof on the trusted side.
func rawTypeOf(v lua.Value) string {
	if instanceOf(v) != nil {
		return "Instance"
	}
	return datatype.TypeOf(v)
}
