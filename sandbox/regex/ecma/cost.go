package ecma

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// cost bounds the work of one attempt on a text of n characters, generously:
// it is at most size × ways × n^degree steps. ways is infinite for a pattern
// that may take exponential time.
type cost struct {
	size, ways float64
	degree     int
}

func costOf(n *syntax.Node) cost {
	c := cost{size: 1, ways: 1}
	if n.Op == syntax.Alternate {
		c.ways = 0
	}
	for _, sub := range n.Subs {
		s := costOf(sub)
		if c.size += s.size; n.Op == syntax.Alternate {
			c.ways, c.degree = c.ways+s.ways, max(c.degree, s.degree)
		} else {
			c.ways, c.degree = c.ways*s.ways, c.degree+s.degree
		}
	}
	const few = 16
	switch {
	case n.Op == syntax.Backref:
		c.degree = 1
	case n.Op != syntax.Repeat:
	case n.Max <= few:
		c.ways = math.Pow(c.ways, float64(n.Max)) * float64(n.Max-n.Min+1)
		c.size, c.degree = 1+c.size*float64(n.Max), min(c.degree*n.Max, math.MaxInt16)
	case c.ways == 1 && c.degree == 0:
		c.size, c.degree = c.size*float64(1+n.Min), 1
	default:
		c.ways = math.Inf(1)
	}
	return c
}

// within reports whether an attempt on a text of that length takes at most so many steps.
func (c cost) within(steps float64, length int) bool {
	bound := c.size * c.ways
	for i := 0; i < c.degree && bound <= steps; i++ {
		bound *= float64(length + 2)
	}
	return bound <= steps
}
