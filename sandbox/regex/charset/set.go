// Package charset has the sets of characters that JavaScript patterns name, on
// Unicode 17. Go's own tables are older than Chromium's.
package charset

import (
	"slices"
	"unicode"
)

// Range is the characters from Lo to Hi, both included.
type Range struct{ Lo, Hi rune }

// Set is ranges in order, no two of which touch. It is never changed in place.
type Set []Range

// One returns the set of one character.
func One(c rune) Set { return Set{{c, c}} }

// New returns the union of ranges that are in any order. It takes over the slice.
func New(ranges ...Range) Set {
	slices.SortFunc(ranges, func(a, b Range) int { return int(a.Lo - b.Lo) })
	set := ranges[:0]
	for _, r := range ranges {
		if last := len(set) - 1; last >= 0 && r.Lo <= set[last].Hi+1 {
			set[last].Hi = max(set[last].Hi, r.Hi)
		} else {
			set = append(set, r)
		}
	}
	return set
}

// Any is every character.
func Any() Set { return Set{{0, unicode.MaxRune}} }

// Digits is \d.
func Digits() Set { return Set{{'0', '9'}} }

// Word is \w, before case is ignored.
func Word() Set { return Set{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}} }

// LineEnds is what a dot does not match.
func LineEnds() Set { return Set{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}} }

// Spaces is \s.
func Spaces() Set {
	return Set{
		{'\t', '\r'}, {' ', ' '}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x2000, 0x200A},
		{0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
	}
}

// Has reports whether c is in the set.
func (s Set) Has(c rune) bool {
	lo, hi := 0, len(s)
	for lo < hi {
		if middle := (lo + hi) / 2; s[middle].Hi < c {
			lo = middle + 1
		} else {
			hi = middle
		}
	}
	return lo < len(s) && s[lo].Lo <= c
}

// Single returns the set's character, if it has exactly one.
func (s Set) Single() (c rune, ok bool) {
	if len(s) != 1 || s[0].Lo != s[0].Hi {
		return 0, false
	}
	return s[0].Lo, true
}

// Not returns all other characters.
func (s Set) Not() Set {
	others, next := make(Set, 0, len(s)+1), rune(0)
	for _, r := range s {
		if r.Lo > next {
			others = append(others, Range{next, r.Lo - 1})
		}
		next = r.Hi + 1
	}
	if next <= unicode.MaxRune {
		others = append(others, Range{next, unicode.MaxRune})
	}
	return others
}

// Or returns the characters in either set.
func (s Set) Or(t Set) Set { return New(slices.Concat(s, t)...) }

// And returns the characters in both sets.
func (s Set) And(t Set) Set {
	var both Set
	for len(s) > 0 && len(t) > 0 {
		if r := (Range{max(s[0].Lo, t[0].Lo), min(s[0].Hi, t[0].Hi)}); r.Lo <= r.Hi {
			both = append(both, r)
		}
		if s[0].Hi < t[0].Hi {
			s = s[1:]
		} else {
			t = t[1:]
		}
	}
	return both
}

// Overlaps reports whether a character is in both sets.
func (s Set) Overlaps(t Set) bool { return len(s.And(t)) > 0 }
