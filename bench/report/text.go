// Package report writes results for people and for programs. Whatever a script,
// rule or file supplied stays text: it cannot drive the terminal.
package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Safe spells out, as escapes, the characters that a terminal would act on or
// that reorder a line. It keeps line feeds and tabs.
func Safe(text string) string {
	if !strings.ContainsFunc(text, acts) {
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\r':
			b.WriteString(`\r`)
		case acts(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func acts(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
