//go:build unix && !linux

package process

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func confine() []protocol.Layer {
	return []protocol.Layer{limitResources("opens no file or socket, starts no process", unix.RLIMIT_NPROC)}
}

// sealInherited keeps the descriptors that a shell can hand on out of the worker.
func sealInherited() {
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
}
