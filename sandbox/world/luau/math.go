package luau

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/libm"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
	"github.com/vaude-bench/vaude/sandbox/world/geometry"
)

// ofNumbers makes a function of that many numbers.
func ofNumbers(count int, f func(n []float64) float64) lua.GoFunc {
	return func(t *lua.Thread) int {
		n := make([]float64, count)
		for i := range n {
			n[i] = t.CheckFloat(i + 1)
		}
		return t.Return(lua.Float(f(n)))
	}
}

func ofNumber(f func(float64) float64) lua.GoFunc {
	return func(t *lua.Thread) int { return t.Return(lua.Float(f(t.CheckFloat(1)))) }
}

func asking(f func(float64) bool) lua.GoFunc {
	return func(t *lua.Thread) int { return t.Return(lua.Bool(f(t.CheckFloat(1)))) }
}

func mathAdditions() lua.Functions {
	return lua.Functions{
		{"round", ofNumber(math.Round)}, {"sign", ofNumber(datatype.Sign)}, {"log10", ofNumber(libm.Log10)},
		{"sinh", ofNumber(math.Sinh)}, {"cosh", ofNumber(math.Cosh)}, {"tanh", ofNumber(math.Tanh)},
		{"isnan", asking(math.IsNaN)}, {"isinf", asking(func(x float64) bool { return math.IsInf(x, 0) })},
		{"isfinite", asking(func(x float64) bool { return !math.IsInf(x, 0) && !math.IsNaN(x) })},
		{"pow", ofNumbers(2, func(n []float64) float64 { return libm.Pow(n[0], n[1]) })},
		{"atan2", ofNumbers(2, func(n []float64) float64 { return libm.Atan2(n[0], n[1]) })},
		{"ldexp", ofNumbers(2, func(n []float64) float64 { return math.Ldexp(n[0], int(n[1])) })},
		{"lerp", ofNumbers(3, func(n []float64) float64 { return geometry.Lerp(n[0], n[1], n[2]) })},
		{"map", ofNumbers(5, func(n []float64) float64 { return n[3] + (n[0]-n[1])*(n[4]-n[3])/(n[2]-n[1]) })},
		{"noise", func(t *lua.Thread) int { datatype.NotModelled(t, "math.noise"); return 0 }},
		{"frexp", func(t *lua.Thread) int {
			fraction, exponent := math.Frexp(t.CheckFloat(1))
			return t.Return(lua.Float(fraction), lua.Float(exponent))
		}},
		{"clamp", func(t *lua.Thread) int {
			x, low, high := t.CheckFloat(1), t.CheckFloat(2), t.CheckFloat(3)
			if high < low {
				t.ArgError(3, "max must be greater than or equal to min")
			}
			return t.Return(lua.Float(min(max(x, low), high)))
		}},
	}
}
