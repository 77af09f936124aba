//go:build !wasm

package worker

import (
	"errors"
	"io"
	"os"

	"github.com/vaude-bench/vaude/sandbox/process"
)

// ServeIfChild makes this process a worker if [process.Dial] started it, and
// then never returns. Call it first in main, and in a TestMain that needs a worker.
func ServeIfChild() {
	if !process.IsChild() {
		return
	}
	pipe, confinement := process.Enter()
	w := New(func(message []byte) {
		if pipe.Send(message) != nil {
			os.Exit(1) // the parent is gone
		}
	}, confinement)
	for {
		message, err := pipe.Receive()
		if err != nil {
			// After a bad frame there is no telling where the next one starts.
			if !errors.Is(err, io.EOF) {
				w.Refuse(0, err)
			}
			os.Exit(0)
		}
		w.Handle(message)
	}
}
