package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// luaCommand is "vaude bench lua" and its flags.
type luaCommand struct {
	input
	bench.LuaOptions
	dataPath, worldPath string
	asJSON              bool
}

func newLuaCmd() *cobra.Command {
	var c luaCommand
	cmd := &cobra.Command{
		Use:   "lua FILE",
		Short: "Run a card script and show what it does",
		Long: `Run a card script as RisuAI does, and show what it does.

FILE is a Lua script, a card or module that holds one, or - for stdin.
A .luau script, or any script with --world, runs in the object sandbox instead.`,
		Example: `  vaude bench lua script.lua
  vaude bench lua card.png --event start --state state.yaml --trace
  vaude bench lua script.lua --event editDisplay --data '[HP:42]'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf(`name one script, card or module, not %d; "vaude bench scene" runs several together`, len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0]) },
	}
	var events []string
	for _, event := range hostapi.Events() {
		events = append(events, event.Name)
	}
	flags := cmd.Flags()
	flags.StringVar(&c.Event, "event", "", "`name` of a global function, or one of "+strings.Join(events, ", "))
	flags.StringVar(&c.Data, "data", "", "the event's `text`; for editRequest, a JSON array of {role, content}")
	flags.StringVar(&c.dataPath, "data-file", "", "read the event's text from this `file`")
	c.Index = flags.Int("index", -1, "the message's place in the chat, for an edit event")
	flags.BoolVar(&c.Trace, "trace", false, "list each host call")
	flags.StringVar(&c.worldPath, "world", "", "run as Luau in the object sandbox that this `file` describes")
	c.addFileFlags(cmd)
	c.addStateFlags(cmd)
	addLimitFlags(cmd, &c.Limits, protocol.LuaTime)
	addJSONFlag(cmd, &c.asJSON)
	cmd.MarkFlagsMutuallyExclusive("data", "data-file")
	_ = cmd.RegisterFlagCompletionFunc("event", cobra.FixedCompletions(events, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func (c *luaCommand) run(cmd *cobra.Command, path string) error {
	workers := bench.Local()
	defer workers.Close()
	file, err := c.Open(path)
	if err != nil {
		return err
	}
	if err := file.NeedScripts(); err != nil {
		return err
	}
	c.Scripts = file.Scripts
	var warnings []protocol.Warning
	if c.State, warnings, err = c.state(file); err != nil {
		return err
	}
	if c.worldPath != "" || bench.IsLuau(file) {
		return c.runWorld(cmd, workers, warnings)
	}
	if c.dataPath != "" {
		if c.Data, err = c.Text(c.dataPath, protocol.MaxState); err != nil {
			return err
		}
	}
	result, err := bench.Lua(cmd.Context(), workers, c.LuaOptions)
	if err != nil {
		return err
	}
	workers.Lua.Dismiss()
	result.Warnings = slices.Concat(warnings, result.Warnings)
	return printResult(cmd, c.asJSON, result, result.OK, func(p *report.Printer) { report.Lua(p, &c.LuaOptions, result) })
}

func (c *luaCommand) runWorld(cmd *cobra.Command, workers bench.Workers, warnings []protocol.Warning) (err error) {
	for _, name := range []string{"event", "data", "data-file", "index", "trace"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for RisuAI scripts, and means nothing in the object sandbox", name)
		}
	}
	opts := bench.WorldOptions{Script: c.Scripts[0], State: c.State, Limits: c.Limits}
	if c.worldPath != "" {
		if opts.World, err = c.OpenWorld(c.worldPath); err != nil {
			return err
		}
	}
	result, err := bench.World(cmd.Context(), workers, opts)
	if err != nil {
		return err
	}
	result.Warnings = slices.Concat(warnings, result.Warnings)
	return printResult(cmd, c.asJSON, result, result.OK, func(p *report.Printer) { report.World(p, opts.Script, result) })
}
