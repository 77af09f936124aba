package pattern

import (
	"errors"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// What run returns in place of the end of a match.
const (
	noMatch = -1
	faulted = -2 // Matcher.fault says why
)

// The cache is emptied when the sources in it pass cacheBudget bytes. A byte of
// source compiles to at most bytesPerByte.
const (
	cacheBudget  = 16 << 10
	bytesPerByte = 512
)

// Span is the part of a subject from Start up to but excluding End.
type Span struct{ Start, End int }

// Matcher runs patterns for one VM. The zero value is ready to use.
type Matcher struct {
	// Captures are those of the last match. A position capture has only a Start.
	Captures [maxCaptures]Span

	cache  map[string]*Pattern
	cached int

	meter   *meter.Meter
	subject string
	fault   string
}

// Compile returns source as a pattern.
func (m *Matcher) Compile(job *meter.Meter, source string) *Pattern {
	if p, ok := m.cache[source]; ok {
		return p
	}
	job.Reserve(bytesPerByte * (len(source) - plainBytes(source)))
	p := compile(source)
	if m.cached += len(source); m.cache == nil || m.cached > cacheBudget {
		m.cache, m.cached = map[string]*Pattern{}, len(source)
	}
	m.cache[strings.Clone(source)] = p
	return p
}

// plainBytes counts the bytes that cost next to nothing to compile, so that a
// long escaped text is not refused as a pattern.
func plainBytes(source string) (count int) {
	for i := 0; i < len(source); i++ {
		switch {
		case source[i] == '%' && i+1 < len(source) && !isWordByte(source[i+1]):
			count += 2
			i++
		case IsPlain(source[i : i+1]):
			count++
		}
	}
	return count
}

// Find returns the first match that starts at from or later; an anchored
// pattern is tried at from alone. A match that ends at notEnding is passed over,
// which is how Lua avoids an empty match right after another one; -1 passes
// over none. Without a match, the span's Start is negative.
func (m *Matcher) Find(job *meter.Meter, p *Pattern, subject string, from, notEnding int) (Span, error) {
	m.meter, m.subject = job, subject
	for i := from; i <= len(subject); i++ {
		if !p.anchored {
			if i = p.first.find(subject, i); i < 0 {
				break
			}
		}
		end := m.run(p.steps, i, 1)
		if end == faulted {
			return Span{}, errors.New(m.fault)
		}
		if end != noMatch && end != notEnding {
			return Span{i, end}, nil
		}
		if p.anchored {
			break
		}
	}
	return Span{-1, -1}, nil
}

// run matches steps at i and returns where they end. Depth follows the calls
// that Lua's own matcher would have made, for its "too complex" error.
func (m *Matcher) run(steps []step, i, depth int) int {
	m.meter.Poll()
	subject := m.subject
	for n := range steps {
		s := &steps[n]
		switch s.code {
		case opText:
			if !hasPrefix(subject[i:], s.text) {
				return noMatch
			}
			i += len(s.text)
		case opOne:
			if i == len(subject) || !s.set[subject[i]] {
				return noMatch
			}
			i++
		case opOpen, opPosition:
			m.Captures[s.capture] = Span{i, -1}
			depth++
		case opClose:
			m.Captures[s.capture].End = i
			depth++
		case opOptional, opStar, opLazy:
			if i == len(subject) || !s.set[subject[i]] {
				continue
			}
			if depth >= maxDepth {
				return m.fail("pattern too complex")
			}
			switch rest := steps[n+1:]; {
			case s.code == opOptional:
				if end := m.run(rest, i+1, depth+1); end != noMatch {
					return end
				}
			case s.final || s.code == opStar && len(rest) == 0:
				i = s.reach(subject, i+1)
				depth++
			case s.code == opStar:
				return m.longest(s, rest, i, depth+1)
			default:
				return m.shortest(s, rest, i, depth+1)
			}
		default:
			if i = m.special(s, i); i < 0 {
				return i
			}
		}
		if depth > maxDepth {
			return m.fail("pattern too complex")
		}
	}
	return i
}

// hasPrefix settles the usual one-byte text, and most failures, without a call.
func hasPrefix(s, prefix string) bool {
	return len(s) >= len(prefix) && s[0] == prefix[0] && (len(prefix) == 1 || s[:len(prefix)] == prefix)
}

// reach returns the end of the longest repeat from i.
func (s *step) reach(subject string, i int) int {
	if s.text == "" {
		return s.set.skip(subject, i)
	}
	if n := strings.IndexByte(subject[i:], s.text[0]); n >= 0 { // as in [^\n]*
		return i + n
	}
	return len(subject)
}

func (m *Matcher) longest(s *step, rest []step, from, depth int) int {
	i := len(m.subject)
	if s.set != anyByte() {
		i = s.reach(m.subject, from)
	}
	for ; i >= from; i-- {
		if s.next.fits(m.subject, i) {
			if end := m.run(rest, i, depth); end != noMatch {
				return end
			}
		}
	}
	return noMatch
}

func (m *Matcher) shortest(s *step, rest []step, i, depth int) int {
	subject, anything := m.subject, s.set == anyByte()
	for ; ; i++ {
		if anything {
			if i = s.next.find(subject, i); i < 0 {
				return noMatch
			}
		}
		if s.next.fits(subject, i) {
			if end := m.run(rest, i, depth); end != noMatch {
				return end
			}
		}
		if i == len(subject) || !s.set[subject[i]] {
			return noMatch
		}
	}
}

// special matches the rarer steps at i.
func (m *Matcher) special(s *step, i int) int {
	switch subject := m.subject; s.code {
	case opEnd:
		if i == len(subject) {
			return i
		}
	case opAgain: // a position capture has no text, and matches nothing
		if c := m.Captures[s.capture]; c.End >= 0 && strings.HasPrefix(subject[i:], subject[c.Start:c.End]) {
			return i + c.End - c.Start
		}
	case opFrontier:
		if !s.set[byteAt(subject, i-1)] && s.set[byteAt(subject, i)] {
			return i
		}
	case opBalanced:
		return balanced(subject, i, s.text[0], s.text[1])
	case opFault:
		return m.fail(s.text)
	}
	return noMatch
}

func (m *Matcher) fail(message string) int {
	m.fault = message
	return faulted
}

// byteAt reads a zero byte on either side of the subject.
func byteAt(subject string, i int) byte {
	if i < 0 || i == len(subject) {
		return 0
	}
	return subject[i]
}

func balanced(subject string, i int, opener, closer byte) int {
	if i == len(subject) || subject[i] != opener {
		return noMatch
	}
	open := 1
	for i++; i < len(subject); i++ {
		switch subject[i] {
		case closer:
			if open--; open == 0 {
				return i + 1
			}
		case opener:
			open++
		}
	}
	return noMatch
}
