package ecma

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Timerless is set where regexp2's clock stands still while it matches. There
// the time is checked between attempts, and an attempt that never ends is left
// to the trusted side, which ends the worker.
const Timerless = runtime.GOARCH == "wasm"

// Scanner finds the matches of a pattern in turn, as replace does under the g
// flag. Past a ceiling it panics as the meter does. A text has one at a time.
type Scanner struct {
	// Deadline, if set, ends the scan early. GaveUp then says that it did.
	Deadline time.Time
	GaveUp   bool

	re     *Regexp
	text   *Text
	view   *view
	search *search
	// at is the next position to try. Up to last, a match can reach the landmark.
	at, last int
	timed    bool
}

// MayMatch is a quick test. If it is false, the text has no match, and Chromium
// finds that out quickly too.
func (re *Regexp) MayMatch(t *Text) bool { return re.searchFor(t).mayMatch(t) }

// Scan returns a scanner that starts at from, which JavaScript calls lastIndex.
func (re *Regexp) Scan(t *Text, from int) Scanner {
	const quick = 200_000 // steps that need no clock
	s := Scanner{re: re, text: t, view: &t.units, search: re.searchFor(t), at: from, last: math.MaxInt}
	if !s.search.mayMatch(t) {
		s.at = t.Len() + 1
		return s
	}
	if re.Unicode && t.seen[astral] {
		s.view = t.byPoints()
		s.at, _ = slices.BinarySearch(t.pointsAt, int32(from))
	}
	s.timed = !re.cost.within(quick, t.Len())
	if mark := s.search.landmark; mark != nil && mark.bearable(s.view) {
		s.last = -1
	}
	return s
}

// Seek goes to the next position at which a match may start, if there is one. It
// takes time in proportion to the text that it passes.
func (s *Scanner) Seek() bool {
	end, search := len(s.view.runes), s.search
	for s.at <= end && !s.re.Sticky {
		if s.at > s.last {
			s.at, s.last = search.landmark.reach(s.view, s.at)
		}
		if s.at >= 0 {
			s.at = search.start(s.view, s.at)
		}
		if s.at < 0 {
			s.at = end + 1
		} else if s.at <= s.last {
			break
		}
	}
	return s.at <= end
}

// Next finds the next match.
func (s *Scanner) Next() bool {
	for ; s.Seek(); s.at++ {
		if s.attempt() {
			spans := s.text.spans
			s.at = max(spans[1], s.at+1)
			for i := 0; s.view == &s.text.points && i < len(spans); i++ {
				if spans[i] >= 0 {
					spans[i] = int(s.text.pointsAt[spans[i]])
				}
			}
			return true
		}
		if s.re.Sticky || s.GaveUp {
			break
		}
	}
	s.at = len(s.view.runes) + 1
	return false
}

// More reports whether there is another match, if that takes little time. The
// app does not look, so a slow answer must not count as a stall.
func (s *Scanner) More() bool {
	if Timerless && !s.re.cost.within(1e9, s.text.Len()) {
		return false
	}
	s.Deadline = time.Now().Add(s.text.meter.Remaining() / 16)
	return s.Next()
}

// Span returns where a group of the match lies, or -1 twice if it took no part.
// Group 0 is the match itself.
func (s *Scanner) Span(group int) (start, end int) {
	return s.text.spans[2*group], s.text.spans[2*group+1]
}

// Group returns the text of the first of the groups that took part in the match.
func (s *Scanner) Group(groups ...int) (text string, ok bool) {
	for _, group := range groups {
		if start, end := s.Span(group); start >= 0 {
			return s.text.Slice(start, end), true
		}
	}
	return "", false
}

// attempt asks regexp2 for a match at s.at.
func (s *Scanner) attempt() (matched bool) {
	re, t := s.re, s.text
	t.meter.Poll()
	if re.matcher == nil {
		re.matcher = re.compileMatcher()
	}
	re.matcher.MatchTimeout = regexp2.DefaultMatchTimeout
	if (s.timed || !s.Deadline.IsZero()) && !s.setTimeout() {
		return s.fail(regexp2.ErrMatchTimeout)
	}
	err := re.matcher.FindRunesMatches(s.view.runes, s.at, func(match regexp2.MatchView) bool {
		_, _, failed := match.GroupRange(len(re.Names))
		t.spans, matched = t.spans[:0], !failed
		for group := 0; matched && group < len(re.Names); group++ {
			start, length, ok := match.GroupRange(group)
			if !ok {
				start = -1
			}
			t.spans = append(t.spans, start, start+length)
		}
		return false
	})
	if err != nil {
		return s.fail(err)
	}
	return matched
}

// setTimeout gives the matcher the time that is left, if any is.
func (s *Scanner) setTimeout() bool {
	left := s.text.meter.Remaining()
	if !s.Deadline.IsZero() {
		left = time.Until(s.Deadline)
	}
	if !Timerless {
		s.re.matcher.MatchTimeout = left
	}
	return left > 0
}

func (s *Scanner) fail(err error) bool {
	m := s.text.meter
	switch {
	case !s.Deadline.IsZero():
		s.GaveUp = true
	case errors.Is(err, regexp2.ErrMatchTimeout):
		m.Stop(m.Limits().TimeFailure())
	case errors.Is(err, regexp2.ErrBacktrackingStackLimit):
		m.Stop(protocol.Failf(protocol.KindMemory, "stopped at the limit of %s for backtracking", protocol.Size(maxStack*8)))
	default:
		panic(err)
	}
	return false
}
