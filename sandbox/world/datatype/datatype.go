// Package datatype holds the engine's value types, such as Vector3 and Enum.
//
// Each is a Go type. [Box] makes one a script's value, and a file of its name
// lists its fields, methods and constructors. They hold no Instance, so they
// cross the sandbox's boundary as they are.
package datatype

import (
	"reflect"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Locked is what getmetatable gives for each of the engine's values.
const Locked = lua.String("The metatable is locked")

// registry is built once, and only read from then on.
type registry struct {
	metatables map[reflect.Type]*lua.Table
	globals    *lua.Table
}

var (
	shared     registry
	sharedOnce sync.Once
)

func types() *registry {
	sharedOnce.Do(func() {
		shared = registry{map[reflect.Type]*lua.Table{}, lua.NewTable(0, 64)}
		shared.addVectors()
		shared.addFrame()
		shared.addColor()
		shared.addDims()
		shared.addEnums()
		shared.addTweenInfo()
		shared.addRandom()
		shared.addUnmodelled()
	})
	return &shared
}

// Globals returns the types' libraries by name. They are read-only.
func Globals() *lua.Table { return types().globals }

// Box makes a script's value of a number, a boolean, a string or one of the types.
func Box(v any) lua.Value { return types().box(v) }

func (r *registry) box(v any) lua.Value {
	switch v := v.(type) {
	case lua.Value:
		return v
	case float64:
		return lua.Float(v)
	case float32:
		return lua.Float(v)
	case int:
		return lua.Float(v)
	case bool:
		return lua.Bool(v)
	case string:
		return lua.String(v)
	case *EnumItem:
		return v.value
	}
	return &lua.Userdata{Data: v, Meta: r.metatables[reflect.TypeOf(v)]}
}

// TypeOf is Luau's typeof.
func TypeOf(v lua.Value) string {
	if u, ok := v.(*lua.Userdata); ok && u.Meta != nil {
		if name, ok := u.Meta.GetString("__type").(lua.String); ok {
			return string(name)
		}
	}
	return lua.TypeName(v)
}

// NewMetatable returns a locked metatable for a type of the engine.
func NewMetatable(name string) *lua.Table {
	meta := lua.NewTable(0, 16)
	meta.SetString("__type", lua.String(name))
	meta.SetString("__metatable", Locked)
	return meta
}

// description says what a script can do with a type.
type description[T comparable] struct {
	name      string
	text      func(T) string
	fields    map[string]func(T) any
	methods   lua.Functions
	operators lua.Functions
}

func describe[T comparable](r *registry, d description[T]) *lua.Table {
	meta, methods := d.operators.AddTo(NewMetatable(d.name)), d.methods.Table()
	r.metatables[reflect.TypeFor[T]()] = meta
	return lua.Functions{
		{"__tostring", of1(d.text)},
		{"__eq", of2(func(a, b T) bool { return a == b })},
		{"__newindex", func(t *lua.Thread) int { t.Errorf("%s cannot be assigned to", t.CheckString(2)); return 0 }},
		{"__index", func(t *lua.Thread) int {
			name := t.CheckString(2)
			if field := d.fields[name]; field != nil {
				return t.Return(Box(field(arg[T](t, 1))))
			}
			if lua.IsNil(methods.GetString(name)) {
				t.Errorf("%s is not a valid member of %s", name, d.name)
			}
			return t.Return(methods.GetString(name))
		}},
	}.AddTo(meta)
}

// publish adds a global library of constructors and constants.
func (r *registry) publish(name string, constructors lua.Functions, constants ...any) {
	library := constructors.Table()
	for i := 0; i < len(constants); i += 2 {
		library.SetString(constants[i].(string), r.box(constants[i+1]))
	}
	library.Frozen = true
	r.globals.SetString(name, library)
}

// arg reads an argument that is a number, a string or one of the types.
func arg[T any](t *lua.Thread, n int) (v T) {
	switch p := any(&v).(type) {
	case *float64:
		*p = t.CheckFloat(n)
	case *string:
		*p = t.CheckString(n)
	default:
		var ok bool
		if v, ok = lua.DataOf[T](t.Arg(n)); !ok {
			t.TypeError(n, TypeOf(&lua.Userdata{Meta: types().metatables[reflect.TypeFor[T]()]}))
		}
	}
	return v
}

func optional[T any](t *lua.Thread, n int, otherwise T) T {
	if lua.IsNil(t.Arg(n)) {
		return otherwise
	}
	return arg[T](t, n)
}

// giving makes a script's function of one that reads its own arguments.
func giving[R any](f func(*lua.Thread) R) lua.GoFunc {
	return func(t *lua.Thread) int { return t.Return(Box(f(t))) }
}

func of1[A, R any](f func(A) R) lua.GoFunc {
	return giving(func(t *lua.Thread) R { return f(arg[A](t, 1)) })
}

func of2[A, B, R any](f func(A, B) R) lua.GoFunc {
	return giving(func(t *lua.Thread) R { return f(arg[A](t, 1), arg[B](t, 2)) })
}

func of3[A, B, C, R any](f func(A, B, C) R) lua.GoFunc {
	return giving(func(t *lua.Thread) R { return f(arg[A](t, 1), arg[B](t, 2), arg[C](t, 3)) })
}

func returnAll[T any](t *lua.Thread, values ...T) int {
	for _, v := range values {
		t.Push(Box(v))
	}
	return len(values)
}

const unmodelled = `Axes BrickColor CatalogSearchParams Content DateTime DockWidgetPluginGuiInfo Faces FloatCurveKey
	Font NumberRange OverlapParams Path2DControlPoint PathWaypoint PhysicalProperties Ray RaycastParams Rect
	RotationCurveKey ColorSequence ColorSequenceKeypoint NumberSequence NumberSequenceKeypoint Region3 Region3int16
	Vector2int16 Vector3int16`

// NotModelled raises the error of something that the engine has and the bench lacks.
func NotModelled(t *lua.Thread, name string) {
	t.Errorf("%s exists in the engine, but is not modelled in the bench", name)
}

func (r *registry) addUnmodelled() {
	for name := range strings.FieldsSeq(unmodelled) {
		meta := NewMetatable(name)
		meta.SetFunc("__index", func(t *lua.Thread) int { NotModelled(t, name); return 0 })
		r.globals.SetString(name, &lua.Table{Meta: meta, Frozen: true})
	}
}
