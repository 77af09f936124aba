package diff

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Change is one difference between two states.
type Change struct {
	// Op is [Added], [Removed] or [Changed].
	Op Op `json:"op"`
	// Path names the value as a state file does, such as "vars.hp" or "chat[2]".
	Path string `json:"path"`
	// Before and After are the value as text. A message reads "role: text".
	Before string `json:"before"`
	After  string `json:"after"`
	// Lines compares the two.
	Lines []Line `json:"lines"`
}

// State lists the changes to the variables, then to the chat, then to the rest.
// Scripted answers that were used up are not changes.
func State(before, after *protocol.State) []Change {
	return slices.Concat(
		keyed("vars.", before.Vars, after.Vars),
		keyed("globals.", before.Globals, after.Globals),
		listed("chat", before.Chat, after.Chat, messageText),
		keyed("", fields(before), fields(after)),
		listed("lore", before.Lore, after.Lore, loreText),
		listed("localLore", before.LocalLore, after.LocalLore, loreText))
}

func change(op Op, path, before, after string) Change {
	c := Change{Op: op, Path: path, Before: before, After: after}
	if op == Changed {
		c.Lines = Text(before, after)
	} else {
		c.Lines = whole(op, before+after)
	}
	return c
}

func keyed(prefix string, before, after map[string]string) []Change {
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	var changes []Change
	for _, name := range slices.Compact(names) {
		old, had := before[name]
		now, has := after[name]
		switch {
		case !had:
			changes = append(changes, change(Added, prefix+name, "", now))
		case !has:
			changes = append(changes, change(Removed, prefix+name, old, ""))
		case old != now:
			changes = append(changes, change(Changed, prefix+name, old, now))
		}
	}
	return changes
}

// listed gives a removed item its old index, and any other its new one.
func listed[T comparable](name string, before, after []T, text func(T) string) []Change {
	if slices.Equal(before, after) {
		return nil
	}
	texts := func(items []T) (out []string) {
		for _, item := range items {
			out = append(out, text(item))
		}
		return out
	}
	path := func(index int) string { return fmt.Sprintf("%s[%d]", name, index) }
	a, b := texts(before), texts(after)
	var changes []Change
	for _, hunk := range lcs.DiffLines(a, b) {
		i, j := hunk.Start, hunk.ReplStart
		for ; i < hunk.End && j < hunk.ReplEnd; i, j = i+1, j+1 {
			if a[i] != b[j] {
				changes = append(changes, change(Changed, path(j), a[i], b[j]))
			}
		}
		for ; i < hunk.End; i++ {
			changes = append(changes, change(Removed, path(i), a[i], ""))
		}
		for ; j < hunk.ReplEnd; j++ {
			changes = append(changes, change(Added, path(j), "", b[j]))
		}
	}
	return changes
}

func messageText(m protocol.ChatMessage) string { return m.Role + ": " + m.Data }

func loreText(e protocol.LoreEntry) string {
	return fmt.Sprintf("%s (key %q, secondkey %q, alwaysActive %t, insertorder %v, selective %t, useRegex %t)\n%s",
		e.Comment, e.Key, e.SecondKey, e.AlwaysActive, e.InsertOrder, e.Selective, e.UseRegex, e.Content)
}

// fields lists the state's single values by path.
func fields(s *protocol.State) map[string]string {
	return map[string]string{
		"character.name":         s.Character.Name,
		"character.description":  s.Character.Description,
		"character.personality":  s.Character.Personality,
		"character.scenario":     s.Character.Scenario,
		"character.examples":     s.Character.Examples,
		"character.firstMessage": s.Character.FirstMessage,
		"character.background":   s.Character.Background,
		"character.defaultVars":  s.Character.DefaultVars,
		"persona.name":           s.Persona.Name,
		"persona.description":    s.Persona.Description,
		"note":                   s.Note,
		"lowLevel":               strconv.FormatBool(s.LowLevel),
	}
}
