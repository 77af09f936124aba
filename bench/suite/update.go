package suite

import (
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/save"
)

// update writes the tasks' new snapshots into their files, and counts them.
func update(tasks []*task) (updated int, err error) {
	values := map[*document.Node]*document.Node{}
	for i, t := range tasks {
		maps.Copy(values, t.snapshots)
		if last := i+1 == len(tasks) || tasks[i+1].suite != t.suite; !last || len(values) == 0 {
			continue
		}
		fault := t.suite.rewrite(values)
		if err = errors.Join(err, fault); fault == nil {
			updated += len(values)
		}
		clear(values)
	}
	return updated, err
}

// rewrite replaces values in the suite's file, unless that has changed since it was read.
func (s *Suite) rewrite(values map[*document.Node]*document.Node) error {
	text, err := document.Replace(s.root, values)
	if err != nil {
		return err
	}
	now, err := card.Reader{}.Text(s.Name, card.MaxJSON)
	if err != nil {
		return fmt.Errorf("updating snapshots: %w", err)
	}
	mark, same := strings.CutSuffix(now, s.root.Source())
	if !same || mark != "" && mark != "\uFEFF" {
		return fmt.Errorf("%s changed while its tests ran, so its snapshots were not updated", s.Name)
	}
	return save.File(s.Name, []byte(mark+text))
}
