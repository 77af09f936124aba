package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// The exit statuses.
const (
	exitPassed      = 0
	exitFailed      = 1 // the thing under test failed
	exitUsage       = 2 // wrong usage or unreadable input
	exitUnmeasured  = 3 // no browser, or no worker
	exitInterrupted = 130
)

// exitStatus ends a command that has printed its result already.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// verdict is what a command returns after printing a result.
func verdict(ok bool) error {
	if ok {
		return nil
	}
	return exitStatus(exitFailed)
}

// unmeasured marks an error that kept a command from measuring anything.
// Errors that wrap [session.ErrWorker] need no mark.
type unmeasured struct{ error }

func (u unmeasured) Unwrap() error { return u.error }

// execute runs a command, reports its error and returns the exit status.
func execute(root *cobra.Command) int {
	cmd, err := root.ExecuteC()
	if err == nil {
		return exitPassed
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	cmd.PrintErrln("vaude:", report.Safe(err.Error()))
	status, kind := classify(err)
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON && status != exitUsage {
		cause := protocol.Failure{Kind: kind, Message: err.Error()}
		_ = report.JSON(cmd.OutOrStdout(), map[string]any{"ok": false, "error": cause}) // the status says it too
	}
	return status
}

// classify returns an error's status and its error.kind. A file that is past a
// ceiling fails as it would in a run; any other unmarked error is wrong usage or
// unreadable input.
func classify(err error) (int, protocol.Kind) {
	if _, marked := errors.AsType[unmeasured](err); marked || errors.Is(err, session.ErrWorker) {
		return exitUnmeasured, "unmeasured"
	}
	if failure, ok := errors.AsType[*protocol.Failure](err); ok {
		return exitFailed, failure.Kind
	}
	return exitUsage, ""
}
