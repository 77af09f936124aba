package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/fixtures/stress"
)

// eventually waits for a condition, and fails the test only at a hang.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("still waiting until", what)
		}
	}
}

func benchLua(source string, flags ...string) *exec.Cmd {
	cmd := exec.Command("vaude", append([]string{"bench", "lua", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(source)
	return cmd
}

func TestSignalLeavesNoProcess(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			var stderr bytes.Buffer
			cmd := benchLua("while true do end")
			cmd.Stderr = &stderr
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			var workers []int
			eventually(t, "the worker starts", func() bool {
				workers = stress.Children(cmd.Process.Pid)
				return len(workers) > 0
			})
			time.Sleep(100 * time.Millisecond) // most likely in the loop by then
			_ = cmd.Process.Signal(signal)
			_ = cmd.Wait()
			if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != signal || stderr.Len() > 0 {
				t.Errorf("it ended with %v and %q", cmd.ProcessState, &stderr)
			}
			eventually(t, "the worker ends", func() bool { return !stress.Running(workers[0]) })
		})
	}
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	for _, flags := range [][]string{nil, {"--json"}} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		var stderr bytes.Buffer
		cmd := benchLua("for i = 1, 5000 do print(i) end", flags...)
		cmd.Stdout, cmd.Stderr = writer, &stderr
		_ = cmd.Run()
		writer.Close()
		if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() != syscall.SIGPIPE || stderr.Len() > 0 {
			t.Errorf("%v: it ended with %v and %q", flags, cmd.ProcessState, &stderr)
		}
	}
}

func TestFullOutputIsNoPass(t *testing.T) {
	for _, flags := range []string{"", "--json"} {
		cmd := exec.Command("sh", "-c", "echo 'return 42' | vaude bench lua - >/dev/full "+flags)
		if _, stderr, status := outcome(t, cmd); status == 0 || !bytes.Contains(stderr, []byte("no space left")) {
			t.Errorf("%q: status %d with %q", flags, status, stderr)
		}
	}
}

func TestNeedsNoHome(t *testing.T) {
	// No one can write below /proc, not even root.
	for _, env := range [][]string{{}, {"HOME=" + filepath.Join(t.TempDir(), "missing")}, {"HOME=/proc/self"}} {
		cmd := benchLua("return 42", "--json")
		cmd.Env = env
		if stdout, stderr, status := outcome(t, cmd); status != 0 || !bytes.Contains(stdout, []byte(`"value":42`)) {
			t.Errorf("%v: status %d with %s%s", env, status, stdout, stderr)
		}
	}
}
