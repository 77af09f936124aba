package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// regexCommand is "vaude bench regex" and its flags.
type regexCommand struct {
	input
	bench.RegexOptions
	text, textPath, chatPath string
	index, depth             int
	asJSON                   bool
}

func newRegexCmd() *cobra.Command {
	var c regexCommand
	cmd := &cobra.Command{
		Use:   "regex FILE...",
		Short: "Show what each regex rule does to a text",
		Long: `Run regex rules as RisuAI, SillyTavern or Vaude does, and show what each one does.

Each FILE is a rules file, or a card, module or preset that holds rules.
The text comes from --text, --in, --chat or a pipe. With none, the rules are listed.`,
		Example: `  vaude bench regex rules.json --text 'HP: 42'
  vaude bench regex preset.json card.png --chat chat.jsonl
  vaude bench regex rules.json --in reply.txt --stream`,
		Args: cobra.MinimumNArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.text, "text", "", "the `text` to run on")
	flags.StringVar(&c.textPath, "in", "", "read the text from this `file`")
	flags.StringVar(&c.chatPath, "chat", "", "run on each message of this chat export or state `file`")
	addChoiceFlag(cmd, &c.Phase, "phase", "the one `pass` to make, instead of those on the way to the screen",
		protocol.PhaseInput, protocol.PhaseOutput, protocol.PhasePrompt, protocol.PhaseDisplay)
	addChoiceFlag(cmd, &c.Role, "role", "`who` wrote the text", protocol.RoleChar, protocol.RoleUser)
	addChoiceFlag(cmd, &c.Placement, "placement", "run on another `kind` of text than a message", "slash", "worldinfo", "reasoning")
	flags.IntVar(&c.index, "index", -1, "the message's place in the chat, from 0 (RisuAI)")
	flags.IntVar(&c.depth, "depth", 0, "the message's distance from the newest, for rules with depth bounds")
	flags.BoolVar(&c.Edit, "edit", false, "run as after an edit of the message")
	flags.BoolVar(&c.Stream, "stream", false, "also run on growing prefixes of the text, as while a reply streams in")
	c.addFileFlags(cmd)
	c.addStateFlags(cmd)
	addLimitFlags(cmd, &c.Limits, protocol.RegexTime)
	addJSONFlag(cmd, &c.asJSON)
	cmd.MarkFlagsMutuallyExclusive("text", "in", "chat")
	for _, own := range []string{"role", "index", "depth", "stream"} {
		cmd.MarkFlagsMutuallyExclusive("chat", own)
	}
	return cmd
}

// addChoiceFlag adds a flag that takes one of some words, in any case.
func addChoiceFlag[T ~string](cmd *cobra.Command, value *T, name, usage string, choices ...T) {
	var words []string
	for _, choice := range choices {
		words = append(words, string(choice))
	}
	list := strings.Join(words, ", ")
	cmd.Flags().Func(name, usage+": "+list, func(word string) error {
		if *value = T(strings.ToLower(word)); !slices.Contains(choices, *value) {
			return fmt.Errorf("give one of %s", list)
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c *regexCommand) run(cmd *cobra.Command, paths []string) error {
	workers := bench.Local()
	defer workers.Close()
	files, err := c.open(paths...)
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := file.NeedRules(); err != nil {
			return err
		}
		c.Sets = append(c.Sets, file.Set)
	}
	if c.Chat = c.chatPath != ""; c.Chat {
		chat, err := c.openChat(c.chatPath)
		if err != nil {
			return err
		}
		files, c.Hidden = append(files, chat), chat.Hidden
	}
	var warnings []protocol.Warning
	if c.State, warnings, err = c.state(files...); err != nil {
		return err
	}
	if err := c.readText(cmd, paths); err != nil {
		return err
	}
	if c.Index = &c.index; cmd.Flags().Changed("depth") {
		c.Depth = &c.depth
	}
	bar := report.NewProgress(cmd.ErrOrStderr())
	c.OnProgress = bar.Show
	result, err := bench.Regex(cmd.Context(), workers, c.RegexOptions)
	if bar.Clear(); err != nil {
		return err
	}
	workers.Regex.Dismiss()
	result.Warnings = slices.Concat(warnings, result.Warnings)
	return printResult(cmd, c.asJSON, result, result.OK, func(p *report.Printer) { report.Regex(p, result) })
}

// readText takes the text from a flag or else from a pipe, unless that is empty.
func (c *regexCommand) readText(cmd *cobra.Command, paths []string) error {
	path := c.textPath
	switch {
	case cmd.Flags().Changed("text"):
		c.Text = &c.text
		return nil
	case path != "":
	case c.Chat || slices.Contains(paths, "-") || c.statePath == "-" || !piped(cmd):
		return nil
	default:
		path = "-"
	}
	text, err := c.Reader.Text(path, protocol.MaxWire)
	if text != "" || c.textPath != "" {
		c.Text = &text
	}
	return err
}

func piped(cmd *cobra.Command) bool {
	file, ok := cmd.InOrStdin().(*os.File)
	if !ok {
		return true
	}
	info, err := file.Stat()
	return err == nil && (info.Mode().IsRegular() || info.Mode()&os.ModeNamedPipe != 0)
}
