//go:build unix

package spawn

import (
	"os"
	"syscall"
)

// detached keeps the terminal's Ctrl-C from the worker, so that the parent cannot
// mistake it for a crash, and keeps the user's folder and descriptors from it.
func detached() *os.ProcAttr {
	sealInherited()
	return &os.ProcAttr{Dir: "/", Sys: &syscall.SysProcAttr{Setpgid: true}}
}
