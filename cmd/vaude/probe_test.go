package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/bench/build"
	"github.com/vaude-bench/vaude/probe/record"
)

func TestTheProbePassesThisProgram(t *testing.T) {
	notes := filepath.Join(t.TempDir(), "notes.md")
	stdout, stderr, status := outcome(t, exec.Command("vaude", "probe", "--json", "--notes", notes, "--timeout", "1m"))
	var r record.Record
	if err := json.Unmarshal(stdout, &r); err != nil {
		t.Fatalf("%v: %s%s", err, stdout, stderr)
	}
	for _, check := range r.Checks {
		if check.Status != record.Pass {
			t.Errorf("%s is %s: %s", check.ID, check.Status, check.Evidence)
		}
	}
	if status != exitPassed || r.Claim != record.Blocked || r.Build.Version != build.Version() {
		t.Errorf("status %d, claim %s, version %s, error %v", status, r.Claim, r.Build.Version, r.Error)
	}
	if written, err := os.ReadFile(notes); err != nil || r.Build.SHA256 == "" || !strings.Contains(string(written), r.Build.SHA256) {
		t.Errorf("the notes lack the file's hash: %s %v", written, err)
	}
}
