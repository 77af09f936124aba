//go:build !wasm

package worker

import (
	"github.com/vaude-bench/vaude/sandbox/process"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// In a process that [process.Dial] started, importing this package is all it takes
// to become the worker. The libraries that come later are then never initialised.
func init() {
	if process.IsChild() {
		process.Serve(func(send func([]byte), confinement []protocol.Layer) process.Handler {
			return New(send, confinement)
		})
	}
}
