// Command vaude tests the Lua scripts and regex rules of roleplay character
// cards in a sandbox, and measures that sandbox.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/vaude-bench/vaude/sandbox/worker"
)

func main() {
	worker.ServeIfChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := execute(ctx, newRootCmd())
	stop()
	os.Exit(status)
}
