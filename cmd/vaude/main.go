// Command vaude tests the Lua scripts and regex rules of roleplay character
// cards in a sandbox, and measures that sandbox.
package main

import (
	"os"
	"runtime/debug"

	_ "github.com/vaude-bench/vaude/cmd/vaude/eager"
	"github.com/vaude-bench/vaude/sandbox/process/spawn"
	_ "github.com/vaude-bench/vaude/sandbox/worker" // lets this binary be one
)

// main traps no signal. Most commands have nothing to clean up: a worker ends
// with its parent, and a save leaves the old file or the new one.
func main() {
	debug.SetGCPercent(400) // most runs end before a collection is due
	debug.SetMemoryLimit(512 << 20)
	status := execute(newRootCmd())
	spawn.Discard()
	os.Exit(status)
}
