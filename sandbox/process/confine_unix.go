//go:build unix

package process

import (
	"syscall"
	"time"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// limitResources sets the given limits to zero, and those on new descriptors,
// file size and core dumps.
func limitResources(enforces string, more ...int) protocol.Layer {
	return layer("resource limits", enforces, func() error {
		// The first timer makes the runtime open the descriptors of its poller.
		time.AfterFunc(time.Hour, func() {}).Stop()
		for _, resource := range append(more, syscall.RLIMIT_NOFILE, syscall.RLIMIT_FSIZE, syscall.RLIMIT_CORE) {
			if err := syscall.Setrlimit(resource, &syscall.Rlimit{}); err != nil {
				return err
			}
		}
		return refused(syscall.Dup(0))
	}())
}

// refused takes the result of a call that should have failed to open a descriptor.
func refused(fd int, err error) error {
	if err != nil {
		return nil
	}
	_ = syscall.Close(fd)
	return errNotEnforced
}
