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
	"os"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/process/spawn"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// worker is a running child.
type worker struct {
	*pipe
	child  *spawn.Child
	stderr []byte // the start of it
	// end kills and reaps the child, once, and says how it ended.
	end func() *os.ProcessState
}

// Dial starts a worker process. It is a [session.Dial].
func Dial() (session.Conn, error) {
	child, err := spawn.Start()
	if err != nil {
		return nil, err
	}
	w := &worker{pipe: newPipe(child.Stdout, child.Stdin), child: child}
	var listening sync.WaitGroup
	listening.Go(func() {
		const keep = 1024
		w.stderr, _ = io.ReadAll(io.LimitReader(child.Stderr, keep))
		_, _ = io.Copy(io.Discard, child.Stderr)
	})
	w.end = sync.OnceValue(func() *os.ProcessState {
		defer child.ClosePipes()
		defer listening.Wait()
		return child.End()
	})
	return w, nil
}

// Receive returns the next message or, once the pipe has ended, the cause.
func (w *worker) Receive() ([]byte, error) {
	message, err := w.pipe.Receive()
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return message, err
	}
	status := w.end()
	last := string(w.stderr)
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

// Close kills the worker and waits until it is gone.
func (w *worker) Close() error {
	w.end()
	return nil
}
