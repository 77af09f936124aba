package main

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/build"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func newVersionCmd() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Show the build, and the confinement that a worker really gets here",
		Example: "  vaude version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return runVersion(cmd.Context(), cmd.OutOrStdout(), asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

type versionResult struct {
	OK          bool             `json:"ok"`
	Version     string           `json:"version"`
	Go          string           `json:"go"`
	System      string           `json:"system"`
	Confinement []protocol.Layer `json:"confinement"`
}

func runVersion(ctx context.Context, out io.Writer, asJSON bool) error {
	result := versionResult{OK: true, Version: build.Version(), Go: runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH}
	if !asJSON {
		fmt.Fprintf(out, "vaude %s (%s, %s)\n", result.Version, result.Go, result.System)
	}
	workers := bench.Local()
	defer workers.Close()
	hello, err := workers.Lua.Hello(ctx)
	if err != nil {
		return err
	}
	result.Confinement = hello.Confinement
	if asJSON {
		return report.JSON(out, result)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Confinement, as a worker has just measured it:")
	for _, layer := range result.Confinement {
		status := "in force"
		if !layer.Active {
			status = "NOT in force"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", report.Safe(layer.Name), status, report.Safe(layer.Detail))
	}
	return table.Flush()
}
