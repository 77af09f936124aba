// Package libm computes the functions that Lua takes from C's math library.
//
// Go's own are often a few bits off, and differ between processors:
// math.Log10(1000) is just below 3, so a script that counts digits would count
// wrong. Here each result is worked out to about 70 bits and then rounded, which
// is nearly always the float nearest to the true value. C libraries aim at the
// same float.
package libm

import "math"

// NaN returns what an invalid operation gives in the app. Its sign bit is set,
// so Lua prints it as "-nan".
func NaN() float64 { return math.Float64frombits(0xfff8 << 48) }

// special is the result for arguments that Go's library answers exactly: it
// passes on a NaN argument, and gives a new NaN the app's sign.
func special(result float64, args ...float64) float64 {
	for _, x := range args {
		if math.IsNaN(result) && math.IsNaN(x) {
			return x
		}
	}
	if math.IsNaN(result) {
		return NaN()
	}
	return result
}

// ordinary reports whether x is finite and not zero.
func ordinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }

func ln2() wide  { return wide{math.Ln2, 2.3190468138462996e-17} }
func ln10() wide { return wide{math.Ln10, -2.1707562233822494e-16} }

// Sqrt is C's sqrt.
func Sqrt(x float64) float64 {
	if x >= 0 {
		return math.Sqrt(x)
	}
	return special(math.Sqrt(x), x)
}

// Mod is C's fmod.
func Mod(x, y float64) float64 { return special(math.Mod(x, y), x, y) }

// Exp is C's exp.
func Exp(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	return exp(exact(x))
}

func exp(x wide) float64 {
	const outOfRange = 800
	switch {
	case x.hi > outOfRange:
		return math.Inf(1)
	case x.hi < -outOfRange:
		return 0
	}
	twos := math.Round(x.hi / math.Ln2)
	rest := x.sub(ln2().mul(exact(twos)))
	return math.Ldexp(coefficients().exp.at(rest).hi, int(twos))
}

// Log is C's log.
func Log(x float64) float64 { return logarithm(x, exact(1)) }

// Log2 is C's log2.
func Log2(x float64) float64 { return logarithm(x, ln2()) }

// Log10 is C's log10.
func Log10(x float64) float64 { return logarithm(x, ln10()) }

func logarithm(x float64, logOfBase wide) float64 {
	if !ordinary(x) || x < 0 {
		return special(math.Log(x), x)
	}
	return log(x).div(logOfBase).hi
}

func log(x float64) wide {
	m, twos := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, twos = 2*m, twos-1
	}
	s := exact(m - 1).div(sum(m, 1))
	atanh := s.mul(coefficients().atanh.at(s.mul(s)))
	return atanh.add(atanh).add(ln2().mul(exact(float64(twos))))
}

// Pow is C's pow.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch size := math.Abs(x); {
	case y == 2:
		return x * x
	case !ordinary(x) || !ordinary(y) || size == 1 || x < 0 && !whole:
		return special(math.Pow(x, y), x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case whole && math.Abs(y) <= 64 && 1e-4 < size && size < 1e4:
		return smallPower(x, int(y))
	case math.Abs(y) > 1e20: // too much for even the floats next to 1
		return math.Pow(size, math.Inf(int(math.Copysign(1, y))))
	case x < 0 && math.Mod(y, 2) != 0:
		return -exp(log(size).mul(exact(y)))
	default:
		return exp(log(size).mul(exact(y)))
	}
}

// smallPower is quicker than the general way, for a result far from overflow.
func smallPower(x float64, n int) float64 {
	result, square := exact(1), exact(x)
	for bits := max(n, -n); bits > 0; bits >>= 1 {
		if bits&1 == 1 {
			result = result.mul(square)
		}
		square = square.mul(square)
	}
	if n < 0 {
		result = exact(1).div(result)
	}
	return result.hi
}
