package ecma

import (
	"math"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// search knows at which positions a pattern is worth an attempt.
type search struct {
	lead *finder // for the start of a match
	// twice is set if a match starts with one character two times, as in (.)\1+.
	twice bool
	// landmark is nil unless a later part is far rarer than the start.
	landmark *landmark
}

// landmark is a part that each match has, such as the foo of .*foo.
type landmark struct {
	*finder
	toll // of what comes before it
}

// searchFor returns the search that suits a text.
func (re *Regexp) searchFor(t *Text) *search {
	search, loops := &re.search, 1
	if re.looks != nil && !re.looks.bearable(&t.units) {
		search, loops = &re.warySearch, 0
	}
	if *search == nil {
		*search = newSearch(re.tree, loops)
	}
	return *search
}

// newSearch sees past a lookaround that has at most that many loops.
func newSearch(tree *syntax.Node, loops int) *search {
	const rare = 1e-3 // a start that needs no help
	nodes := flatten(nil, tree)
	s := &search{lead: finderOf(openings(anyOpening(), nodes, loops)), twice: startsTwice(tree)}
	if chance := s.lead.chance(); chance > rare {
		best := landmarks{least: chance / 2, tries: 12, loops: loops}
		best.among(nodes, 0)
		s.landmark = best.found
	}
	return s
}

func (s *search) mayMatch(t *Text) bool {
	mark := s.landmark
	return s.lead.mayMatch(t) && (mark == nil || mark.mayMatch(t) || !mark.bearable(&t.units))
}

// flatten appends the nodes that n matches one after the other.
func flatten(nodes []*syntax.Node, n *syntax.Node) []*syntax.Node {
	if n = n.Bare(); n.Op != syntax.Concat {
		return append(nodes, n)
	}
	for _, sub := range n.Subs {
		nodes = flatten(nodes, sub)
	}
	return nodes
}

func startsTwice(tree *syntax.Node) bool {
	if tree.Op != syntax.Concat || len(tree.Subs) < 2 {
		return false
	}
	first, again := tree.Subs[0], tree.Subs[1].Least()
	return first.Op == syntax.Capture && first.Subs[0].Op == syntax.Char &&
		again.Op == syntax.Backref && !again.AnyCase && slices.Contains(again.Groups, first.Group)
}

// landmarks looks for the best landmark, among a few.
type landmarks struct {
	found *landmark
	least float64
	tries int
	loops int
}

// among tries the nodes from an index on, and those inside their lookaheads.
func (l *landmarks) among(nodes []*syntax.Node, from int) {
	for i := from; i < len(nodes) && l.tries > 0; i++ {
		if i > 0 && nodes[i-1].Op != syntax.Char {
			l.try(&syntax.Node{Op: syntax.Concat, Subs: nodes[:i]}, nodes[i:])
		}
		if n := nodes[i]; n.Op == syntax.Look && !n.Behind && !n.Negate {
			l.tries--
			l.among(flatten(slices.Clip(nodes[:i]), n.Subs[0]), i+1)
		}
	}
}

func (l *landmarks) try(before *syntax.Node, rest []*syntax.Node) {
	l.tries--
	cost, start := costOf(before), anyOpening()
	if cost.degree > 2 || math.IsInf(cost.ways, 1) {
		return
	}
	if last := before.Subs[len(before.Subs)-1].Least(); last.Op == syntax.Char {
		start.slots[0] = image(last.Set)
	}
	f := finderOf(openings(start, rest, l.loops))
	chance := f.chance()
	if cost.degree == 2 {
		chance *= 100 // it will not spare a long text
	}
	if chance < l.least {
		l.found, l.least = &landmark{f, tollOf(before)}, chance
	}
}

// reach returns the next stretch of positions, from at on, from which a match
// can reach the landmark. If there is none, first is -1.
func (l *landmark) reach(v *view, at int) (first, last int) {
	last = l.next(v.sketch, at)
	for first = last; first > at && l.way.Has(v.runes[first-1]); {
		first--
	}
	return first, last
}

// start returns the first position from at on where a match may start, or -1.
func (s *search) start(v *view, at int) int {
	for s.twice && at+1 < len(v.runes) {
		if v.runes[at] != v.runes[at+1] {
			at++
		} else if next := s.lead.next(v.sketch, at); next != at && next >= 0 {
			at = next
		} else {
			return next
		}
	}
	return s.lead.next(v.sketch, at)
}
