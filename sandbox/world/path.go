package world

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// Find returns the Instance at a path such as "Workspace.Door".
func (w *World) Find(path string) (*Instance, error) {
	at, steps := w.Game, strings.Split(path, ".")
	if steps[0] == "game" && at.child("game") == nil {
		steps = steps[1:]
	}
	for len(steps) > 0 {
		taken := 1
		for taken < len(steps) && at.child(strings.Join(steps[:taken], ".")) == nil { // a name may hold dots
			taken++
		}
		child := at.child(strings.Join(steps[:taken], "."))
		if child == nil {
			var names []string
			for _, child := range at.children {
				names = append(names, child.name)
			}
			return nil, fmt.Errorf("the path %.200q leads nowhere: %s has no child %.80q%s", path, at.FullName(), steps[0], suggest.Hint(steps[0], names))
		}
		at, steps = child, steps[taken:]
	}
	return at, nil
}
