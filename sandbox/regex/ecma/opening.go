package ecma

import (
	"math"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

const (
	// window is how many characters an opening covers: one before a match, and
	// its first seven.
	window = 8
	// lanes is how many openings a finder looks for at once.
	lanes = 8
)

// opening is one way in which a match can start. It may allow too much, never
// too little.
type opening struct {
	slots [window]byteSet
	// next is the slot of the next character, or window once no more can be said.
	next int
}

// anyOpening allows every position.
func anyOpening() opening {
	o := opening{next: 1}
	for i := range o.slots {
		o.slots[i] = anyByte()
	}
	return o
}

// opener follows a pattern through its first characters.
type opener struct {
	// fuel bounds the walk. Where it runs out, openings stay as short as they are.
	fuel int
	// loops is how many a lookaround may hold, for the walk to go on behind it.
	loops int
}

// openings returns at most [lanes] ways in which the nodes, in turn, go on from start.
func openings(start opening, nodes []*syntax.Node, loops int) []opening {
	o := opener{fuel: 1000, loops: loops}
	all := o.walk(&syntax.Node{Op: syntax.Concat, Subs: nodes}, []opening{start})
	for len(all) > lanes {
		all = joinNearest(all)
	}
	return all
}

// joinNearest makes one of the two openings that, so joined, allow the fewest
// further positions of a chat.
func joinNearest(all []opening) []opening {
	chances := make([]float64, len(all))
	into, from, least := 0, 0, math.Inf(1)
	for j := range all {
		chances[j] = all[j].chance()
		for i := 0; i < j && least > 0; i++ {
			joined := all[i]
			joined.widen(&all[j])
			if more := joined.chance() - chances[i] - chances[j]; more < least {
				into, from, least = i, j, more
			}
		}
	}
	all[into].widen(&all[from])
	return slices.Delete(all, from, from+1)
}

// chance guesses what share of a chat's positions the opening allows.
func (o *opening) chance() float64 {
	chance := 1.0
	for _, slot := range o.slots {
		chance *= min(1, float64(slot.frequency())/1000)
	}
	return chance
}

func (o *opening) widen(other *opening) {
	for i := range o.slots {
		o.slots[i] = o.slots[i].or(other.slots[i])
	}
}

// walk extends the openings by n. It takes over the slice.
func (o *opener) walk(n *syntax.Node, from []opening) []opening {
	if o.fuel--; o.fuel < 0 || !slices.ContainsFunc(from, func(o opening) bool { return o.next < window }) {
		return closed(from)
	}
	switch n.Op {
	case syntax.Char:
		return narrow(from, anyByte(), image(n.Set), 1)
	case syntax.Concat, syntax.Capture:
		for _, sub := range n.Subs {
			from = o.walk(sub, from)
		}
		return from
	case syntax.Alternate:
		return o.alternate(n, from)
	case syntax.Repeat:
		return o.repeat(n, from)
	case syntax.Look:
		return o.look(n, from)
	case syntax.Start:
		return narrow(from, lineEdge(n), anyByte(), 0)
	case syntax.End:
		return narrow(from, anyByte(), lineEdge(n), 0)
	case syntax.Boundary:
		word, other := image(n.Set), image(n.Set.Not()).withEdge()
		afterWord, afterOther := other, word
		if n.Negate {
			afterWord, afterOther = word, other
		}
		return merge(narrow(slices.Clone(from), word, afterWord, 0), narrow(from, other, afterOther, 0))
	}
	return closed(from)
}

func lineEdge(n *syntax.Node) byteSet {
	if n.Lines {
		return image(charset.LineEnds()).withEdge()
	}
	return byteSet{}.withEdge()
}

func closed(all []opening) []opening {
	for i := range all {
		all[i].next = window
	}
	return all
}

// narrow limits the characters on both sides of each opening's position, drops
// the openings that this rules out, and advances the others.
func narrow(all []opening, before, after byteSet, advance int) []opening {
	kept := all[:0]
	for _, o := range all {
		if i := o.next; i < window {
			o.slots[i-1], o.slots[i], o.next = o.slots[i-1].and(before), o.slots[i].and(after), i+advance
			if o.slots[i-1] == (byteSet{}) || o.slots[i] == (byteSet{}) {
				continue
			}
		}
		kept = append(kept, o)
	}
	return kept
}

// merge adds openings to others. Past twice the lanes, one that is as far along takes it in.
func merge(all, more []opening) []opening {
	for _, o := range more {
		i := slices.Index(all, o)
		if i < 0 && len(all) >= 2*lanes {
			i = slices.IndexFunc(all, func(other opening) bool { return other.next == o.next })
		}
		if i < 0 {
			all = append(all, o)
		} else {
			all[i].widen(&o)
		}
	}
	return all
}

func (o *opener) alternate(n *syntax.Node, from []opening) (all []opening) {
	if len(n.Subs)*window > o.fuel {
		if first, empty := n.First(); !empty {
			from = narrow(from, anyByte(), image(first), 1)
		}
		return closed(from)
	}
	for _, sub := range n.Subs {
		all = merge(all, o.walk(sub, slices.Clone(from)))
	}
	return all
}

func (o *opener) repeat(n *syntax.Node, from []opening) (all []opening) {
	for round := 0; round < n.Max; round++ {
		if round == window {
			from = closed(from)
			break
		}
		if round >= n.Min {
			all = merge(all, from)
		}
		from = o.walk(n.Subs[0], from)
	}
	return merge(all, from)
}

func (o *opener) look(n *syntax.Node, from []opening) (all []opening) {
	if !n.Behind && !n.Negate {
		for _, start := range from {
			ahead := o.walk(n.Subs[0], []opening{start})
			for i := range ahead {
				ahead[i].next = start.next
			}
			all = merge(all, ahead)
		}
		from = all
	}
	// What follows a costly lookaround must not spare the matcher that cost.
	if c := costOf(n); c.degree > o.loops || !c.within(1e6, 0) {
		return closed(from)
	}
	body := flatten(nil, n.Subs[0])
	switch {
	case len(body) == 0:
	case n.Behind && !n.Negate && body[len(body)-1].Least().Op == syntax.Char:
		return narrow(from, image(body[len(body)-1].Least().Set), anyByte(), 0)
	case n.Behind && n.Negate && len(body) == 1 && body[0].Op == syntax.Char:
		return narrow(from, image(body[0].Set.Not()).withEdge(), anyByte(), 0)
	}
	return from
}
