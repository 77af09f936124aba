package geometry

import (
	"math"
	"math/rand/v2"
	"testing"
)

const epsilon = 1e-4

func TestAQuarterTurnAroundYFacesLeft(t *testing.T) {
	f := Euler([3]float64{0, math.Pi / 2, 0}, XYZ)
	if got := f.Rotate(Vector{0, 0, -1}); !got.Near(Vector{-1, 0, 0}, epsilon) {
		t.Errorf("faces %v", got)
	}
	if got := LookAt(Vector{}, Vector{-5, 0, 0}, YAxis); !got.Near(f, epsilon) {
		t.Errorf("LookAt gives %v, want %v", got, f)
	}
}

func TestLookingAlongUpGivesAFrame(t *testing.T) {
	for _, direction := range []Vector{YAxis, {0, -1, 0}, XAxis, ZAxis} {
		f := LookAt(Vector{}, direction, direction)
		if !f.Axes[2].Near(direction.Scale(-1), epsilon) || !f.Near(f.Orthonormal(), epsilon) {
			t.Errorf("along %v: %v", direction, f)
		}
	}
}

func TestRotationsSurviveEachForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	angle := func() float64 {
		if random.IntN(2) == 0 {
			return float64(random.IntN(4)) * math.Pi / 2
		}
		return random.Float64() * 2 * math.Pi
	}
	for range 2000 {
		order := Order(random.Perm(3))
		f := Euler([3]float64{angle(), angle(), angle()}, order)
		if again := Euler(f.Angles(order), order); !again.Near(f, epsilon) {
			t.Fatalf("angles in order %v: %v became %v", order, f, again)
		}
		if again := AroundAxis(f.AxisAngle()); !again.Near(f, epsilon) {
			t.Fatalf("axis and angle: %v became %v", f, again)
		}
		if half := At(Vector{}).Lerp(f, 0.5); !half.Mul(half).Near(f, epsilon) {
			t.Fatalf("two halves of %v are %v", f, half.Mul(half))
		}
		f.Position = Vector{1, 2, 3}
		if none := f.Mul(f.Inverse()); !none.Near(At(Vector{}), epsilon) {
			t.Fatalf("%v times its inverse is %v", f, none)
		}
	}
}
