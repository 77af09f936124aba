package ecma

import (
	"bytes"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// finder finds the positions at which a match may start.
type finder struct {
	openings []opening
	// One of the bytes in gate is in any text that has a match. Nil says nothing.
	gate []byte
	// If seek is not negative, that slot of each opening allows only sought.
	seek   int
	sought byte
	// table has a bit set for each slot and lane that does not allow a byte.
	table *[256]uint64

	// run is the set of a loop that the pattern starts with, as in .*foo. The
	// openings are then those of what follows it, and whole has the pattern's own.
	run   charset.Set
	whole func() *finder
}

func newFinder(tree *syntax.Node) *finder {
	nodes := flatten(nil, tree)
	whole := func() *finder { return finderOf(openings(anyOpening(), nodes)) }
	if len(nodes) < 2 || nodes[0].Op != syntax.Repeat || nodes[0].Min > 1 || nodes[0].Max != syntax.Unbounded {
		return whole()
	}
	step := nodes[0].Subs[0].Bare()
	if step.Op != syntax.Char {
		return whole()
	}
	start := anyOpening()
	if nodes[0].Min == 1 {
		start.slots[0] = image(step.Set)
	}
	f := finderOf(openings(start, nodes[1:]))
	f.run, f.whole = shifted(step.Set), whole
	return f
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

func finderOf(openings []opening) *finder {
	const common = 170 // past this frequency a set rules out next to nothing
	f := &finder{openings: openings, seek: -1}
	var gate byteSet
	var all opening
	for _, o := range openings {
		rarest, least := anyByte(), common
		for _, slot := range o.slots {
			if !slot.has(edge) && slot.size() < least {
				if frequency := slot.frequency(); frequency < least {
					rarest, least = slot, frequency
				}
			}
		}
		gate = gate.or(rarest)
		all.widen(&o)
	}
	if !gate.has(edge) {
		f.gate = slices.AppendSeq([]byte{}, gate.all)
	}
	least := common
	for i, slot := range all.slots {
		if slot.size() == 1 && slot.frequency() < least {
			f.seek, f.sought, least = i, slices.Collect(slot.all)[0], slot.frequency()
		}
	}
	return f
}

// mayMatch is false for most texts that have no match.
func (f *finder) mayMatch(t *Text) bool {
	for _, b := range f.gate {
		if t.seen[b] {
			return true
		}
	}
	return f.gate == nil
}

// suited returns the finder for a text. Chromium tries a leading loop from each
// character of a run. Where that would stall it, the matcher must try them too.
func (f *finder) suited(v *view) *finder {
	const stall = 5e8 // steps, which take Chromium about the time limit
	if n := float64(len(v.runes)); f.run == nil || n*n/2 < stall {
		return f
	}
	steps, length := 0.0, 0.0
	for _, c := range v.runes {
		if length++; !f.run.Has(c) {
			length = 0
		}
		if steps += length; steps > stall {
			return f.whole()
		}
	}
	return f
}

// next returns the first position from at on where a match may start, or -1.
// It may start at each position from there through last.
func (f *finder) next(v *view, at int) (first, last int) {
	last = f.nextOpening(v.sketch, at)
	first = last
	for f.run != nil && first > at && f.run.Has(v.runes[first-1]) {
		first--
	}
	return first, last
}

func (f *finder) nextOpening(sketch []byte, at int) int {
	const ruledOut = 0xFF << 56
	if f.table == nil {
		f.fillTable()
	}
	table := f.table
	if f.seek < 0 {
		state := ^uint64(0)
		for i, b := range sketch[at:] {
			if state = state<<lanes | table[b]; state < ruledOut {
				return at + i - (window - 1)
			}
		}
		return -1
	}
	for end := len(sketch) - window + 1; at < end; at++ {
		skip := bytes.IndexByte(sketch[at+f.seek:end+f.seek], f.sought)
		if skip < 0 {
			break
		}
		at += skip
		var state uint64
		for _, b := range sketch[at : at+window] {
			state = state<<lanes | table[b]
		}
		if state < ruledOut {
			return at
		}
	}
	return -1
}

func (f *finder) fillTable() {
	f.table = new([256]uint64)
	var anything uint64
	for lane, o := range f.openings {
		for i, slot := range o.slots {
			bit := uint64(1) << (i*lanes + lane)
			if slot == anyByte() {
				anything |= bit
				continue
			}
			for b := range slot.all {
				f.table[b] |= bit
			}
		}
	}
	for b := range f.table {
		f.table[b] = ^(f.table[b] | anything)
	}
}
