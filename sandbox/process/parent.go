// Package process is the terminal's transport: the binary runs itself again as
// a worker, with an empty environment and only its pipes.
//
// [Dial] is the parent's half. [Serve] is the child's, and gives up every right
// that the system lets it before it reads a request.
package process

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/vaude-bench/vaude/sandbox/process/spawn"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// worker is a running child.
type worker struct {
	*pipe
	child *spawn.Child
	// settle does what pays only for a worker that lasts.
	settle *time.Timer
	// complaints reads the child's stderr to its end, and returns the start.
	complaints func() string
}

// A job is brief if its request is under briefSize and it ends within briefTime.
const briefSize, briefTime = 64 << 10, 4 * time.Millisecond

// Dial starts a worker process. It is a [session.Dial].
func Dial() (session.Conn, error) {
	child, err := spawn.Start()
	if err != nil {
		return nil, err
	}
	complaints := sync.OnceValue(func() string {
		const keep = 1024
		start, _ := io.ReadAll(io.LimitReader(child.Stderr, keep))
		_, _ = io.Copy(io.Discard, child.Stderr)
		return string(start)
	})
	settle := time.AfterFunc(briefTime, func() {
		child.Spread()
		complaints()
	})
	return &worker{newPipe(child.Stdout, child.Stdin), child, settle, complaints}, nil
}

// Send writes one message.
func (w *worker) Send(message []byte) error {
	if len(message) >= briefSize {
		w.child.Spread()
	}
	return w.pipe.Send(message)
}

// Receive returns the next message or, once the pipe has ended, the cause.
func (w *worker) Receive() ([]byte, error) {
	message, err := w.pipe.Receive()
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return message, err
	}
	status, last := w.child.End(), w.complaints()
	for _, sign := range outOfMemorySigns {
		if strings.Contains(last, sign) {
			return nil, session.ErrOutOfMemory
		}
	}
	if line, _, _ := strings.Cut(strings.TrimSpace(last), "\n"); line != "" {
		return nil, fmt.Errorf("it died (%v): %s", status, line)
	}
	return nil, fmt.Errorf("it died (%v)", status)
}

// outOfMemorySigns are what the Go runtime prints as it dies for want of memory.
var outOfMemorySigns = []string{outOfMemory, "cannot allocate memory", "goroutine stack exceeds", "pthread_create failed"}

// Dismiss kills the worker, and leaves the waiting to Close.
func (w *worker) Dismiss() { w.child.Kill() }

// Close kills the worker and waits until it is gone.
func (w *worker) Close() error {
	w.settle.Stop()
	w.child.End()
	w.child.ClosePipes()
	return nil
}
