package main

import (
	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/bench/starter"
)

func newInitCmd() *cobra.Command {
	var in input
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "init [CARD]",
		Short: "Write a starter suite and editor definitions",
		Long: `Write a starter suite into the current folder, and definitions with which editors
complete the app's Lua functions and a suite's keys. No file is overwritten.

The suite records what CARD does on its greeting, in one turn and at each of its
buttons, so this runs the card, in the sandbox. CARD may also be a module, script
or rules file. Without one, a small script and rules file are written too.`,
		Example: `  vaude init
  vaude init card.png`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			workers := bench.Local()
			defer workers.Close()
			in.Stdin = nil // the suite must be able to name the card
			result, err := starter.Write(cmd.Context(), workers, in.Reader, paths...)
			if err != nil {
				return err
			}
			return printResult(cmd, asJSON, result, true, func(p *report.Printer) { report.Starter(p, result) })
		},
	}
	in.addFileFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	return cmd
}
