package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// handOver gives the browser its ends of the DevTools pipes, as inherited handles.
func handOver(cmd *exec.Cmd, commands, answers *os.File) error {
	in, out := syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{in, out}}
	const inherit = syscall.HANDLE_FLAG_INHERIT
	return errors.Join(syscall.SetHandleInformation(in, inherit, inherit), syscall.SetHandleInformation(out, inherit, inherit))
}
