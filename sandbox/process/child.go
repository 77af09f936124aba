package process

import (
	"os"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// IsChild reports whether [Dial] started this process.
func IsChild() bool { return len(os.Args) == 2 && os.Args[1] == childArg }

// Enter confines this process for good. It returns the pipe to the parent and
// the layers of confinement that it tried.
func Enter() (*Pipe, []protocol.Layer) {
	return newPipe(os.Stdin, os.Stdout), confine()
}
