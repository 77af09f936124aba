//go:build !wasm

package worker

import (
	"github.com/vaude-bench/vaude/sandbox/process"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// ServeIfChild makes this process a worker if [process.Dial] started it, and
// then never returns. Call it first in main, and in a TestMain that needs a worker.
func ServeIfChild() {
	if process.IsChild() {
		process.Serve(func(send func([]byte), confinement []protocol.Layer) process.Handler {
			return New(send, confinement)
		})
	}
}
