package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// input is a command's way to its files, and the flags that bear on them.
type input struct {
	card.Reader
	statePath string
	seed      *string
}

// addFileFlags adds --rpack-map and --app, and lets the path "-" be stdin.
func (in *input) addFileFlags(cmd *cobra.Command) {
	in.Stdin = &commandStdin{cmd: cmd}
	cmd.Flags().StringVar(&in.RpackMap, "rpack-map", "", "`file` with RisuAI's rpack table, for .risum and .charx (or set VAUDE_RPACK_MAP)")
	cmd.Flags().Func("app", "read a card as this `app` does: risu or sillytavern (default: as its content says)", func(name string) (err error) {
		in.App, err = card.ParseApp(name)
		return err
	})
}

// addStateFlags adds --state and --seed.
func (in *input) addStateFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&in.statePath, "state", "", "JSON or YAML `file` with variables, chat and scripted answers, or a chat export")
	cmd.Flags().Func("seed", "`text` that random numbers come from (default: the state's seed)", func(seed string) error {
		in.seed = &seed
		return nil
	})
}

// open reads the files that the command line names.
func (in *input) open(paths ...string) ([]*card.File, error) {
	files := make([]*card.File, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = in.Open(path); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// openChat reads the file of a --chat flag.
func (in *input) openChat(path string) (*card.File, error) {
	chat, err := in.OpenState(path)
	if err != nil {
		return nil, err
	}
	return chat, chat.NeedChat()
}

// withState returns the files and, after them, those that stand for --state and --seed.
func (in *input) withState(files ...*card.File) ([]*card.File, error) {
	files = slices.Clone(files)
	if in.statePath != "" {
		file, err := in.OpenState(in.statePath)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	if in.seed != nil {
		files = append(files, card.Seed(*in.seed))
	}
	return files, nil
}

// state lays --state and --seed over what the files supply. The warnings are
// those of all of the files.
func (in *input) state(files ...*card.File) (*protocol.State, []protocol.Warning, error) {
	files, err := in.withState(files...)
	if err != nil {
		return nil, nil, err
	}
	state, err := card.State(files...)
	return state, card.Warnings(files...), err
}

// commandStdin is a command's stdin, which only one argument may take.
type commandStdin struct {
	cmd   *cobra.Command
	ended bool
}

func (s *commandStdin) Read(p []byte) (int, error) {
	if s.ended {
		return 0, errors.New("it can stand for only one file or text")
	}
	n, err := s.cmd.InOrStdin().Read(p)
	s.ended = err != nil
	return n, err
}

// addJSONFlag adds --json.
func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as one JSON object")
}

// addLimitFlags adds --timeout and --memory, which lower the ceilings of a job
// that may take the given time.
func addLimitFlags(cmd *cobra.Command, limits *protocol.Limits, timeout time.Duration) {
	ceilings := protocol.Ceilings(timeout)
	cmd.Flags().Func("timeout", fmt.Sprintf("lower the time limit of %v to this `duration`, such as 200ms", timeout), func(text string) error {
		d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
		if err != nil || d < time.Millisecond {
			return errors.New("give at least a millisecond, with its unit, such as 200ms or 2s")
		}
		limits.TimeoutMS = int(d.Milliseconds())
		return limits.Within(ceilings)
	})
	cmd.Flags().Func("memory", fmt.Sprintf("lower the memory limit of %s to this `size`, such as 16MiB", protocol.Size(ceilings.Memory)), func(text string) (err error) {
		if limits.Memory, err = parseSize(text); err != nil {
			return err
		}
		return limits.Within(ceilings)
	})
}

// parseSize reads a number of bytes. K, KB and KiB all mean 1024, and so on.
func parseSize(text string) (int, error) {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "b"), "i")
	unit := 1.0
	for i, letter := range []string{"k", "m", "g"} {
		if rest, ok := strings.CutSuffix(number, letter); ok {
			number, unit = rest, float64(int(1)<<(10*(i+1)))
			break
		}
	}
	size, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(size*unit >= 1024) {
		return 0, errors.New("give at least 1KiB, such as 16MiB")
	}
	return int(min(size*unit, 1<<30)), nil
}
