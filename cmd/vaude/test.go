package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"regexp"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/bench/save"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// testCommand is "vaude test" and its flags.
type testCommand struct {
	input
	suite.Options
	junitPath, lcovPath    string
	watch, verbose, asJSON bool
}

func newTestCmd() *cobra.Command {
	c := testCommand{Options: suite.Options{Workers: bench.Local}}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run test suites against a card",
		Long: `Run the suites in these files, and every *.test.yaml in these folders.
With no PATH, look in the current folder. A suite looks like this:

  use: [card.png]
  tests:
    - name: the heal button heals
      state: {vars: {hp: 10}}
      steps:
        - button: heal
          expect: {state: {vars: {hp: 15}}}`,
		Example: `  vaude test
  vaude test card.test.yaml --run heal --watch
  vaude test --junit results.xml --lcov lcov.info`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				paths = []string{"."}
			}
			return c.run(cmd, paths)
		},
	}
	flags := cmd.Flags()
	flags.Func("run", "run only the tests whose names match this `pattern`", func(pattern string) (err error) {
		c.Only, err = regexp.Compile(pattern)
		return err
	})
	flags.BoolVar(&c.Update, "update", false, "rewrite the snapshots that differ, and nothing else")
	flags.BoolVar(&c.Cover, "cover", false, "list the Lua lines that never ran and the rules that never matched")
	flags.StringVar(&c.lcovPath, "lcov", "", "write coverage to this `file` in LCOV format (implies --cover)")
	flags.StringVar(&c.junitPath, "junit", "", "write the results to this `file` as JUnit XML")
	flags.BoolVar(&c.watch, "watch", false, "run again whenever a suite or a file that it uses changes")
	flags.BoolVarP(&c.verbose, "verbose", "v", false, "list the tests that pass too")
	flags.IntVar(&c.Jobs, "jobs", 0, "run this `number` of tests at a time (default: one a processor, up to 8)")
	c.addFileFlags(cmd)
	addLimitFlags(cmd, &c.Limits, protocol.LuaTime)
	addJSONFlag(cmd, &c.asJSON)
	return cmd
}

func (c *testCommand) run(cmd *cobra.Command, paths []string) error {
	if c.Jobs < 0 {
		return errors.New("--jobs takes a number of at least 1")
	}
	c.Cover, c.Stdin = c.Cover || c.lcovPath != "", nil // a suite is a file, next to what it uses
	if !c.watch {
		return c.once(cmd.Context(), cmd, &suite.Loader{Reader: c.Reader}, paths)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for ctx.Err() == nil {
		loader := &suite.Loader{Reader: c.Reader}
		err := c.once(ctx, cmd, loader, paths)
		if _, printed := errors.AsType[exitStatus](err); err != nil && !printed && ctx.Err() == nil {
			cmd.PrintErrln("vaude:", report.Safe(err.Error()))
		}
		cmd.PrintErrln("\nWatching for changes. Press Ctrl+C to stop.")
		loader.AwaitChange(ctx, paths...)
	}
	return nil
}

func (c *testCommand) once(ctx context.Context, cmd *cobra.Command, loader *suite.Loader, paths []string) error {
	found, err := suite.Find(paths...)
	if err != nil {
		return err
	}
	suites, err := loader.Suites(found...)
	if err != nil {
		return err
	}
	for _, path := range []string{c.junitPath, c.lcovPath} {
		if loader.HasRead(path) {
			return errors.New(path + " is a file that the tests read; name another for the report")
		}
	}
	result, err := suite.Run(ctx, suites, c.Options)
	if result == nil {
		return err
	}
	if c.junitPath != "" {
		err = errors.Join(err, save.File(c.junitPath, report.JUnit(result)))
	}
	if c.lcovPath != "" {
		err = errors.Join(err, save.File(c.lcovPath, report.LCOV(result.Coverage)))
	}
	return cmp.Or(err, printResult(cmd, c.asJSON, result, result.OK, func(p *report.Printer) { report.Suites(p, result, c.verbose) }))
}
