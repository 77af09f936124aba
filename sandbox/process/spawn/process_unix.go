//go:build unix

package spawn

import (
	"errors"
	"os"
	"strconv"
	"syscall"
)

// process is not an [os.Process], whose first use forks a process just to see
// whether the kernel has pidfds.
type process struct{ Pid int }

// start keeps the terminal's Ctrl-C from the worker, so that the parent cannot
// mistake it for a crash, and keeps the user's folder and descriptors from it.
func start(args []string, stdin, stdout, stderr *os.File) (process, error) {
	sealInherited()
	pid, err := syscall.ForkExec(args[0], args, &syscall.ProcAttr{
		Dir: "/", Files: []uintptr{stdin.Fd(), stdout.Fd(), stderr.Fd()}, Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	if err != nil {
		err = &os.PathError{Op: "fork/exec", Path: args[0], Err: err}
	}
	return process{pid}, err
}

func (p process) kill() { _ = syscall.Kill(p.Pid, syscall.SIGKILL) }

func (p process) wait() string {
	var status syscall.WaitStatus
	for err := error(syscall.EINTR); errors.Is(err, syscall.EINTR); {
		_, err = syscall.Wait4(p.Pid, &status, 0, nil)
	}
	if status.Signaled() {
		return "signal: " + status.Signal().String()
	}
	return "exit status " + strconv.Itoa(status.ExitStatus())
}
