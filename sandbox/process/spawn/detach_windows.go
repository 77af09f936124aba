package spawn

import (
	"os"
	"syscall"
)

// detached gives the worker no console, so no window opens and Ctrl-C reaches
// only the parent, which cannot then mistake it for a crash.
func detached() *os.ProcAttr {
	const detachedProcess = 0x8
	return &os.ProcAttr{Sys: &syscall.SysProcAttr{CreationFlags: detachedProcess}}
}
