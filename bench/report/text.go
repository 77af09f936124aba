// Package report writes results for people and for programs. Whatever a script,
// rule or file supplied stays text: it cannot drive the terminal.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
	if r <= unicode.MaxLatin1 {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	const lastBidi = '\u2069' // spares Korean and Japanese the search
	return r <= lastBidi && unicode.Is(unicode.Bidi_Control, r)
}

// JSON writes a result as one JSON object on one line, with map keys sorted.
func JSON(w io.Writer, result any) error {
	data, err := json.Marshal(result, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	if bytes.ContainsFunc(data, acts) { // JSON allows some of them, and reads Safe's escapes
		data = []byte(Safe(string(data)))
	}
	_, err = w.Write(append(data, '\n'))
	return err
}
