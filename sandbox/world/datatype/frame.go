package datatype

import (
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// CFrame is a position and an orientation.
type CFrame = geometry.Frame

// frameComponents is the position and then the matrix, row by row.
func frameComponents(f CFrame) []float32 {
	all := f.Position[:]
	for i := range 9 {
		all = append(all, f.Axes[i%3][i/3])
	}
	return all
}

// frameOf undoes [frameComponents]. It also takes a position alone, or with a quaternion.
func frameOf(n []float64) (f CFrame, ok bool) {
	switch f = geometry.At(Vector3{}); len(n) {
	case 0:
		return f, true
	case 3:
	case 7:
		f = geometry.Quaternion(n[3:]).Frame()
	case 12:
		for i, entry := range n[3:] {
			f.Axes[i%3][i/3] = float32(entry)
		}
	default:
		return f, false
	}
	f.Position = Vector3{float32(n[0]), float32(n[1]), float32(n[2])}
	return f, true
}

func newFrame(t *lua.Thread) CFrame {
	if position, ok := lua.DataOf[Vector3](t.Arg(1)); ok {
		return geometry.LookAt(position, optional(t, 2, position).Sub(position), geometry.YAxis)
	}
	n := make([]float64, t.NumArgs())
	for i := range n {
		n[i] = t.CheckFloat(i + 1)
	}
	f, ok := frameOf(n)
	if !ok {
		t.Errorf("Invalid number of arguments: %d", len(n))
	}
	return f
}

// rotationOrder reads an optional Enum.RotationOrder.
func rotationOrder(t *lua.Thread, n int, order geometry.Order) geometry.Order {
	if !lua.IsNil(t.Arg(n)) {
		for i, axis := range enumArg(t, n, "RotationOrder", "").Name {
			order[i] = int(axis - 'X')
		}
	}
	return order
}

func (r *registry) addFrame() {
	toAngles := func(order geometry.Order) lua.GoFunc {
		return func(t *lua.Thread) int {
			angles := arg[CFrame](t, 1).Angles(rotationOrder(t, 2, order))
			return returnAll(t, angles[:]...)
		}
	}
	fromAngles := func(order geometry.Order) lua.GoFunc {
		return giving(func(t *lua.Thread) CFrame {
			return geometry.Euler([3]float64{t.CheckFloat(1), t.CheckFloat(2), t.CheckFloat(3)}, rotationOrder(t, 4, order))
		})
	}
	moved := func(sign float64) lua.GoFunc {
		return of2(func(f CFrame, v Vector3) CFrame { f.Position = f.Position.Add(v.Scale(sign)); return f })
	}
	axis := func(i int) func(CFrame) any { return func(f CFrame) any { return f.Axes[i] } }
	along := func(i int) func(CFrame) any { return func(f CFrame) any { return f.Position[i] } }
	position := func(f CFrame) any { return f.Position }
	all := func(t *lua.Thread) int { return returnAll(t, frameComponents(arg[CFrame](t, 1))...) }
	describe(r, description[CFrame]{
		name: "CFrame",
		text: func(f CFrame) string { return numbers(9, frameComponents(f)...) },
		fields: map[string]func(CFrame) any{
			"Position": position, "p": position, "X": along(0), "Y": along(1), "Z": along(2),
			"XVector": axis(0), "YVector": axis(1), "ZVector": axis(2), "RightVector": axis(0), "UpVector": axis(1),
			"LookVector": func(f CFrame) any { return f.Axes[2].Scale(-1) },
			"Rotation":   func(f CFrame) any { return CFrame{Axes: f.Axes} },
		},
		methods: lua.Functions{
			{"Inverse", of1(CFrame.Inverse)}, {"Lerp", of3(CFrame.Lerp)}, {"Orthonormalize", of1(CFrame.Orthonormal)},
			{"ToWorldSpace", of2(CFrame.Mul)}, {"PointToWorldSpace", of2(CFrame.Point)}, {"VectorToWorldSpace", of2(CFrame.Rotate)},
			{"ToObjectSpace", of2(func(f, g CFrame) CFrame { return f.Inverse().Mul(g) })},
			{"PointToObjectSpace", of2(func(f CFrame, v Vector3) Vector3 { return f.Inverse().Point(v) })},
			{"VectorToObjectSpace", of2(func(f CFrame, v Vector3) Vector3 { return f.Inverse().Rotate(v) })},
			{"GetComponents", all}, {"components", all},
			{"ToEulerAngles", toAngles(geometry.XYZ)}, {"ToEulerAnglesXYZ", toAngles(geometry.XYZ)},
			{"ToEulerAnglesYXZ", toAngles(geometry.YXZ)}, {"ToOrientation", toAngles(geometry.YXZ)},
			{"ToAxisAngle", func(t *lua.Thread) int {
				axis, angle := arg[CFrame](t, 1).AxisAngle()
				return returnAll[any](t, axis, angle)
			}},
			{"FuzzyEq", giving(func(t *lua.Thread) bool { return arg[CFrame](t, 1).Near(arg[CFrame](t, 2), t.OptFloat(3, 1e-5)) })},
		},
		operators: lua.Functions{
			{"__add", moved(1)}, {"__sub", moved(-1)},
			{"__mul", giving(func(t *lua.Thread) any {
				if g, ok := lua.DataOf[CFrame](t.Arg(2)); ok {
					return arg[CFrame](t, 1).Mul(g)
				}
				return arg[CFrame](t, 1).Point(arg[Vector3](t, 2))
			})},
		},
	})
	r.publish("CFrame", lua.Functions{
		{"new", giving(newFrame)}, {"fromAxisAngle", of2(geometry.AroundAxis)},
		{"Angles", fromAngles(geometry.XYZ)}, {"fromEulerAngles", fromAngles(geometry.XYZ)}, {"fromEulerAnglesXYZ", fromAngles(geometry.XYZ)},
		{"fromEulerAnglesYXZ", fromAngles(geometry.YXZ)}, {"fromOrientation", fromAngles(geometry.YXZ)},
		{"lookAt", giving(func(t *lua.Thread) CFrame {
			return geometry.LookAt(arg[Vector3](t, 1), arg[Vector3](t, 2).Sub(arg[Vector3](t, 1)), optional(t, 3, geometry.YAxis))
		})},
		{"lookAlong", giving(func(t *lua.Thread) CFrame {
			return geometry.LookAt(arg[Vector3](t, 1), arg[Vector3](t, 2), optional(t, 3, geometry.YAxis))
		})},
		{"fromMatrix", giving(func(t *lua.Thread) CFrame {
			x, y := arg[Vector3](t, 2), arg[Vector3](t, 3)
			return CFrame{Position: arg[Vector3](t, 1), Axes: [3]Vector3{x, y, optional(t, 4, x.Cross(y).Unit())}}
		})},
	}, "identity", geometry.At(Vector3{}))
}
