package stdlib

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/libm"
)

func mathLibrary() *lua.Table {
	library := lua.Functions{
		{"abs", abs}, {"fmod", fmod}, {"modf", modf},
		{"max", extreme(true)}, {"min", extreme(false)},
		{"tointeger", toInteger}, {"type", numberType}, {"ult", unsignedLess},
		{"log", logarithm}, {"atan", atan},
	}.AddTo(lua.NewTable(0, 32))
	library.SetFunc("ceil", rounding(true))
	library.SetFunc("floor", rounding(false))
	for _, f := range []struct {
		name string
		of   func(float64) float64
	}{
		{"sqrt", libm.Sqrt}, {"exp", libm.Exp}, {"sin", libm.Sin}, {"cos", libm.Cos}, {"tan", libm.Tan}, {"asin", libm.Asin}, {"acos", libm.Acos},
		{"deg", func(x float64) float64 { return x * (180 / float64(math.Pi)) }},
		{"rad", func(x float64) float64 { return x * (float64(math.Pi) / 180) }},
	} {
		library.SetFunc(f.name, func(t *lua.Thread) int { return returnFloat(t, f.of(t.CheckFloat(1))) })
	}
	library.SetString("pi", lua.Float(math.Pi))
	library.SetString("huge", lua.Float(math.Inf(1)))
	library.SetString("maxinteger", lua.Int(math.MaxInt64))
	library.SetString("mininteger", lua.Int(math.MinInt64))
	return library
}

// returnWhole returns a float without a fraction as an integer, if one can hold it.
func returnWhole(t *lua.Thread, x float64) int {
	if n, ok := lua.FloatToInt(x); ok && !t.IsLuau() {
		return returnInt(t, n)
	}
	return returnFloat(t, x)
}

func rounding(up bool) lua.GoFunc {
	return func(t *lua.Thread) int {
		if _, ok := t.IntArg(1); ok {
			return t.ReturnArg(1)
		}
		if up {
			return returnWhole(t, math.Ceil(t.CheckFloat(1)))
		}
		return returnWhole(t, math.Floor(t.CheckFloat(1)))
	}
}

func abs(t *lua.Thread) int {
	if n, ok := t.IntArg(1); ok {
		return returnInt(t, max(n, -n))
	}
	return returnFloat(t, math.Abs(t.CheckFloat(1)))
}

func fmod(t *lua.Thread) int {
	a, aIsInt := t.Arg(1).(lua.Int)
	if b, ok := t.Arg(2).(lua.Int); ok && aIsInt && !t.IsLuau() {
		need(t, b != 0, 2, "zero")
		return returnInt(t, int64(a%b))
	}
	return returnFloat(t, libm.Mod(t.CheckFloat(1), t.CheckFloat(2)))
}

func modf(t *lua.Thread) int {
	if n, ok := t.Arg(1).(lua.Int); ok {
		return t.Return(n, lua.Float(0))
	}
	x := t.CheckFloat(1)
	integral, fraction := math.Trunc(x), 0.0
	if x != integral {
		fraction = x - integral
	}
	return returnWhole(t, integral) + returnFloat(t, fraction)
}

// extreme makes math.max or math.min. Like Lua's, they take whatever "<" does.
func extreme(greatest bool) lua.GoFunc {
	return func(t *lua.Thread) int {
		if t.NumArgs() == 0 {
			t.CheckAny(1)
		}
		best := 1
		for arg := 2; arg <= t.NumArgs(); arg++ {
			if greatest && t.ArgLess(best, arg) || !greatest && t.ArgLess(arg, best) {
				best = arg
			}
		}
		return t.ReturnArg(best)
	}
}

func toInteger(t *lua.Thread) int {
	if n, ok := lua.ToInt(t.CheckAny(1)); ok {
		return returnInt(t, n)
	}
	return t.Return(lua.Nil)
}

func numberType(t *lua.Thread) int {
	switch t.CheckAny(1).(type) {
	case lua.Int:
		return returnString(t, "integer")
	case lua.Float:
		return returnString(t, "float")
	}
	return t.Return(lua.Nil)
}

func unsignedLess(t *lua.Thread) int {
	return t.Return(lua.Bool(uint64(t.CheckInt(1)) < uint64(t.CheckInt(2))))
}

func logarithm(t *lua.Thread) int {
	x := t.CheckFloat(1)
	if lua.IsNil(t.Arg(2)) {
		return returnFloat(t, libm.Log(x))
	}
	switch base := t.CheckFloat(2); base {
	case 2:
		return returnFloat(t, libm.Log2(x))
	case 10:
		return returnFloat(t, libm.Log10(x))
	default:
		return returnFloat(t, libm.Log(x)/libm.Log(base))
	}
}

func atan(t *lua.Thread) int { return returnFloat(t, libm.Atan2(t.CheckFloat(1), t.OptFloat(2, 1))) }

// draw is math.random.
func (s *state) draw(t *lua.Thread) int {
	draw, low, high := s.random.next(), int64(1), int64(0)
	switch t.NumArgs() {
	case 0:
		return returnFloat(t, fraction(draw))
	case 1:
		if high = t.CheckInt(1); high == 0 && !t.IsLuau() {
			return returnInt(t, int64(draw))
		}
	case 2:
		low, high = t.CheckInt(1), t.CheckInt(2)
	default:
		t.Errorf("wrong number of arguments")
	}
	need(t, low <= high, 1, "interval is empty")
	return returnInt(t, low+int64(s.random.upTo(draw, uint64(high-low))))
}

// reseed is math.randomseed. Without arguments Lua asks the system for a seed;
// here it comes from the generator, so that runs repeat.
func (s *state) reseed(t *lua.Thread) int {
	var a, b int64
	if t.NumArgs() == 0 {
		a, b = int64(s.random.next()), int64(s.random.next())
	} else {
		a, b = t.CheckInt(1), t.OptInt(2, 0)
	}
	s.random.seed(uint64(a), uint64(b))
	return t.Return(lua.Int(a), lua.Int(b))
}
