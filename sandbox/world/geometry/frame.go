package geometry

import "math"

// Frame is a position and an orientation.
type Frame struct {
	Position Vector
	// Axes are the columns of the rotation matrix: right, up and back.
	Axes [3]Vector
}

// At returns the frame at a position with no rotation.
func At(position Vector) Frame { return Frame{position, [3]Vector{XAxis, YAxis, ZAxis}} }

// LookAt returns the frame at a position that faces along direction.
func LookAt(position, direction, up Vector) Frame {
	if direction == (Vector{}) {
		return At(position)
	}
	back := Vector{}.Sub(direction).Unit()
	right := up.Cross(back)
	for _, fallback := range []Vector{ZAxis.Scale(float64(-back[1])), YAxis} {
		if right.Length() < 1e-6 { // up is along the direction
			right = fallback.Cross(back)
		}
	}
	right = right.Unit()
	return Frame{position, [3]Vector{right, back.Cross(right), back}}
}

// Quaternion is a rotation: x, y, z and w.
type Quaternion [4]float64

// Frame returns the rotation of q, which need not have length 1.
func (q Quaternion) Frame() Frame {
	x, y, z, w := q[0], q[1], q[2], q[3]
	s := 2 / (x*x + y*y + z*z + w*w)
	column := func(a, b, c float64) Vector { return Vector{float32(a), float32(b), float32(c)} }
	return Frame{Axes: [3]Vector{
		column(1-s*(y*y+z*z), s*(x*y+z*w), s*(x*z-y*w)),
		column(s*(x*y-z*w), 1-s*(x*x+z*z), s*(y*z+x*w)),
		column(s*(x*z+y*w), s*(y*z-x*w), 1-s*(x*x+y*y)),
	}}
}

// AroundAxis returns the rotation by angle around axis.
func AroundAxis(axis Vector, angle float64) Frame {
	sin, cos := math.Sincos(angle / 2)
	unit := axis.Unit()
	return Quaternion{float64(unit[0]) * sin, float64(unit[1]) * sin, float64(unit[2]) * sin, cos}.Frame()
}

// Order lists the axes, from 0, in the order in which their rotations are multiplied.
type Order [3]int

// The two orders that the engine names.
var (
	XYZ = Order{0, 1, 2}
	YXZ = Order{1, 0, 2}
)

// Euler returns the rotation by angles around the x, y and z axes.
func Euler(angles [3]float64, order Order) Frame {
	f := At(Vector{})
	for _, axis := range order {
		f = f.Mul(AroundAxis(At(Vector{}).Axes[axis], angles[axis]))
	}
	return f
}

// Entry returns an entry of the rotation matrix.
func (f Frame) Entry(row, column int) float64 { return float64(f.Axes[column][row]) }

// Angles undoes [Euler].
func (f Frame) Angles(order Order) (angles [3]float64) {
	i, j, k := order[0], order[1], order[2]
	sign := -1.0
	if j == (i+1)%3 {
		sign = 1
	}
	cos := math.Hypot(f.Entry(i, i), f.Entry(i, j))
	angles[j] = math.Atan2(sign*f.Entry(i, k), cos)
	if cos < 1e-6 { // the first and last axes coincide
		angles[i] = math.Atan2(sign*f.Entry(k, j), f.Entry(j, j))
	} else {
		angles[i] = math.Atan2(-sign*f.Entry(j, k), f.Entry(k, k))
		angles[k] = math.Atan2(-sign*f.Entry(i, j), f.Entry(i, i))
	}
	for axis, angle := range angles {
		if angle == 0 {
			angles[axis] = 0 // not -0
		}
	}
	return angles
}

// AxisAngle undoes [AroundAxis], with an angle from 0 to pi.
func (f Frame) AxisAngle() (axis Vector, angle float64) {
	// Each row is the quaternion times 4 of one of its components. The row of
	// the largest component is the one that loses no precision.
	e := f.Entry
	rows := [4]Quaternion{
		{1 + e(0, 0) - e(1, 1) - e(2, 2), e(0, 1) + e(1, 0), e(0, 2) + e(2, 0), e(2, 1) - e(1, 2)},
		{e(0, 1) + e(1, 0), 1 - e(0, 0) + e(1, 1) - e(2, 2), e(1, 2) + e(2, 1), e(0, 2) - e(2, 0)},
		{e(0, 2) + e(2, 0), e(1, 2) + e(2, 1), 1 - e(0, 0) - e(1, 1) + e(2, 2), e(1, 0) - e(0, 1)},
		{e(2, 1) - e(1, 2), e(0, 2) - e(2, 0), e(1, 0) - e(0, 1), 1 + e(0, 0) + e(1, 1) + e(2, 2)},
	}
	best := 0
	for i := range rows {
		if rows[i][i] > rows[best][best] {
			best = i
		}
	}
	q := rows[best]
	axis = Vector{float32(q[0]), float32(q[1]), float32(q[2])}.Scale(math.Copysign(1, q[3]))
	if axis.Length() == 0 {
		return XAxis, 0
	}
	return axis.Unit(), 2 * math.Atan2(axis.Length(), math.Abs(q[3]))
}

// Rotate turns a direction from f's space into the world's.
func (f Frame) Rotate(v Vector) (turned Vector) {
	for row := range turned {
		turned[row] = float32(Vector{f.Axes[0][row], f.Axes[1][row], f.Axes[2][row]}.Dot(v))
	}
	return turned
}

// Point moves a point from f's space into the world's.
func (f Frame) Point(v Vector) Vector { return f.Rotate(v).Add(f.Position) }

// Mul returns g, which is given in f's space, in the world's.
func (f Frame) Mul(g Frame) Frame {
	return Frame{f.Point(g.Position), [3]Vector{f.Rotate(g.Axes[0]), f.Rotate(g.Axes[1]), f.Rotate(g.Axes[2])}}
}

// Inverse returns the frame that undoes f.
func (f Frame) Inverse() (inverse Frame) {
	for row := range 3 {
		for column := range 3 {
			inverse.Axes[row][column] = f.Axes[column][row]
		}
	}
	inverse.Position = Vector{}.Sub(inverse.Rotate(f.Position))
	return inverse
}

// Lerp returns the frame that is a fraction t of the shortest way from f to g.
func (f Frame) Lerp(g Frame, t float64) Frame {
	if t == 1 {
		return g
	}
	axis, angle := f.Inverse().Mul(g).AxisAngle()
	return Frame{f.Position.Lerp(g.Position, t), f.Mul(AroundAxis(axis, angle*t)).Axes}
}

// Orthonormal returns f with axes of length 1 at right angles.
func (f Frame) Orthonormal() Frame {
	right := f.Axes[0].Unit()
	back := right.Cross(f.Axes[1]).Unit()
	return Frame{f.Position, [3]Vector{right, back.Cross(right), back}}
}

// Near reports whether no component differs by more than epsilon.
func (f Frame) Near(g Frame, epsilon float64) bool {
	return f.Position.Near(g.Position, epsilon) &&
		f.Axes[0].Near(g.Axes[0], epsilon) && f.Axes[1].Near(g.Axes[1], epsilon) && f.Axes[2].Near(g.Axes[2], epsilon)
}
