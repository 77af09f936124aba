package pattern

import "strings"

// lead is what some steps need at the place where they start. It lets the
// matcher pass over places where they would fail at once. The zero lead
// promises nothing.
type lead struct {
	set  *set   // the first byte is one of these
	text string // and, if not empty, this comes first
}

// find returns the first place from i on that fits the lead, or -1.
func (l *lead) find(text string, i int) int {
	if l.text != "" {
		if n := strings.Index(text[i:], l.text); n >= 0 {
			return i + n
		}
		return -1
	}
	if l.set == nil {
		return i
	}
	for set := l.set; i < len(text); i++ {
		if set[text[i]] {
			return i
		}
	}
	return -1
}

// fits reports whether the steps could match at i.
func (l *lead) fits(text string, i int) bool {
	return l.set == nil || i < len(text) && l.set[text[i]]
}

// plan works out the leads, from the last step to the first.
func (p *Pattern) plan() {
	if len(p.steps) >= maxDepth {
		return // an attempt that is passed over might have been "too complex"
	}
	var next lead
	for i := len(p.steps) - 1; i >= 0; i-- {
		s := &p.steps[i]
		if s.code == opStar || s.code == opLazy {
			s.next = next
			s.final = next.set != nil && !next.set.overlaps(s.set)
			if b, ok := s.set.only(false); ok {
				s.text = string([]byte{b})
			}
		}
		next = s.lead(next)
	}
	p.first = next
}

// lead returns the lead of this step followed by steps whose lead is next.
func (s *step) lead(next lead) lead {
	switch s.code {
	case opOpen, opClose, opPosition:
		return next
	case opText:
		return lead{set: setOf(s.text[0]), text: s.text}
	case opBalanced:
		return lead{set: setOf(s.text[0]), text: s.text[:1]}
	case opOne:
		return lead{set: s.set}
	case opFrontier:
		if next.set == nil && !s.set[0] { // the end of the subject counts as a zero byte
			return lead{set: s.set}
		}
		return next
	case opOptional, opStar, opLazy:
		if next.set != nil {
			either := *s.set
			either.include(next.set)
			return lead{set: &either}
		}
	}
	return lead{}
}
