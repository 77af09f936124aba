package document

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func replaced(t *testing.T, text, pointer string, value *Node) (string, error) {
	t.Helper()
	root := parsed(t, text)
	return Replace(root, map[*Node]*Node{root.At(jsontext.Pointer(pointer)): value})
}

func TestReplaceKeepsLayout(t *testing.T) {
	for _, c := range []struct {
		text, pointer string
		value         any
		want          string
	}{
		{"# top\na:   1   # why\n\nb:   2\n", "/a", "new", "# top\na: new   # why\n\nb:   2\n"},
		{"a: # later\nb: 2\n", "/a", "x\ny\n", "a: | # later\n  x\n  y\nb: 2\n"},
		{"a: |\n  old\n  # text\n\n# note\nb: 2\n", "/a", 1, "a: 1\n\n# note\nb: 2\n"},
		{"a: old\n  # deep note\nb: 2\n", "/a", "x\ny", "a: \"x\\ny\"\n  # deep note\nb: 2\n"},
		{"a:\n- x\n- y\nb: 2\n", "/a", []string{"z"}, "a:\n  - z\nb: 2\n"},
		{"l:\n  - a: 'it''s # not'\n    b: 2\n", "/l/0/a", map[string]int{"k": 1}, "l:\n  - a:\n      k: 1\n    b: 2\n"},
		{"é: {ü: 1, a: [x, \"]\"], b: 2} # end\n", "/é/a", "x\ny", "é: {ü: 1, a: \"x\\ny\", b: 2} # end\n"},
		{"m: {a: , b: 2}\n", "/m/a", true, "m: {a: true, b: 2}\n"},
		{"b: 2\n\"a\": old", "/a", "10", "b: 2\n\"a\": \"10\""},
		{"{\n\t\"a\": [1,\n 2],\n\t\"b\":2\n}\n", "/a", map[string]string{"k": "v"}, "{\n\t\"a\": {\"k\": \"v\"},\n\t\"b\":2\n}\n"},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text, want := strings.ReplaceAll(c.text, "\n", newline), strings.ReplaceAll(c.want, "\n", newline)
			if got, err := replaced(t, text, c.pointer, tree(t, c.value)); err != nil || got != want {
				t.Errorf("%q: %v\n got %q\nwant %q", text, err, got, want)
			}
		}
	}
}

func TestReplaceRefusesToChangeAnAliasToo(t *testing.T) {
	if got, err := replaced(t, "a: &x {k: 1}\nb: *x\n", "/b/k", tree(t, 2)); err == nil || !strings.Contains(err.Error(), "anchor or alias") {
		t.Errorf("got %q, %v", got, err)
	}
}

// Each round replaces what the round before wrote, as --update does over time.
func TestReplaceChangesOnlyTheValue(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, frame := range [][2]string{
		{"# top\nm:\n  before: 1 # one\n  v:", "\n\n  # next\n  after:   2\n"},
		{"m:\r\n    before: 1\r\n    v:", "\r\n      # deep\r\n# end\r\n"},
		{"m:\n  v:", ""},
		{"m: {before: 'é', v:", ", after: 2} # end\n"},
		{`{"m": {"before":1, "v":`, ",\n\t\"after\":2}}"},
	} {
		text := frame[0] + " 0" + frame[1]
		for range 1000 {
			want := tree(t, randomValue(random, 2))
			got, err := replaced(t, text, "/m/v", want)
			if err != nil || !strings.HasPrefix(got, frame[0]) || !strings.HasSuffix(got, frame[1]) || !sameValue(parsed(t, got).Get("m", "v"), want) {
				t.Fatalf("%s in %q gives %q, %v", want.JSON(), text, got, err)
			}
			text = got
		}
	}
}
