package ecma

import (
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// toll is what Chromium pays for a part of a pattern at each position that it tries.
type toll struct {
	way  charset.Set // each character that the part can read
	cost cost
}

func tollOf(n *syntax.Node) toll {
	var ranges []charset.Range
	if n.Any(func(n *syntax.Node) bool {
		if n.Op == syntax.Char {
			ranges = append(ranges, n.Set...)
		}
		return n.Op == syntax.Backref
	}) {
		ranges = charset.Any()
	}
	return toll{shifted(charset.New(ranges...)), costOf(n)}
}

// lookTollOf returns the toll of the lookarounds that hold one loop, or nil.
func lookTollOf(tree *syntax.Node) *toll {
	looks := &syntax.Node{Op: syntax.Alternate}
	var gather func(n *syntax.Node)
	gather = func(n *syntax.Node) {
		if n.Op == syntax.Look && costOf(n).degree == 1 {
			looks.Subs = append(looks.Subs, n)
			return
		}
		for _, sub := range n.Subs {
			gather(sub)
		}
	}
	if gather(tree); looks.Subs == nil {
		return nil
	}
	return new(tollOf(looks))
}

// bearable reports whether Chromium can pay it all through a text without a stall.
// If it cannot, the matcher must not be spared it either.
func (t *toll) bearable(v *view) bool {
	const stall = 1e9 // steps, which take Chromium about the time limit
	const plainLoop = 4
	attempt := func(length float64) float64 {
		steps := max(1, t.cost.size/plainLoop) * t.cost.ways
		for range t.cost.degree {
			steps *= length
		}
		return steps
	}
	if n := float64(len(v.runes)); n*attempt(n) < stall {
		return true
	}
	steps, length := 0.0, 0.0
	for _, c := range v.runes {
		if length++; !t.way.Has(c) {
			length = 0
		}
		if steps += attempt(length); steps > stall {
			return false
		}
	}
	return true
}
