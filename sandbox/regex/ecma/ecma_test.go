package ecma

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// spans lists where a pattern matches. With everywhere set, the finder skips no position.
func spans(m *meter.Meter, re *Regexp, subject string, everywhere bool) (all [][2]int) {
	text := NewText(m)
	text.Set(subject)
	if re.search = nil; everywhere {
		re.search = &search{lead: finderOf([]opening{anyOpening()})}
	}
	for s := re.Scan(text, 0); s.Next(); {
		start, end := s.Span(0)
		all = append(all, [2]int{start, end})
	}
	return all
}

func compare(t *testing.T, timeout time.Duration, source, flags, subject string) {
	m, _ := metered.Start(t, timeout)
	defer m.Close()
	_ = m.Catch(func() { // a ceiling is a fair end
		if re, err := Compile(m, source, flags); err == nil {
			if got, want := fmt.Sprint(spans(m, re, subject, false)), fmt.Sprint(spans(m, re, subject, true)); got != want {
				t.Errorf("/%s/%s on %q: got %s, want %s", source, flags, subject, got, want)
			}
		}
	})
}

// eachRandomCase gives check the same small patterns, flags and texts on each run.
func eachRandomCase(check func(source, flags, subject string)) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(most int, from ...string) (text string) {
		for range random.IntN(most) + 1 {
			text += from[random.IntN(len(from))]
		}
		return text
	}
	var pattern func(depth int) string
	pattern = func(depth int) (text string) {
		for range random.IntN(4) + 1 {
			atom := draw(1, "a", "b", "가", "😀", " ", ".", `\w`, `\s`, `\b`, "^", "$", "[^a]", `\1`)
			if depth > 0 && random.IntN(4) == 0 {
				atom = draw(1, "(", "(?:", "(?=", "(?!", "(?<=", "(?<!") + pattern(depth-1) + draw(1, "", "|"+pattern(depth-1)) + ")"
			}
			text += atom + draw(1, "", "", "", "*", "+", "?", "*?", "+?", "{2}")
		}
		return text
	}
	for range 5000 {
		check(pattern(2), draw(1, "g", "gu", "gi", "gm", "gs"), draw(12, "a", "b", "A", "가", "😀", " ", "\n"))
	}
}

func TestTheFinderSkipsNoMatch(t *testing.T) {
	eachRandomCase(func(source, flags, subject string) { compare(t, metered.Patient, source, flags, subject) })
	for _, source := range []string{`(.)\1`, `(a|b)\1+`, `([^a])\1{2}b`, `(?=.*b)(?=.*가).*`, `(?<=a )[^]*?(?=가)`, `^.*(가|😀).*$`} {
		eachRandomCase(func(_, flags, subject string) {
			if len(subject)%8 == 0 {
				compare(t, metered.Patient, source, flags, subject)
			}
		})
	}
}

func TestALazyLoopInStridesMatchesAsOneInSteps(t *testing.T) {
	inSteps := strings.NewReplacer("*?", "{0,99}?", "+?", "{1,99}?")
	eachRandomCase(func(source, flags, subject string) {
		m, _ := metered.Start(t, metered.Patient)
		defer m.Close()
		if re, err := Compile(m, source, flags); err == nil {
			plain, _ := Compile(m, inSteps.Replace(source), flags)
			if got, want := fmt.Sprint(spans(m, re, subject, false)), fmt.Sprint(spans(m, plain, subject, false)); got != want {
				t.Errorf("/%s/%s on %q: got %s, want %s", source, flags, subject, got, want)
			}
		}
	})
}

func TestStallsShowAndLongTextsDoNot(t *testing.T) {
	for _, c := range []struct {
		source, subject string
		stalls          bool
	}{
		{`<a>(.|\s)*?</a>`, "<a>" + strings.Repeat("word ", 50), true},
		{`^(?:a+)+$`, strings.Repeat("a", 60) + "!", true},
		{`(?:\w*)*x`, strings.Repeat("a", 60) + "!", true},
		{`.*:.*end`, strings.Repeat("a: ", 5000), true},
		{`(?=.*end).*`, strings.Repeat("a", 100_000), true},
		{`(?<=a.*)z!`, strings.Repeat("z", 100_000), true},
		{`(?!.*a)z!`, strings.Repeat("z", 100_000), true},
		{`(?<=a.*)z!`, strings.Repeat("zzzzzzzzz\n", 50_000) + "az!", false},
		{`(?=.*end).*`, strings.Repeat("a line of words\n", 50_000) + "end", false},
		{`<a>[^]*?</a>`, "<a>" + strings.Repeat("<", protocol.MaxText-7) + "</a>", false},
		{`<a>(.|\n)*?</a>`, "<a>" + strings.Repeat("x", protocol.MaxText-7) + "</a>", false},
		{`<a>(?:(?!</a>).)*</a>`, "<a>" + strings.Repeat("x", protocol.MaxText-7) + "</a>", false},
	} {
		m, _ := metered.Start(t, map[bool]time.Duration{true: 200 * time.Millisecond, false: metered.Patient}[c.stalls])
		re, _ := Compile(m, c.source, "g")
		var found [][2]int
		if stopped := m.Catch(func() { found = spans(m, re, c.subject, false) }); c.stalls != (stopped != nil) || !c.stalls && len(found) != 1 {
			t.Errorf("/%s/: stopped by %v, with %d matches", c.source, stopped, len(found))
		}
	}
}

// FuzzTranslation wants regexp2 to take each pattern that JavaScript does, and the finder to skip no match.
func FuzzTranslation(f *testing.F) {
	f.Add(`(?<n>a|[^\d-x]{2,})\k<n>(?<!\u{1F600})\b$`, "giu", "aa 😀")
	f.Add(`[\p{L}--[a-c\q{ab}]]+?(?i:x)\1\8\c`, "v", "dx")
	f.Fuzz(func(t *testing.T, source, flags, subject string) {
		compare(t, 50*time.Millisecond, strings.ToValidUTF8(source, ""), flags, strings.ToValidUTF8(subject, ""))
	})
}

func TestALongChoiceKeepsItsOrder(t *testing.T) {
	m, _ := metered.Start(t, 5*time.Second)
	for _, count := range []int{16, 17, 300} {
		// The words shrink to the middle, and the longest follow: the first that fits must win.
		words := make([]string, count)
		for i := range words {
			words[i] = strings.Repeat("a", 2+(count+count/2-i)%count)
		}
		re, err := Compile(m, "^(?:"+strings.Join(words, "|")+")", "")
		if err != nil {
			t.Fatal(err)
		}
		for length := 2; length <= count+1; length++ {
			want := min(length, 2+count/2)
			if got := spans(m, re, strings.Repeat("a", length), false); len(got) != 1 || got[0][1] != want {
				t.Errorf("%d words on %d letters: got %v, want an end at %d", count, length, got, want)
			}
		}
	}
}

func BenchmarkWordList(b *testing.B) {
	words := make([]string, 2000)
	for i := range words {
		words[i] = string([]rune{rune('가' + i), '다'})
	}
	for b.Loop() {
		m, _ := metered.Start(b, time.Second)
		re, err := Compile(m, strings.Join(words, "|"), "g")
		if err != nil || len(spans(m, re, words[1999], false)) == 0 {
			b.Fatal("no match", err)
		}
		m.Close()
	}
}
