package report

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// Progress is a bar on a terminal. It shows only for work that takes a while.
type Progress struct {
	w     io.Writer // nil for anything but a terminal
	next  time.Time
	shown bool
}

const redrawEvery = 100 * time.Millisecond

// NewProgress returns a bar that draws on w, if that is a terminal.
func NewProgress(w io.Writer) *Progress {
	if !IsTerminal(w) {
		w = nil
	}
	return &Progress{w: w, next: time.Now().Add(redrawEvery)}
}

// Show draws the bar.
func (p *Progress) Show(done, total int) {
	const width = 30
	if p.w == nil || total == 0 || time.Now().Before(p.next) {
		return
	}
	p.next, p.shown = time.Now().Add(redrawEvery), true
	fmt.Fprintf(p.w, "\r[%-*s] %d of %d", width, strings.Repeat("#", width*min(done, total)/total), done, total)
}

// Clear removes the bar.
func (p *Progress) Clear() {
	if p.shown {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
