package suite

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"
)

// pollTime is short enough to feel immediate. Polling also works on network
// drives, and when an editor saves by replacing the file.
const pollTime = 200 * time.Millisecond

// touch notes a file as it is just before it is read, or that it is missing.
func (l *Loader) touch(path string) {
	if l.touched == nil {
		l.touched = map[string]fs.FileInfo{}
	}
	l.touched[path], _ = os.Stat(path)
}

// HasRead reports whether path leads to a file that the loader has read.
func (l *Loader) HasRead(path string) bool {
	now, err := os.Stat(path)
	for _, then := range l.touched {
		if err == nil && os.SameFile(then, now) {
			return true
		}
	}
	return false
}

// AwaitChange returns once a file differs from what the loader read, the paths
// hold a new suite, or ctx ends.
func (l *Loader) AwaitChange(ctx context.Context, paths ...string) {
	ticker := time.NewTicker(pollTime)
	defer ticker.Stop()
	for changed := false; ; changed = l.changed(paths) {
		select { // the wait after a change lets a save finish
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if changed {
			return
		}
	}
}

func (l *Loader) changed(paths []string) bool {
	for path, then := range l.touched {
		now, _ := os.Stat(path)
		if (now == nil) != (then == nil) || now != nil && (now.Size() != then.Size() || !now.ModTime().Equal(then.ModTime())) {
			return true
		}
	}
	found, _ := Find(paths...) // the last run has reported why there are none
	return slices.ContainsFunc(found, func(path string) bool {
		_, known := l.touched[path]
		return !known
	})
}
