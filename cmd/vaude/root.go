package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

func newRootCmd() *cobra.Command {
	root := &cobra.Command{
		Use:   "vaude",
		Short: "Test the Lua scripts and regex rules of character cards, safely",
		Example: `  vaude bench lua script.lua --event start
  vaude bench regex rules.json --text '[HP:42]'
  vaude ui`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newBenchCmd(), newUICmd(), newProbeCmd(), newTestCmd(), newCheckCmd(), newInitCmd(), newVersionCmd())
	addExamples(root)
	return root
}

func newBenchCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Run a script, rules or whole turns as the app would",
		Example: `  vaude bench lua script.lua --event start
  vaude bench regex rules.json --text '[HP:42]'`,
		// Without these, cobra answers a misspelt bench with its help and status 0.
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, bench := range cmd.Commands() {
				names = append(names, bench.Name())
			}
			if len(args) == 0 {
				return fmt.Errorf("name a bench: %s", strings.Join(names, ", "))
			}
			return fmt.Errorf("there is no bench %q; the benches are %s", args[0], strings.Join(names, ", "))
		},
	}
	cmd.AddCommand(newLuaCmd(), newRegexCmd(), newSceneCmd())
	return cmd
}
