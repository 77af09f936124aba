package stdlib

import (
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/pattern"
)

// search walks through the matches of a pattern in a subject.
type search struct {
	matcher *pattern.Matcher
	pattern *pattern.Pattern
	subject string
	from    int
	lastEnd int
	// found is the present match. Its captures last until the VM's next match.
	found pattern.Span
}

func (s *state) search(t *lua.Thread, subject, source string, from int) search {
	return search{matcher: &s.matcher, pattern: s.matcher.Compile(t.Meter(), source), subject: subject, from: from, lastEnd: -1}
}

// next moves to the next match, if there is one.
func (s *search) next(t *lua.Thread) bool {
	found, err := s.matcher.Find(t.Meter(), s.pattern, s.subject, s.from, s.lastEnd)
	if err != nil {
		t.Errorf("%v", err)
	}
	if found.Start < 0 {
		return false
	}
	s.found, s.from = found, found.End
	switch {
	case !t.IsLuau():
		s.lastEnd = found.End
	case found.Start == found.End: // Luau, like 5.1, allows an empty match after another match
		s.from++
	}
	return true
}

// span returns capture i, from 0. A pattern without captures has the whole match as its first.
func (s *search) span(t *lua.Thread, i int) (span pattern.Span, isPosition bool) {
	kinds := s.pattern.Captures()
	switch {
	case i == 0 && len(kinds) == 0:
		return s.found, false
	case i >= len(kinds):
		t.Errorf("%v", pattern.BadCapture(i+1))
	case kinds[i] == pattern.Unfinished:
		t.Errorf("unfinished capture")
	}
	return s.matcher.Captures[i], kinds[i] == pattern.Position
}

func (s *search) capture(t *lua.Thread, i int) lua.Value {
	span, isPosition := s.span(t, i)
	if isPosition {
		return lua.Int(span.Start + 1)
	}
	return piece(s.subject, span.Start, span.End)
}

// pushCaptures pushes the captures, and at least that many values.
func (s *search) pushCaptures(t *lua.Thread, least int) int {
	count := max(len(s.pattern.Captures()), least)
	for i := range count {
		t.Push(s.capture(t, i))
	}
	return count
}

// searchArgs reads a subject, a pattern and where to start.
func searchArgs(t *lua.Thread) (subject, source string, from int) {
	subject, source = t.CheckString(1), t.CheckString(2)
	return subject, source, startOffset(t.OptInt(3, 1), len(subject))
}

func (s *state) find(t *lua.Thread) int {
	subject, source, from := searchArgs(t)
	switch {
	case from > len(subject):
	case lua.Truthy(t.Arg(4)) || pattern.IsPlain(source):
		if at := strings.Index(subject[from:], source); at >= 0 {
			return t.Return(lua.Int(from+at+1), lua.Int(from+at+len(source)))
		}
	default:
		if m := s.search(t, subject, source, from); m.next(t) {
			return t.Return(lua.Int(m.found.Start+1), lua.Int(m.found.End)) + m.pushCaptures(t, 0)
		}
	}
	return t.Return(lua.Nil)
}

func (s *state) match(t *lua.Thread) int {
	subject, source, from := searchArgs(t)
	if m := s.search(t, subject, source, from); m.next(t) {
		return m.pushCaptures(t, 1)
	}
	return t.Return(lua.Nil)
}

func (s *state) gmatch(t *lua.Thread) int {
	subject, source, from := searchArgs(t)
	if strings.HasPrefix(source, "^") { // it anchors nothing here
		source = "%" + source
	}
	m := s.search(t, subject, source, from)
	return t.Return(lua.NewFunction(func(t *lua.Thread) int {
		if !m.next(t) {
			return 0
		}
		return m.pushCaptures(t, 1)
	}))
}

func (s *state) gsub(t *lua.Thread) int {
	subject, source, with := t.CheckString(1), t.CheckString(2), t.Arg(3)
	most := t.OptInt(4, int64(len(subject))+1)
	template, isTemplate := t.AsString(with)
	switch with.(type) {
	case *lua.Table, *lua.Function:
	default:
		if !isTemplate {
			t.TypeError(3, "string/function/table")
		}
	}
	m := s.search(t, subject, source, 0)
	if m.pattern.Anchored() {
		most = min(most, 1)
	}
	if most <= 0 || !m.next(t) {
		return t.Return(lua.String(subject), lua.Int(0))
	}
	out := s.borrow(t.Meter())
	copied, count := 0, int64(0)
	for more := true; more; more = count < most && m.next(t) {
		out.write(subject[copied:m.found.Start])
		if isTemplate {
			m.expand(t, &out, template)
		} else {
			out.write(m.lookUp(t, with))
		}
		copied = m.found.End
		count++
	}
	out.write(subject[copied:])
	return t.Return(lua.String(s.finish(&out)), lua.Int(count))
}

// expand writes a replacement string for the present match.
func (s *search) expand(t *lua.Thread, out *buffer, template string) {
	for {
		at := strings.IndexByte(template, '%')
		if at < 0 {
			out.write(template)
			return
		}
		out.write(template[:at])
		switch template = template[at+1:]; {
		case template == "" || template[0] != '%' && !isDigit(template[0]):
			t.Errorf("invalid use of '%%' in replacement string")
		case template[0] == '%':
			out.write("%")
		case template[0] == '0':
			out.write(s.subject[s.found.Start:s.found.End])
		default:
			if span, isPosition := s.span(t, int(template[0]-'1')); isPosition {
				out.write(strconv.Itoa(span.Start + 1))
			} else {
				out.write(s.subject[span.Start:span.End])
			}
		}
		template = template[1:]
	}
}

// lookUp asks a table or a function what replaces the present match.
func (s *search) lookUp(t *lua.Thread, with lua.Value) string {
	var value lua.Value
	if _, isTable := with.(*lua.Table); isTable {
		value = t.Index(with, s.capture(t, 0))
	} else {
		args := make([]lua.Value, 0, 4)
		for i := range max(len(s.pattern.Captures()), 1) {
			args = append(args, s.capture(t, i))
		}
		value = t.Call1(with, args...)
	}
	if !lua.Truthy(value) {
		return s.subject[s.found.Start:s.found.End]
	}
	text, ok := t.AsString(value)
	if !ok {
		t.Errorf("invalid replacement value (a %s)", lua.TypeName(value))
	}
	return text
}
