package process

import (
	"os"
	"syscall"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func executable() (string, error)      { return os.Executable() }
func attributes() *syscall.SysProcAttr { return nil }
func confine() []protocol.Layer        { return nil }
