package document

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func parsed(t *testing.T, text string) *Node {
	t.Helper()
	root, err := Parse("f", []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return root
}

func TestPlacesCountLinesAndCharacters(t *testing.T) {
	for _, c := range []struct{ text, pointer, key, value string }{
		{"a: 1\nb:\n  - x\n  - é: z\n", "/b/1/é", "f:4:5", "f:4:8"},
		{"# note\n{é😀: 1, b: [x, y]}", "/b/1", "f:2:16", "f:2:16"},
		{"a: |\n  one\n  two\nb: 2\n", "/b", "f:4:1", "f:4:4"},
		{"a: &x {k: 1}\nb: *x\n", "/b/k", "f:1:8", "f:1:11"},
		{"a:\n  Low_Level: true\n", "/a/lowLevel", "f:2:3", "f:2:14"},
		{"a:\n  b: 1\n", "/a/missing/deeper", "f:1:1", "f:2:3"},
		{"{\"é😀\": 1,\n \"b\" :\n  [true, null]}", "/b", "f:2:2", "f:3:3"},
		{`{"é😀": 1, "b": [true, null]}`, "/b/1", "f:1:23", "f:1:23"},
		{`{"a": 1, "a": 2}`, "/a", "f:1:10", "f:1:15"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll(c.text, "\n", newline)
			n := parsed(t, text).At(jsontext.Pointer(c.pointer))
			if key, value := n.KeyPlace().String(), n.Place().String(); key != c.key || value != c.value {
				t.Errorf("%s of %q: key at %s, value at %s; want %s, %s", c.pointer, text, key, value, c.key, c.value)
			}
		}
	}
}

func TestMistakesHaveAPlaceAndACause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": [1,]}":               "f:2:8: bad JSON: a comma has no item after it",
		`{"a": "\d"}`:                   "write each backslash twice",
		"{\n// note\n}":                 "JSON has no comments",
		`{"a": [1`:                      "f:1:9: the JSON is cut off",
		`{} {}`:                         "f:1:4: bad JSON: there is more",
		"a: 1\n\tb: 2\n":                "f:2: bad YAML",
		"a: 1\n---\nb: 2\n":             "f:2:1: a second YAML document",
		"a: 1\nb: {{char}}\n":           `f:2:4: YAML reads a leading "{" as a map`,
		"a: !roll 2d6\n":                `f:1:4: YAML reads a leading "!" as a tag`,
		"a: &x [*x]\n":                  "nested past the limit",
		strings.Repeat("[", MaxDepth+2): "nested past the limit",
	} {
		if _, err := Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

// pieces are texts that mean something to YAML.
var pieces = []string{
	"a", "é", "😀", "two words", " ", "  ", "\t", "\n", "\n", "\r\n", "\u0085", "\u2028", "\u00a0", "\uFEFF", "\x00", "\x1b", "\x7f",
	":", ": ", "#", " #", "-", "- ", "---", "...", "?", ",", "[", "]", "{", "}", "|", ">", "'", `"`, `\`, "*", "&", "!", "%", "<<", "~",
	"null", "True", "no", "1", "0x1", ".5",
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range random.IntN(5) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func randomValue(random *rand.Rand, depth int) any {
	switch kind := random.IntN(8); {
	case kind == 0:
		return []any{nil, true, false, 0, -7, 1.5, 1e21}[random.IntN(7)]
	case kind < 3 && depth > 0:
		list := make([]any, random.IntN(3))
		for i := range list {
			list[i] = randomValue(random, depth-1)
		}
		return list
	case kind < 5 && depth > 0:
		entries := map[string]any{}
		for range random.IntN(3) {
			entries[randomText(random)] = randomValue(random, depth-1)
		}
		return entries
	}
	return randomText(random)
}

func tree(t *testing.T, value any) *Node {
	t.Helper()
	n, err := Of(value)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// sameValue is stricter than [Equal]: text that spells a number must stay text.
func sameValue(a, b *Node) bool { return string(a.appendJSON(nil)) == string(b.appendJSON(nil)) }

func TestYAMLReadsBackAsTheSameValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		want := tree(t, map[string]any{"v": randomValue(random, 3), "w": 1})
		if got := parsed(t, want.YAML()); !sameValue(got, want) {
			t.Fatalf("%s is written as\n%s\nwhich is %s", want.JSON(), want.YAML(), got.JSON())
		}
	}
}
