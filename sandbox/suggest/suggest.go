// Package suggest finds the name that a misspelt one was meant to be. Both
// sides of the boundary use it.
package suggest

import (
	"fmt"
	"strings"
)

// Closest returns the known name that is nearest to word, or "" if none is near
// enough to be a slip. Letter case is free; a letter added, dropped, changed or
// swapped with its neighbour costs one, and one slip is allowed for every four
// letters. The earliest name wins a tie.
func Closest(word string, known []string) string {
	typed := []rune(strings.ToLower(word))
	best, allowed := "", min(3, (len(typed)+1)/4)
	for _, name := range known {
		candidate := []rune(strings.ToLower(name))
		if max(len(typed)-len(candidate), len(candidate)-len(typed)) > allowed {
			continue
		}
		if d := distance(typed, candidate); d <= allowed {
			best, allowed = name, d-1
		}
	}
	return best
}

// Hint returns `; did you mean "name"?` for the end of a message, or "".
func Hint(word string, known []string) string {
	if name := Closest(word, known); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return ""
}

// distance is the optimal string alignment distance.
func distance(a, b []rune) int {
	before, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		before, above, row = above, row, before
		row[0] = i + 1
		for j := range b {
			change := 1
			if a[i] == b[j] {
				change = 0
			}
			row[j+1] = min(above[j+1]+1, row[j]+1, above[j]+change)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], before[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
