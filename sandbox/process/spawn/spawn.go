// Package spawn starts this binary again as a worker.
//
// It imports only os and what os needs, so Go initialises it before the large
// libraries, and [Ahead] can let the two processes start up side by side.
package spawn

import (
	"errors"
	"os"
	"sync/atomic"
)

// Argument is the only argument of a worker process.
const Argument = "__worker"

// Child is a worker process, and the parent's ends of its pipes.
type Child struct {
	*os.Process
	Stdin, Stdout, Stderr *os.File
}

var ahead atomic.Pointer[Child]

// Ahead starts the child that the next [Start] returns. A failure shows then.
func Ahead() {
	child, _ := Start()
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
	self, err := os.Executable()
	stdin, requests, inErr := os.Pipe()
	answers, stdout, outErr := os.Pipe()
	complaints, stderr, errErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	child := &Child{Stdin: requests, Stdout: answers, Stderr: complaints}
	if err = errors.Join(err, inErr, outErr, errErr); err == nil {
		attributes := detached()
		attributes.Env, attributes.Files = []string{}, []*os.File{stdin, stdout, stderr}
		child.Process, err = os.StartProcess(self, []string{self, Argument}, attributes)
	}
	if err != nil {
		child.ClosePipes()
		return nil, err
	}
	return child, nil
}

// End kills the child, waits until it is gone, and says how it ended.
func (c *Child) End() *os.ProcessState {
	_ = c.Kill() // fails only if it has ended already
	state, _ := c.Wait()
	return state
}

// ClosePipes closes the parent's ends.
func (c *Child) ClosePipes() { closeAll(c.Stdin, c.Stdout, c.Stderr) }

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // also safe on a pipe that was never made
	}
}
