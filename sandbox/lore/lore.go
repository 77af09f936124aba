// Package lore decides which lorebook entries RisuAI activates, under its default
// settings. It compares plain text only, so either side of the boundary may use it.
package lore

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// The app's default settings.
const (
	scanDepth   = 5
	tokenBudget = 800
)

// Tokens estimates a text's tokens as one for every four bytes.
func Tokens(text string) int { return (len(text) + 3) / 4 }

// Active returns the active entries by ascending order, and what the answer is unsure of.
func Active(state *protocol.State, poll func()) (active []protocol.LoreEntry, warnings []protocol.Warning) {
	var texts []string
	for _, m := range state.Chat[max(len(state.Chat)-scanDepth, 0):] {
		texts = append(texts, fold(m.Data))
	}
	mentions := func(keys string) bool {
		for key := range strings.SplitSeq(keys, ",") {
			poll()
			if key = fold(js.Trim(key)); key != "" && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, key) }) {
				return true
			}
		}
		return false
	}
	waiting := slices.Concat(state.Lore, state.LocalLore)
	for before := -1; before != len(active); {
		before = len(active)
		waiting = slices.DeleteFunc(waiting, func(e protocol.LoreEntry) bool {
			if !e.AlwaysActive && (e.UseRegex || !mentions(e.Key) || e.Selective && e.SecondKey != "" && !mentions(e.SecondKey)) {
				return false
			}
			active, texts = append(active, e), append(texts, fold(e.Content))
			return true
		})
	}
	if slices.ContainsFunc(waiting, func(e protocol.LoreEntry) bool { return e.UseRegex }) {
		warnings = append(warnings, protocol.Warning{ID: "lore-regex", Message: "the bench never activates a lorebook entry by a regex key"})
	}
	// The highest orders have the first claim on the budget.
	slices.SortStableFunc(active, func(a, b protocol.LoreEntry) int { return cmp.Compare(b.InsertOrder, a.InsertOrder) })
	used, all := 0, len(active)
	active = slices.DeleteFunc(active, func(e protocol.LoreEntry) bool {
		if used+Tokens(e.Content) > tokenBudget {
			return true
		}
		used += Tokens(e.Content)
		return false
	})
	if len(active) < all {
		warnings = append(warnings, protocol.Warning{ID: "lore-budget", Message: "lorebook entries were left out at the app's default budget of 800 tokens, which the bench only estimates"})
	}
	if slices.ContainsFunc(slices.Concat(active, waiting), func(e protocol.LoreEntry) bool { return strings.HasPrefix(js.Trim(e.Content), "@@") }) {
		warnings = append(warnings, protocol.Warning{ID: "lore-decorator", Message: "the bench does not apply a lorebook entry's @@ decorators, and leaves them in its text"})
	}
	slices.Reverse(active)
	return active, warnings
}

func fold(text string) string { return strings.ReplaceAll(js.ToLower(text), " ", "") }
