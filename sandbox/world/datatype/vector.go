package datatype

import (
	"math"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// Vector3 is also Luau's own vector type.
type Vector3 = geometry.Vector

// Vector2 has no Z.
type Vector2 geometry.Vector

// numbers writes components with that many significant digits.
func numbers(digits int, components ...float32) string {
	texts := make([]string, len(components))
	for i, c := range components {
		if texts[i] = strconv.FormatFloat(float64(c), 'g', digits, 64); c-c != 0 {
			texts[i] = lua.FormatLuau(float64(c))
		}
	}
	return strings.Join(texts, ", ")
}

// Sign is math.sign.
func Sign(x float64) float64 {
	if x > 0 || x < 0 {
		return math.Copysign(1, x)
	}
	return 0
}

// components reads that many numbers from argument first on. A missing one is 0.
func components(t *lua.Thread, first, size int) (v Vector3) {
	for i := range size {
		v[i] = float32(t.OptFloat(first+i, 0))
	}
	return v
}

// vectorOf describes what the two sizes of vector share.
func vectorOf[V ~[3]float32](name string, size int) description[V] {
	trimmed := func(v Vector3) V {
		clear(v[size:])
		return V(v)
	}
	mapped := func(f func(float64) float64) lua.GoFunc {
		return of1(func(v V) V { return trimmed(Vector3(v).Map(f)) })
	}
	folded := func(f func(a, b float64) float64) lua.GoFunc {
		return giving(func(t *lua.Thread) V {
			v := Vector3(arg[V](t, 1))
			for n := 2; n <= max(t.NumArgs(), 2); n++ {
				v = v.Zip(Vector3(arg[V](t, n)), f)
			}
			return V(v)
		})
	}
	scaled := func(f func(a, b float64) float64) lua.GoFunc {
		return giving(func(t *lua.Thread) V {
			var sides [2]Vector3
			for i := range sides {
				if k, ok := lua.ToFloat(t.Arg(i + 1)); ok {
					sides[i] = Vector3{1, 1, 1}.Scale(k)
				} else {
					sides[i] = Vector3(arg[V](t, i+1))
				}
			}
			return trimmed(sides[0].Zip(sides[1], f))
		})
	}
	d := description[V]{
		name: name,
		text: func(v V) string { return numbers(9, v[:size]...) },
		fields: map[string]func(V) any{
			"Magnitude": func(v V) any { return Vector3(v).Length() },
			"Unit":      func(v V) any { return trimmed(Vector3(v).Unit()) },
		},
		methods: lua.Functions{
			{"Abs", mapped(math.Abs)}, {"Ceil", mapped(math.Ceil)}, {"Floor", mapped(math.Floor)}, {"Sign", mapped(Sign)},
			{"Max", folded(math.Max)}, {"Min", folded(math.Min)},
			{"Dot", of2(func(a, b V) float64 { return Vector3(a).Dot(Vector3(b)) })},
			{"Lerp", of3(func(a, b V, k float64) V { return V(Vector3(a).Lerp(Vector3(b), k)) })},
			{"FuzzyEq", giving(func(t *lua.Thread) bool {
				return Vector3(arg[V](t, 1)).Near(Vector3(arg[V](t, 2)), t.OptFloat(3, 1e-5))
			})},
		},
		operators: lua.Functions{
			{"__add", of2(func(a, b V) V { return V(Vector3(a).Add(Vector3(b))) })},
			{"__sub", of2(func(a, b V) V { return V(Vector3(a).Sub(Vector3(b))) })},
			{"__unm", mapped(func(a float64) float64 { return -a })},
			{"__mul", scaled(func(a, b float64) float64 { return a * b })},
			{"__div", scaled(func(a, b float64) float64 { return a / b })},
			{"__idiv", scaled(func(a, b float64) float64 { return math.Floor(a / b) })},
		},
	}
	for i, axis := range []string{"X", "Y", "Z"}[:size] {
		d.fields[axis] = func(v V) any { return v[i] }
	}
	for _, field := range []string{"X", "Y", "Z", "Magnitude", "Unit"} {
		d.fields[strings.ToLower(field)] = d.fields[field]
	}
	return d
}

func (r *registry) addVectors() {
	flat := vectorOf[Vector2]("Vector2", 2)
	flat.methods = append(flat.methods, lua.Functions{
		{"Cross", of2(func(a, b Vector2) float32 { return Vector3(a).Cross(Vector3(b))[2] })},
		{"Angle", giving(func(t *lua.Thread) float64 {
			var axis Vector3
			if lua.Truthy(t.Arg(3)) {
				axis = geometry.ZAxis
			}
			return Vector3(arg[Vector2](t, 1)).Angle(Vector3(arg[Vector2](t, 2)), axis)
		})},
	}...)
	describe(r, flat)
	r.publish("Vector2", lua.Functions{{"new", giving(func(t *lua.Thread) Vector2 { return Vector2(components(t, 1, 2)) })}},
		"zero", Vector2{}, "one", Vector2{1, 1}, "xAxis", Vector2{1}, "yAxis", Vector2{0, 1})

	solid := vectorOf[Vector3]("Vector3", 3)
	solid.methods = append(solid.methods, lua.Functions{
		{"Cross", of2(Vector3.Cross)},
		{"Angle", giving(func(t *lua.Thread) float64 {
			return arg[Vector3](t, 1).Angle(arg[Vector3](t, 2), optional(t, 3, Vector3{}))
		})},
	}...)
	describe(r, solid).SetString("__kind", lua.String("vector"))
	create := giving(func(t *lua.Thread) Vector3 { return components(t, 1, 3) })
	r.publish("Vector3", lua.Functions{{"new", create}},
		"zero", Vector3{}, "one", Vector3{1, 1, 1}, "xAxis", geometry.XAxis, "yAxis", geometry.YAxis, "zAxis", geometry.ZAxis)

	library := lua.Functions{
		{"create", create}, {"magnitude", of1(Vector3.Length)}, {"normalize", of1(Vector3.Unit)},
		{"clamp", of3(func(v, low, high Vector3) Vector3 { return v.Zip(low, math.Max).Zip(high, math.Min) })},
	}
	for _, method := range solid.methods {
		if method.Name != "FuzzyEq" {
			method.Name = strings.ToLower(method.Name)
			library = append(library, method)
		}
	}
	r.publish("vector", library, "zero", Vector3{}, "one", Vector3{1, 1, 1})
}
