// Package spawn starts this binary again as a worker.
//
// It imports only os and what os needs, so Go initialises it before the large
// libraries, and [Ahead] can let the two processes start up side by side.
package spawn

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
)

// Argument is the only argument of a worker process.
const Argument = "__worker"

// Child is a worker process, and the parent's ends of its pipes.
type Child struct {
	process
	Stdin, Stdout, Stderr *os.File

	// mu keeps the child's id from being used once it may be another's.
	mu     sync.Mutex
	spread func() // nil unless the child is held to one core
	ended  string
}

var ahead atomic.Pointer[Child]

// Ahead starts the child that the next [Start] returns. A failure shows then.
// Call it from an init function, whose goroutine keeps to one thread.
func Ahead() {
	child, _ := launchApart()
	ahead.Store(child)
}

// Discard ends a child of [Ahead] that was not needed.
func Discard() {
	if child := ahead.Swap(nil); child != nil {
		child.End()
		child.ClosePipes()
	}
}

// Start returns a child that has an empty environment and only its three pipes.
func Start() (*Child, error) {
	if child := ahead.Swap(nil); child != nil {
		return child, nil
	}
	return launch()
}

func launch() (*Child, error) {
	self, err := os.Executable()
	stdin, requests, inErr := os.Pipe()
	answers, stdout, outErr := os.Pipe()
	complaints, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	child := &Child{Stdin: requests, Stdout: answers, Stderr: complaints}
	if err = errors.Join(err, inErr, outErr, errErr); err == nil {
		child.process, err = start([]string{self, Argument}, stdin, stdout, stderr)
	}
	if err != nil {
		child.ClosePipes()
		return nil, err
	}
	return child, nil
}

// Spread lets a child of [Ahead] use every core. It gains from that only if it
// has more than a moment's work.
func (c *Child) Spread() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.spread != nil && c.ended == "" {
		c.spread()
		c.spread = nil
	}
}

// Kill kills the child, and does not wait.
func (c *Child) Kill() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended == "" {
		c.kill()
	}
}

// End kills the child, waits until it is gone, and says how it ended.
func (c *Child) End() string {
	c.Kill()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended == "" {
		c.ended = c.wait()
	}
	return c.ended
}

// ClosePipes closes the parent's ends.
func (c *Child) ClosePipes() { closeAll(c.Stdin, c.Stdout, c.Stderr) }

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // also safe on a pipe that was never made
	}
}
