//go:build unix && !linux

package spawn

import "syscall"

// sealInherited keeps the descriptors that a shell can hand on out of the worker.
func sealInherited() {
	for fd := 3; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
}
