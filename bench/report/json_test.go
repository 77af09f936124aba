package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestJSONKeepsEachCharacterAndLetsNoneAct(t *testing.T) {
	// A text of its own for each, so that one escape cannot cover for another.
	for r := range rune(0x3000) {
		texts := []string{"한" + string(r)}
		var out strings.Builder
		var back []string
		if err := JSON(&out, texts); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal([]byte(out.String()), &back); err != nil || !slices.Equal(back, texts) || strings.ContainsFunc(out.String(), acts) {
			t.Fatalf("%U became %q: %v", r, out.String(), err)
		}
	}
}
