package main

import (
	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench/report"
)

// printResult writes a result as JSON or as text, and returns its verdict.
func printResult(cmd *cobra.Command, asJSON bool, result any, ok bool, text func(*report.Printer)) (err error) {
	if asJSON {
		err = report.JSON(cmd.OutOrStdout(), result)
	} else {
		p := report.NewPrinter(cmd.OutOrStdout())
		text(p)
		err = p.Flush()
	}
	if err != nil {
		return err
	}
	return verdict(ok)
}
