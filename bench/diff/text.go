// Package diff says how two texts or two states differ, as data that the
// terminal and the page both draw. A diff is for reading, not for applying:
// it leaves out what did not change, and its size is bounded.
package diff

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Op is what happened to a [Line] or a [Change].
type Op string

// The ops. Only a line is Same or a Gap, and only a change is Changed.
const (
	Same    Op = "same"
	Removed Op = "removed"
	Added   Op = "added"
	Changed Op = "changed"
	Gap     Op = "gap"
)

// Line is one line of a text diff, without its line feed.
type Line struct {
	Op    Op     `json:"op"`
	Parts []Part `json:"parts,omitempty"`
	// Hidden is the number of lines that a [Gap] stands for.
	Hidden int `json:"hidden,omitzero"`
}

// Part is a stretch of a line. The middle of a long one is replaced by "…".
type Part struct {
	Text string `json:"text"`
	// Changed marks the words that the other text lacks.
	Changed bool `json:"changed,omitzero"`
}

const (
	contextLines = 1
	maxLines     = 200
	maxParts     = 100
	// A part keeps this many bytes at each end.
	sameEnds, changedEnds = 60, 1000
)

// Text compares two texts by lines, and changed lines by words. It returns nil
// if they are equal.
func Text(before, after string) []Line {
	if before == after {
		return nil
	}
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	var lines []Line
	done := 0
	for _, hunk := range lcs.DiffLines(a, b) {
		lines = append(lines, unchanged(a[done:hunk.Start], len(lines) > 0, true)...)
		lines = append(lines, replaced(a[hunk.Start:hunk.End], b[hunk.ReplStart:hunk.ReplEnd])...)
		done = hunk.End
	}
	return shorten(append(lines, unchanged(a[done:], true, false)...), maxLines)
}

// unchanged keeps the lines that stand next to a change above or below.
func unchanged(texts []string, above, below bool) []Line {
	var lines []Line
	for i, text := range texts {
		switch last := len(lines) - 1; {
		case above && i < contextLines || below && i >= len(texts)-contextLines:
			lines = append(lines, Line{Op: Same, Parts: []Part{part(text, false)}})
		case last >= 0 && lines[last].Op == Gap:
			lines[last].Hidden++
		default:
			lines = append(lines, Line{Op: Gap, Hidden: 1})
		}
	}
	return lines
}

// replaced shows one run of lines giving way to another.
func replaced(removed, added []string) []Line {
	a, b := words(removed), words(added)
	var inA, inB [][2]int
	for _, edit := range lcs.DiffLines(a, b) {
		inA, inB = append(inA, [2]int{edit.Start, edit.End}), append(inB, [2]int{edit.ReplStart, edit.ReplEnd})
	}
	return slices.Concat(shorten(marked(Removed, a, inA), maxLines/4), shorten(marked(Added, b, inB), maxLines/4))
}

// words splits lines into words and single other characters, and ends each
// line with "\n".
func words(lines []string) []string {
	var tokens []string
	for _, line := range lines {
		for line != "" {
			size := len(line) - len(strings.TrimLeftFunc(line, inWord))
			if size == 0 {
				_, size = utf8.DecodeRuneInString(line)
			}
			tokens, line = append(tokens, line[:size]), line[size:]
		}
		tokens = append(tokens, "\n")
	}
	return tokens
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// marked joins tokens into lines again, and marks those in the given ranges.
func marked(op Op, tokens []string, changes [][2]int) []Line {
	changed := make([]bool, len(tokens))
	for _, span := range changes {
		for i := span[0]; i < span[1]; i++ {
			changed[i] = true
		}
	}
	var lines []Line
	line, start := Line{Op: op}, 0
	for i, token := range tokens {
		if i > start && (token == "\n" || changed[i] != changed[start] && len(line.Parts) < maxParts) {
			line.Parts, start = append(line.Parts, part(strings.Join(tokens[start:i], ""), changed[start])), i
		}
		if token == "\n" {
			lines, line, start = append(lines, line), Line{Op: op}, i+1
		}
	}
	return lines
}

func part(text string, changed bool) Part {
	ends := sameEnds
	if changed {
		ends = changedEnds
	}
	if len(text) > 3*ends {
		text = strings.ToValidUTF8(text[:ends], "") + " … " + strings.ToValidUTF8(text[len(text)-ends:], "")
	}
	return Part{Text: text, Changed: changed}
}

// shorten ends a list that is past the limit with a gap.
func shorten(lines []Line, limit int) []Line {
	if len(lines) <= limit {
		return lines
	}
	gap := Line{Op: Gap}
	for _, line := range lines[limit:] {
		gap.Hidden += max(1, line.Hidden)
	}
	return append(lines[:limit], gap)
}

// whole shows a text that came or went in one piece.
func whole(op Op, text string) []Line {
	var lines []Line
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, Line{Op: op, Parts: []Part{part(line, true)}})
	}
	return shorten(lines, maxLines)
}
