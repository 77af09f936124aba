package main

import (
	"bytes"
	"errors"
	"os/exec"
	"testing"

	"github.com/vaude-bench/vaude/fixtures/cases"
)

// outcome runs a command to its end. [TestMain] has put vaude on the PATH.
func outcome(t *testing.T, cmd *exec.Cmd) (stdout, stderr []byte, status int) {
	t.Helper()
	var out, log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &log
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return out.Bytes(), log.Bytes(), cmd.ProcessState.ExitCode()
}

func TestReferenceCases(t *testing.T) {
	all, err := cases.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range all {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			args, err := c.Arguments(t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			stdout, stderr, status := outcome(t, exec.Command("vaude", args...))
			for _, fault := range c.Judge(stdout, status) {
				t.Errorf("%s\n%s", fault, stderr)
			}
		})
	}
}
