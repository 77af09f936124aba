package main

import "github.com/spf13/cobra"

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
	root.AddCommand(newBenchCmd())
	root.AddCommand(newUICmd())
	root.AddCommand(newVersionCmd())
	return root
}

func newBenchCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Run a script, rules or whole turns as the app would",
		Example: `  vaude bench lua script.lua --event start
  vaude bench regex rules.json --text '[HP:42]'`,
	}
	return cmd
}
