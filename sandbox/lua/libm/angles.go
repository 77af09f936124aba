package libm

import "math"

// reducible reports whether x is an angle that [reduce] takes. Go's library
// answers for the others.
func reducible(x float64) bool { return x != 0 && math.Abs(x) < 1e14 }

// reduce splits x into right angles and a rest of at most half of one.
func reduce(x float64) (quarters int, rest wide) {
	n := math.Round(x * (2 / math.Pi))
	rest = exact(x)
	for _, part := range [...]float64{math.Pi / 2, 6.123233995736766e-17, -1.4973849048591698e-33} {
		turned := product(n, part)
		rest = rest.sub(exact(turned.hi)).sub(exact(turned.lo))
	}
	return int(int64(n) & 3), rest
}

func sine(quarters int, rest wide) wide {
	var result wide
	if square := rest.mul(rest); quarters%2 == 0 {
		result = rest.mul(coefficients().sin.at(square))
	} else {
		result = coefficients().cos.at(square)
	}
	if quarters%4 >= 2 {
		return result.neg()
	}
	return result
}

func sineAndCosine(x float64) (sin, cos wide) {
	quarters, rest := reduce(x)
	return sine(quarters, rest), sine(quarters+1, rest)
}

// Sin is C's sin.
func Sin(x float64) float64 {
	if !reducible(x) {
		return special(math.Sin(x), x)
	}
	return sine(reduce(x)).hi
}

// Cos is C's cos.
func Cos(x float64) float64 {
	if !reducible(x) {
		return special(math.Cos(x), x)
	}
	quarters, rest := reduce(x)
	return sine(quarters+1, rest).hi
}

// Tan is C's tan.
func Tan(x float64) float64 {
	if !reducible(x) {
		return special(math.Tan(x), x)
	}
	sin, cos := sineAndCosine(x)
	return sin.div(cos).hi
}

// angle improves Go's atan2 by one step of Newton's method.
func angle(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	sin, cos := sineAndCosine(guess)
	return guess + y.mul(cos).sub(x.mul(sin)).hi/(x.hi*cos.hi+y.hi*sin.hi)
}

// Atan2 is C's atan2.
func Atan2(y, x float64) float64 {
	moderate := func(v float64) bool { return 1e-150 < math.Abs(v) && math.Abs(v) < 1e150 }
	if !moderate(x) || !moderate(y) {
		return special(math.Copysign(math.Atan2(y, x), y), y, x)
	}
	return angle(exact(y), exact(x))
}

// otherLeg returns the square root of 1 - x².
func otherLeg(x float64) wide { return sum(1, x).mul(sum(1, -x)).sqrt() }

// Asin is C's asin.
func Asin(x float64) float64 {
	if !ordinary(x) || math.Abs(x) >= 1 {
		return special(math.Asin(x), x)
	}
	return angle(exact(x), otherLeg(x))
}

// Acos is C's acos.
func Acos(x float64) float64 {
	if !ordinary(x) || math.Abs(x) >= 1 {
		return special(math.Acos(x), x)
	}
	return angle(otherLeg(x), exact(x))
}
