// Package geometry is the arithmetic behind Vector2, Vector3 and CFrame.
//
// As in the engine, components are 32-bit floats. Sums and products are taken
// in 64 bits and rounded once, so the last digit can differ from the engine's.
package geometry

import "math"

// Vector is a point or direction. A Vector2 leaves its third component 0.
type Vector [3]float32

// The axes.
var (
	XAxis = Vector{1, 0, 0}
	YAxis = Vector{0, 1, 0}
	ZAxis = Vector{0, 0, 1}
)

// Zip applies f to the matching components of v and w.
func (v Vector) Zip(w Vector, f func(a, b float64) float64) Vector {
	for i := range v {
		v[i] = float32(f(float64(v[i]), float64(w[i])))
	}
	return v
}

// Map applies f to each component.
func (v Vector) Map(f func(float64) float64) Vector {
	return v.Zip(v, func(a, _ float64) float64 { return f(a) })
}

// Add returns v + w.
func (v Vector) Add(w Vector) Vector { return Vector{v[0] + w[0], v[1] + w[1], v[2] + w[2]} }

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector { return Vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Scale returns v * k.
func (v Vector) Scale(k float64) Vector { return v.Map(func(a float64) float64 { return a * k }) }

// Lerp returns the point that is a fraction t of the way from v to w.
func (v Vector) Lerp(w Vector, t float64) Vector {
	return v.Zip(w, func(a, b float64) float64 { return Lerp(a, b, t) })
}

// Lerp returns the number that is a fraction t of the way from a to b.
func Lerp(a, b, t float64) float64 {
	if t == 1 {
		return b
	}
	return a + float64((b-a)*t) // the conversion forbids a fused multiply-add
}

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 {
	return float64(v[0])*float64(w[0]) + float64(v[1])*float64(w[1]) + float64(v[2])*float64(w[2])
}

// Cross returns the cross product.
func (v Vector) Cross(w Vector) Vector {
	minor := func(i, j int) float32 { return float32(float64(v[i])*float64(w[j]) - float64(v[j])*float64(w[i])) }
	return Vector{minor(1, 2), minor(2, 0), minor(0, 1)}
}

// Length returns the magnitude.
func (v Vector) Length() float64 { return float64(float32(math.Sqrt(v.Dot(v)))) }

// Unit returns v with length 1. The zero vector gives NaNs.
func (v Vector) Unit() Vector { return v.Scale(1 / math.Sqrt(v.Dot(v))) }

// Angle returns the angle from v to w, which is negative if it turns against axis.
func (v Vector) Angle(w, axis Vector) float64 {
	cross := v.Cross(w)
	angle := math.Atan2(cross.Length(), v.Dot(w))
	if cross.Dot(axis) < 0 {
		return -angle
	}
	return angle
}

// Near reports whether no component differs by more than epsilon.
func (v Vector) Near(w Vector, epsilon float64) bool {
	for _, difference := range v.Sub(w) {
		if !(math.Abs(float64(difference)) <= epsilon) {
			return false
		}
	}
	return true
}
