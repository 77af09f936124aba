// Package eager starts a bench's worker before the rest of the program has been
// initialised, which takes a quarter off a short run.
package eager

import (
	"os"

	"github.com/vaude-bench/vaude/sandbox/process/spawn"
)

func init() {
	if len(os.Args) > 3 && os.Args[1] == "bench" {
		spawn.Ahead()
	}
}
