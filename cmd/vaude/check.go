package main

import (
	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/bench/report"
)

func newCheckCmd() *cobra.Command {
	var (
		in     input
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find mistakes in scripts, rules and cards, without running a script",
		Long: `Find mistakes in scripts, rules and cards, without running a script.

Errors exit with 1, and warnings with 0. To silence a finding, write
"vaude:ignore" and its id in a comment on its line, or in the rule's name.`,
		Example: `  vaude check card.png
  vaude check script.lua rules.json --json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			workers := bench.Local()
			defer workers.Close()
			files, err := in.open(paths...)
			if err != nil {
				return err
			}
			for _, file := range files {
				if file.Kind == card.KindChat || file.Kind == card.KindState {
					return file.NeedScripts()
				}
			}
			result, err := bench.Check(cmd.Context(), workers, files...)
			if err != nil {
				return err
			}
			return printResult(cmd, asJSON, result, result.OK, func(p *report.Printer) { report.Check(p, result) })
		},
	}
	in.addFileFlags(cmd)
	addJSONFlag(cmd, &asJSON)
	return cmd
}
