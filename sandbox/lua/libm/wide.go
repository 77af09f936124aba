package libm

import (
	"math"
	"sync"
)

// wide is the unevaluated sum of two floats, good for about 106 bits. hi is the
// nearest float to the sum.
type wide struct{ hi, lo float64 }

func exact(x float64) wide { return wide{hi: x} }

// sum returns a+b without rounding.
func sum(a, b float64) wide {
	hi := a + b
	fromB := hi - a
	return wide{hi, (a - (hi - fromB)) + (b - fromB)}
}

// product returns a*b without rounding.
func product(a, b float64) wide {
	hi := float64(a * b) // the conversion keeps the compiler from fusing it with a later sum
	return wide{hi, math.FMA(a, b, -hi)}
}

func (a wide) neg() wide { return wide{-a.hi, -a.lo} }

func (a wide) add(b wide) wide {
	s := sum(a.hi, b.hi)
	return sum(s.hi, s.lo+a.lo+b.lo)
}

func (a wide) sub(b wide) wide { return a.add(b.neg()) }

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return sum(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return sum(q, a.sub(b.mul(exact(q))).hi/b.hi)
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.hi)
	return sum(root, a.sub(product(root, root)).hi/(2*root))
}

// series is the coefficients of a power series, lowest first.
type series []wide

// at sums the series for a small x. Only the first terms need the wide type.
func (s series) at(x wide) wide {
	const wideTerms = 5
	tail := 0.0
	for i := len(s) - 1; i >= wideTerms; i-- {
		tail = tail*x.hi + s[i].hi
	}
	total := exact(tail)
	for i := wideTerms - 1; i >= 0; i-- {
		total = total.mul(x).add(s[i])
	}
	return total
}

// taylor holds the series of exp(x), and of atanh(x)/x, sin(x)/x and cos(x) in x².
type taylor struct{ exp, atanh, sin, cos series }

var coefficients = sync.OnceValue(func() *taylor {
	var t taylor
	inverseFactorial := exact(1)
	for n := range 22 {
		t.exp = append(t.exp, inverseFactorial)
		signed := inverseFactorial
		if n%4 >= 2 {
			signed = signed.neg()
		}
		if n%2 == 0 {
			t.cos = append(t.cos, signed)
		} else {
			t.sin = append(t.sin, signed)
		}
		inverseFactorial = inverseFactorial.div(exact(float64(n + 1)))
	}
	for n := range 15 {
		t.atanh = append(t.atanh, exact(1).div(exact(float64(2*n+1))))
	}
	t.exp = t.exp[:18]
	return &t
})
