package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/ui"
)

type uiOptions struct {
	ui.Options
	NoOpen bool
	Out    io.Writer
}

func newUICmd() *cobra.Command {
	var opts uiOptions
	var in input
	cmd := &cobra.Command{
		Use:   "ui [DIR]",
		Short: "Open the workshop in a browser",
		Long: `Open the workshop in a browser: edit and run scripts, rules and whole scenes.

DIR is the studio folder, the only place where the page reads and saves files.
It is the current folder by default. The first line of output is the page's address.`,
		Example: `  vaude ui
  vaude ui my-cards --port 0 --no-open`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				opts.Dir = args[0]
			}
			opts.Reader, opts.Out, opts.Log = in.Reader, cmd.OutOrStdout(), cmd.ErrOrStderr()
			return runUI(cmd.Context(), opts)
		},
	}
	in.addFileFlags(cmd)
	flags := cmd.Flags()
	flags.IntVar(&opts.Port, "port", ui.DefaultPort, "the page's `port` on 127.0.0.1, or 0 for any")
	flags.IntVar(&opts.SandboxPort, "sandbox-port", 0, "the sandbox's `port`, to forward it over SSH (default any)")
	flags.BoolVar(&opts.NoOpen, "no-open", false, "print the address without opening a browser")
	flags.BoolVar(&opts.AllowDegraded, "allow-degraded", false, "if the sandbox listener cannot start, go on without isolation")
	return cmd
}

func runUI(ctx context.Context, opts uiOptions) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	server, err := ui.Start(opts.Options)
	if errors.Is(err, ui.ErrNoSandbox) {
		return unmeasured{err}
	} else if err != nil {
		return err
	}
	fmt.Fprintln(opts.Out, server.URL())
	fmt.Fprintln(opts.Log, "The workshop is at that address. Press Ctrl+C to stop.")
	if !opts.NoOpen {
		go func() {
			if err := server.OpenBrowser(); err != nil {
				fmt.Fprintf(opts.Log, "vaude: %s\nOpen the address yourself.\n", report.Safe(err.Error()))
			}
		}()
	}
	return server.Wait(ctx)
}
