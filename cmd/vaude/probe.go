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
	"github.com/vaude-bench/vaude/probe"
	"github.com/vaude-bench/vaude/probe/record"
	"github.com/vaude-bench/vaude/ui/glue"
)

type probeOptions struct {
	probe.Options
	Notes string
	JSON  bool
	Out   io.Writer
}

func newProbeCmd() *cobra.Command {
	var opts probeOptions
	cmd := &cobra.Command{
		Use:   "probe",
		Short: "Measure whether a host isolates its Workers from its page",
		Long: `Measure, in a real browser, whether a host isolates its Workers from its page.

The host is this program, unless --exe, --url or --attach names another. The status is
0 if every check passes, 1 if one fails, and 3 if something could not be measured.`,
		Example: `  vaude probe
  vaude probe --exe dist/Vaude.exe --require-webview2 --notes release-notes.md
  vaude probe --attach 9222 --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := opts.complete(cmd); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return runProbe(ctx, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Exe, "exe", "", "launch this `file` and probe it")
	flags.StringVar(&opts.URL, "url", "", "probe the running host that printed this loopback `address`")
	flags.IntVar(&opts.Attach, "attach", 0, "probe the host shown by the browser or WebView2 with this DevTools `port`")
	flags.StringVar(&opts.Browser, "browser", "", "the `file` of Chrome, Chromium or Edge (default: the first one found)")
	flags.StringVar(&opts.Notes, "notes", "", "put the record in this Markdown `file`, in place of the same build's earlier one")
	flags.BoolVar(&opts.RequireWebView2, "require-webview2", false, "exit 3 unless the checks ran in the file's own WebView2")
	flags.BoolVar(&opts.Quick, "quick", false, "leave the runaway script and rule not measured, which saves most of the time")
	flags.DurationVar(&opts.Patience, "timeout", probe.DefaultPatience, "how long the host may take over one step")
	flags.BoolVar(&opts.JSON, "json", false, "print one JSON object")
	cmd.MarkFlagsMutuallyExclusive("exe", "url", "attach")
	cmd.MarkFlagsMutuallyExclusive("attach", "browser")
	return cmd
}

// complete refuses what would spoil a probe before one is spent, and chooses this program if no host is named.
func (o *probeOptions) complete(cmd *cobra.Command) (err error) {
	o.Out = cmd.OutOrStdout()
	// An unset variable in a release script must not turn into a probe of something else.
	for _, name := range []string{"exe", "url", "notes"} {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if o.Patience <= 0 {
		return errors.New("--timeout must be more than 0")
	}
	if o.Notes != "" {
		if err := record.CheckNotes(o.Notes); err != nil {
			return err
		}
	}
	if o.Exe != "" || o.URL != "" || cmd.Flag("attach").Changed {
		return nil
	}
	// A first compile of glue.wasm is not the host's time to start.
	if _, err := glue.Load(); err != nil {
		return unmeasured{err}
	}
	o.Exe, err = os.Executable()
	return err
}

func runProbe(ctx context.Context, opts probeOptions) error {
	result, err := probe.Run(ctx, opts.Options)
	if err != nil {
		return err
	}
	// A run that measured nothing must not take the place of one that did.
	var unsaved error
	if opts.Notes != "" && result.Count(record.NotMeasured) < len(result.Checks) {
		unsaved = result.AddToNotes(opts.Notes)
	}
	if opts.JSON {
		err = report.JSON(opts.Out, result)
	} else {
		err = report.Probe(opts.Out, result)
	}
	switch err = errors.Join(unsaved, err); {
	case err != nil:
		return err
	case result.OK || result.Claim == record.Failed:
		return verdict(result.OK)
	}
	return exitStatus(exitUnmeasured)
}
