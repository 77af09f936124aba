//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// family is a process group, named by its leader.
type family struct{ leader *os.Process }

func start(cmd *exec.Cmd) (family, error) {
	cmd.SysProcAttr = attributes()
	err := cmd.Start()
	return family{cmd.Process}, err
}

// Signalling fails only when nothing is left to signal.

func (f family) interrupt() { _ = f.leader.Signal(syscall.SIGTERM) }

func (f family) kill() { _ = syscall.Kill(-f.leader.Pid, syscall.SIGKILL) }
