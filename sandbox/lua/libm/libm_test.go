package libm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestPowersOfTenAreExact(t *testing.T) {
	for n := -300; n <= 300; n++ {
		want, _ := strconv.ParseFloat(fmt.Sprint("1e", n), 64)
		if got := Pow(10, float64(n)); got != want {
			t.Errorf("10^%d is %v", n, got)
		}
		if got := Log10(want); got != float64(n) {
			t.Errorf("log10(%v) is %v", want, got)
		}
	}
}

// The wanted values are C's, in cases where Go's library gives another.
func TestLastBit(t *testing.T) {
	for name, c := range map[string]struct{ got, want float64 }{
		"sin(pi)":   {Sin(math.Pi), 1.2246467991473532e-16},
		"cos(pi/2)": {Cos(math.Pi / 2), 6.123233995736766e-17},
		"tan(pi/4)": {Tan(math.Pi / 4), 0.9999999999999999},
		"1.1^10":    {Pow(1.1, 10), 2.5937424601000023},
		"27^(1/3)":  {Pow(27, 1.0/3), 3},
	} {
		if c.got != c.want {
			t.Errorf("%s is %v, want %v", name, c.got, c.want)
		}
	}
}

func TestCloseToGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []float64{0, 1, -1, 2, -3, 0.5, 1e300, -1e300, 1e-300, math.Inf(1), math.Inf(-1), math.NaN()}
	draw := func() float64 {
		if random.IntN(4) == 0 {
			return edges[random.IntN(len(edges))]
		}
		return random.NormFloat64() * 3
	}
	for range 20_000 {
		x, y := draw(), draw()
		for name, pair := range map[string][2]float64{
			"exp": {Exp(x), math.Exp(x)}, "log": {Log(x), math.Log(x)}, "log2": {Log2(x), math.Log2(x)},
			"pow": {Pow(x, y), math.Pow(x, y)}, "atan2": {Atan2(x, y), math.Copysign(math.Atan2(x, y), x)},
			"sin": {Sin(x), math.Sin(x)}, "cos": {Cos(x), math.Cos(x)}, "tan": {Tan(x), math.Tan(x)},
			"asin": {Asin(x), math.Asin(x)}, "acos": {Acos(x), math.Acos(x)},
		} {
			got, want := pair[0], pair[1]
			agree := got == want || math.IsNaN(got) && math.IsNaN(want) || math.Abs(got-want) < 1e-10*math.Abs(want)
			if !agree {
				t.Fatalf("%s of %v (and %v) is %v, want about %v", name, x, y, got, want)
			}
		}
	}
}
