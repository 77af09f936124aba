package main

import (
	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// sceneCommand is "vaude bench scene" and its flags.
type sceneCommand struct {
	input
	suite.SceneOptions
	chatPath     string
	full, asJSON bool
}

func newSceneCmd() *cobra.Command {
	var c sceneCommand
	cmd := &cobra.Command{
		Use:   "scene FILE",
		Short: "Play whole turns, and show what is stored, sent and shown",
		Long: `Play the steps of a scene in the app's order, and show for each what is stored,
what the model would be sent, what the reader sees and what changed.

FILE is a scene such as this one. A card alone draws its greeting, or a --chat.

  use: [card.png]
  steps:
    - button: heal
    - user: Hello
      reply: "Hi [HP:15]"`,
		Example: `  vaude bench scene scene.yaml
  vaude bench scene card.png --chat chat.json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&c.chatPath, "chat", "", "start from the chat in this `file`, and report the cost of a full redraw")
	cmd.Flags().BoolVar(&c.full, "full", false, "show every message of a long prompt or chat")
	c.addFileFlags(cmd)
	c.addStateFlags(cmd)
	addLimitFlags(cmd, &c.Limits, protocol.LuaTime)
	addJSONFlag(cmd, &c.asJSON)
	return cmd
}

func (c *sceneCommand) run(cmd *cobra.Command, path string) error {
	workers := bench.Local()
	defer workers.Close()
	scene, err := (&suite.Loader{Reader: c.Reader}).Scene(path)
	if err != nil {
		return err
	}
	if c.chatPath != "" {
		if c.Chat, err = c.openChat(c.chatPath); err != nil {
			return err
		}
	}
	if c.Files, err = c.withState(); err != nil {
		return err
	}
	result, err := suite.PlayScene(cmd.Context(), workers, scene, c.SceneOptions)
	if err != nil {
		return err
	}
	err = printResult(cmd, c.asJSON, result, result.OK, func(p *report.Printer) { report.Scene(p, result, c.full) })
	if result.Lost() != nil {
		return exitStatus(exitUnmeasured)
	}
	return err
}
