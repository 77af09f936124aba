package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// drawn writes a diff with its changed words in brackets.
func drawn(lines []Line) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(map[Op]string{Same: " ", Removed: "-", Added: "+", Gap: fmt.Sprint("…", line.Hidden)}[line.Op])
		for _, part := range line.Parts {
			fmt.Fprintf(&out, map[bool]string{false: "%s", true: "[%s]"}[part.Changed], part.Text)
		}
		out.WriteString("\n")
	}
	return out.String()
}

func TestTextMarksChangedWords(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"same", "same", ""},
		{"health 41 left", "health 42 left", "-health [41] left\n+health [42] left\n"},
		{"café noir", "cafés noir", "-[café] noir\n+[cafés] noir\n"},
		{"a", "a ", "-a\n+a[ ]\n"},
		{"a", "a\n", " a\n+\n"},
		{"a\r\nb", "a\nb", "-a[\r]\n+a\n b\n"},
		{"1\n2\n3\n4\n5\n6\n7", "1\n2\n3\n5\n6\n7", "…2\n 3\n-[4]\n 5\n…2\n"},
	} {
		if got := drawn(Text(c.before, c.after)); got != c.want {
			t.Errorf("%q to %q:\n got %q\nwant %q", c.before, c.after, got, c.want)
		}
	}
}

func TestShortDiffTellsBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "é", "😀", " ", "!", "\r", "\n", "\n", "\n", "\n"}
	for range 3000 {
		var tokens []string
		for range random.IntN(25) {
			tokens = append(tokens, pieces[random.IntN(len(pieces))])
		}
		before := strings.Join(tokens, "")
		for range 1 + random.IntN(3) {
			at := random.IntN(len(tokens) + 1)
			tokens = slices.Replace(tokens, at, min(at+random.IntN(3), len(tokens)), pieces[random.IntN(len(pieces))])
		}
		after := strings.Join(tokens, "")
		if before == after {
			continue
		}
		lines := Text(before, after)
		a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
		for _, line := range lines {
			var text strings.Builder
			for _, part := range line.Parts {
				text.WriteString(part.Text)
			}
			taken := []string{text.String()}
			if line.Op == Gap {
				taken = a[:min(line.Hidden, len(a))]
			}
			for skips, side := range map[Op]*[]string{Added: &a, Removed: &b} {
				if line.Op == skips {
					continue
				}
				if !slices.Equal((*side)[:min(len(taken), len(*side))], taken) {
					t.Fatalf("%q to %q is not\n%s", before, after, drawn(lines))
				}
				*side = (*side)[len(taken):]
			}
		}
		if len(a)+len(b) > 0 {
			t.Fatalf("%q to %q has more lines than\n%s", before, after, drawn(lines))
		}
	}
}

func TestLongDiffIsBoundedAndShowsAChange(t *testing.T) {
	long := strings.Repeat("é€ ", 50_000)
	for name, texts := range map[string][2]string{
		"one word of a long line": {long + "old " + long, long + "new " + long},
		"every line":              {strings.Repeat("old\n", 20_000), strings.Repeat("new\n", 20_000)},
		"every other line":        {strings.Repeat("old\nx\n", 2000), strings.Repeat("new\nx\n", 2000)},
		"every other word":        {strings.Repeat("old x ", 2000), strings.Repeat("new x ", 2000)},
	} {
		got := drawn(Text(texts[0], texts[1]))
		if len(got) > 20_000 || !utf8.ValidString(got) || !strings.Contains(got, "[old") || !strings.Contains(got, "[new") {
			t.Errorf("%s: %d bytes, starting %.300q", name, len(got), got)
		}
	}
}

func TestStateListsEachChangeByPath(t *testing.T) {
	chat := func(texts ...string) (messages []protocol.ChatMessage) {
		for _, text := range texts {
			messages = append(messages, protocol.ChatMessage{Role: protocol.RoleChar, Data: text})
		}
		return messages
	}
	before := protocol.NewState()
	before.Vars, before.Chat = map[string]string{"gone": "1", "hp": "10", "kept": "x"}, chat("a", "b", "c", "d", "e")
	before.Answers.Input = []string{"used up"}
	after := before.Clone()
	if changes := State(before, after); len(changes) > 0 {
		t.Errorf("a copy differs: %v", changes)
	}
	after.Vars, after.Chat = map[string]string{"empty": "", "hp": "15", "kept": "x"}, chat("b", "c", "D", "e", "f")
	after.Character.Name, after.Answers.Input = "Mira", nil
	var got []string
	for _, c := range State(before, after) {
		got = append(got, fmt.Sprintf("%s %s %q %q", c.Op, c.Path, c.Before, c.After))
	}
	want := []string{
		`added vars.empty "" ""`, `removed vars.gone "1" ""`, `changed vars.hp "10" "15"`,
		`removed chat[0] "char: a" ""`, `changed chat[2] "char: d" "char: D"`, `added chat[4] "" "char: f"`,
		`changed character.name "Character" "Mira"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
