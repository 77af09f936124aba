//go:build unix && !linux

package process

import (
	"golang.org/x/sys/unix"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func confine() []protocol.Layer {
	return []protocol.Layer{limitResources("opens no file or socket, starts no process", unix.RLIMIT_NPROC)}
}
