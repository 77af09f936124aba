package ecma

import (
	"bytes"
	"slices"
)

// finder finds the positions that some openings allow.
type finder struct {
	openings []opening
	// One of the bytes in gate is in any text that has a match. Nil says nothing.
	gate []byte
	// If seek is not negative, that slot of each opening allows only sought.
	seek   int
	sought byte
	// table has a bit set for each slot and lane that does not allow a byte.
	table *[256]uint64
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

// mayMatch is false for most texts that have no such position.
func (f *finder) mayMatch(t *Text) bool {
	for _, b := range f.gate {
		if t.seen[b] {
			return true
		}
	}
	return f.gate == nil
}

// chance guesses what share of a chat's positions the finder stops at.
func (f *finder) chance() (sum float64) {
	for i := range f.openings {
		sum += f.openings[i].chance()
	}
	return sum
}

// next returns the first position from at on that an opening allows, or -1.
func (f *finder) next(sketch []byte, at int) int {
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
