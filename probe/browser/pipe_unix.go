//go:build unix

package browser

import (
	"os"
	"os/exec"
)

// handOver gives the browser its ends of the DevTools pipes, as descriptors 3 and 4.
func handOver(cmd *exec.Cmd, commands, answers *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, answers}
	return nil
}
