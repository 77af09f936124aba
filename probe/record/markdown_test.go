package record

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
)

// saying returns a record in which a host has chosen every text that it can.
func saying(text string) *Record {
	r := &Record{
		Build: Build{Version: text, SHA256: "aa"}, OS: text, Runtime: Runtime{Name: text, Version: text, Wine: text},
		Checks: []Check{{ID: "storage.cookie", Status: Pass, Evidence: text, Control: text}},
		Facts:  []Fact{{"User agent", text}}, Error: &Error{Message: text},
	}
	r.Conclude(false)
	return r
}

// rendered returns the block as GitHub's Markdown shows it, raw HTML allowed.
func rendered(t *testing.T, r *Record) string {
	t.Helper()
	source := []byte(r.Markdown())
	tree := parser.New(parser.WithExtensions(extension.NewGFMParser())).Parse(source)
	var out strings.Builder
	if err := html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&out, source, tree); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkupIsShownAsWritten(t *testing.T) {
	page := rendered(t, saying("<b>a|b</b>\n# [c](d)"))
	if want := "<td><code>&lt;b&gt;a|b&lt;/b&gt; # [c](d)</code></td>"; strings.Count(page, want) != 2 {
		t.Errorf("the evidence and control are not both %s in\n%s", want, page)
	}
}

func TestNoTextChangesTheBlocksShape(t *testing.T) {
	codeText := regexp.MustCompile(`<code>[^<\n]*</code>`)
	shape := func(r *Record) string { return codeText.ReplaceAllString(rendered(t, r), "<code/>") }
	plain := saying("x")
	want := shape(plain)
	begin, end := plain.markers()
	pieces := []string{
		"`", "``", "```", "|", `\`, `\|`, "\n", "\r", "\n\n", " ", "\t", "\x00", "\x1b", "\u202e", "\u2028", "\xff", "# ", "- ", "**", "~~",
		"<script>", "</code>", "<!--", "-->", "&amp;", "[a](b)", "![a](b)", "https://example.com", "a@example.com", begin, end,
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		parts := []string{"x"}
		for range 1 + random.IntN(6) {
			parts = slices.Insert(parts, random.IntN(len(parts)+1), pieces[random.IntN(len(pieces))])
		}
		text := strings.Join(parts, "")
		r := saying(text)
		if got := shape(r); got != want {
			t.Fatalf("%q gives\n%s\nwant\n%s", text, got, want)
		}
		block := r.Markdown()
		if strings.ContainsFunc(block, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Fatalf("%q leaves an unprintable character in %q", text, block)
		}
		if got, err := plain.merge(block + "after"); err != nil || got != plain.Markdown()+"after" {
			t.Fatalf("%q moves the block's ends: %q, %v", text, got, err)
		}
	}
}
