package spawn

import "syscall"

// sealInherited keeps the descriptors that a shell can hand on out of the worker.
// The call is missing before Linux 5.11.
func sealInherited() {
	const closeRange, onExec, last = 436, 1 << 2, 1<<32 - 1
	_, _, _ = syscall.RawSyscall(closeRange, 3, last, onExec)
}
