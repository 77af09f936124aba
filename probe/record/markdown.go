package record

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Markdown returns the record as a block between two comments that name its build.
func (r *Record) Markdown() string {
	var b strings.Builder
	begin, end := r.markers()
	fmt.Fprintf(&b, "%s\n### Sandbox probe\n\n**Claim: %s.** %s\n\n", begin, r.Claim, r.Reason)
	facts := slices.Concat(r.Heading(), r.Facts)
	if r.Error != nil {
		facts = append(facts, Fact{"Cut short", r.Error.Message})
	}
	for _, fact := range facts {
		fmt.Fprintf(&b, "- %s: %s\n", fact.Name, code(fact.Value))
	}
	b.WriteString("\n| Check | Status | Evidence | Control |\n|---|---|---|---|\n")
	cell := func(text string) string { return strings.ReplaceAll(code(text), "|", `\|`) }
	for _, check := range r.Checks {
		fmt.Fprintf(&b, "| %s | %s | %s | %s |\n", check.ID, check.Status, cell(check.Evidence), cell(check.Control))
	}
	fmt.Fprintf(&b, "\n%s\n", end)
	return b.String()
}

// markers returns the lines around a build's block. A host with no file is known
// by a digest of its version, which is the host's own text.
func (r *Record) markers() (begin, end string) {
	build := cmp.Or(r.Build.SHA256, fmt.Sprintf("version-%.8x", sha256.Sum256([]byte(r.Build.Version))))
	return "<!-- vaude probe " + build + " -->", "<!-- end of vaude probe " + build + " -->"
}

// code writes a text that the host may have chosen as a code span on one line.
// Nothing in a span is markup, not even a bare URL or a mention.
func code(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	})
	if len(words) == 0 {
		return ""
	}
	// Some renderers let a backslash cancel the one that protects a bar in a table.
	return "`" + strings.NewReplacer("`", "'", `\|`, `\ |`).Replace(strings.Join(words, " ")) + "`"
}
