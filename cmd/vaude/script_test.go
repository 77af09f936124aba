package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"vaude": main})
}

// TestScripts runs testdata/*.txtar. There $FIXTURES is the fixtures folder, and
// the functions below are commands.
func TestScripts(t *testing.T) {
	fixtures, err := filepath.Abs("../../fixtures")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("FIXTURES", fixtures)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "extract": extract, "notepad": notepad},
	})
}

// "exits N COMMAND..." is exec with a check of the exact status.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS COMMAND...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status is %d, want %s", status, args[0])
	}
}

// "extract KEY FILE" saves one value of the JSON object on stdout.
func extract(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: extract KEY FILE")
	}
	var result map[string]jsontext.Value
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &result))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), result[args[0]], 0o600))
}

// "notepad FILE..." saves files again with a byte order mark and CRLF.
func notepad(ts *testscript.TestScript, negated bool, files []string) {
	if negated || len(files) == 0 {
		ts.Fatalf("usage: notepad FILE...")
	}
	for _, file := range files {
		text := "\uFEFF" + strings.ReplaceAll(ts.ReadFile(file), "\n", "\r\n")
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}
