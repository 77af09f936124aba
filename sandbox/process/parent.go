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
	"os/exec"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/session"
)

// childArg is the only argument of a worker process.
const childArg = "__worker"

// worker is a running child.
type worker struct {
	*pipe
	cmd    *exec.Cmd
	stderr head
	// end kills and reaps the child, once, and says how it ended.
	end func() error
}

// Dial starts a worker process. It is a [session.Dial].
func Dial() (session.Conn, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{cmd: exec.Command(self, childArg)}
	w.cmd.Env, w.cmd.Stderr = []string{}, &w.stderr
	detach(w.cmd)
	requests, err := w.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := w.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := w.cmd.Start(); err != nil {
		return nil, err
	}
	w.pipe = newPipe(answers, requests)
	w.end = sync.OnceValue(func() error {
		_ = w.cmd.Process.Kill() // fails only if it has ended already
		return w.cmd.Wait()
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
	_ = w.end() // says only that it was killed
	return nil
}

// head keeps the start of a stream and drops the rest.
type head []byte

func (h *head) Write(p []byte) (int, error) {
	const keep = 1024
	*h = append(*h, p[:min(len(p), keep-len(*h))]...)
	return len(p), nil
}
