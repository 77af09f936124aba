package process

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/process/spawn"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// misbehaver stands where an engine with a hole in it would: each message names
// something to try from inside the confinement, and the answer is its error.
type misbehaver struct{ send func([]byte) }

func (m misbehaver) Refuse(_ int, reason error) { m.send([]byte(reason.Error())) }

func (m misbehaver) Handle(message []byte) {
	verb, path, _ := strings.Cut(string(message), " ")
	var err error
	switch verb {
	case "read":
		_, err = os.ReadFile(path)
	case "write":
		err = os.WriteFile(path, nil, 0o600)
	case "remove":
		err = os.Remove(path)
	case "socket":
		_, err = syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	case "exec":
		err = syscall.Exec("/bin/true", []string{"true"}, nil)
	case "fork":
		_, err = syscall.ForkExec("/bin/true", []string{"true"}, nil)
	case "signal":
		err = syscall.Kill(os.Getppid(), 0)
	case "poke":
		err = syscall.Tgkill(os.Getppid(), os.Getppid(), 0)
	case "code":
		_, err = syscall.Mmap(-1, 0, 4096, syscall.PROT_READ|syscall.PROT_EXEC, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	case "recode":
		page, _ := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ, syscall.MAP_PRIVATE|syscall.MAP_ANON)
		err = syscall.Mprotect(page, syscall.PROT_READ|syscall.PROT_EXEC)
	case "cores":
		err = fmt.Errorf("%d", runtime.GOMAXPROCS(0))
	case "environment":
		err = fmt.Errorf("%q", os.Environ())
	case "threads":
		useThreads()
	case "double":
		for s := "x"; ; {
			s += s
		}
	case "spin":
		m.send(nil)
		for {
			runtime.KeepAlive(m)
		}
	}
	m.send(fmt.Append(nil, err))
}

func useThreads() {
	var started, done sync.WaitGroup
	started.Add(4)
	for range 4 {
		done.Go(func() {
			runtime.LockOSThread()
			started.Done()
			started.Wait()
		})
	}
	done.Wait()
	runtime.GC()
}

func init() {
	if IsChild() {
		Serve(func(send func([]byte), _ []protocol.Layer) Handler { return misbehaver{send} })
	}
}

func dial(t *testing.T) *worker {
	t.Helper()
	conn, err := Dial()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn.(*worker)
}

func ask(t *testing.T, w *worker, message string) string {
	t.Helper()
	if err := w.Send([]byte(message)); err != nil {
		t.Fatal(err)
	}
	answer, err := w.Receive()
	if err != nil {
		t.Fatalf("%s: %v", message, err)
	}
	return string(answer)
}

func TestWorkerHasNoRights(t *testing.T) {
	file := filepath.Join(t.TempDir(), "private")
	if err := os.WriteFile(file, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	w := dial(t)
	for _, attempt := range []string{"read " + file, "write " + file, "remove " + file, "socket", "exec", "fork", "signal", "poke", "code", "recode"} {
		if got := ask(t, w, attempt); !strings.HasSuffix(got, syscall.EPERM.Error()) {
			t.Errorf("%s gave %s", attempt, got)
		}
	}
	if got := ask(t, w, "environment"); got != "[]" {
		t.Errorf("the environment is %s", got)
	}
	if got := ask(t, w, "threads"); got != "<nil>" {
		t.Errorf("new threads gave %s", got)
	}
}

func TestWorkerHoldsOnlyItsPipes(t *testing.T) {
	inherited, err := syscall.Open(t.TempDir(), syscall.O_RDONLY, 0) // as a shell's 3< would be
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(inherited)
	w := dial(t)
	ask(t, w, "nothing")
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", w.child.Pid))
	if len(links) < 3 {
		t.Fatalf("found only %v", links)
	}
	for _, link := range links {
		if target, _ := os.Readlink(link); !strings.HasPrefix(target, "pipe:") && !strings.HasPrefix(target, "anon_inode:") {
			t.Errorf("the worker holds %s", target)
		}
	}
}

func TestWorkerThatStartedAheadGetsEveryCore(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	allowed := func(status string) string {
		data, _ := os.ReadFile(status)
		return regexp.MustCompile(`Cpus_allowed:.*`).FindString(string(data))
	}
	want := allowed("/proc/thread-self/status")
	spawn.Ahead()
	w := dial(t)
	if got, want := ask(t, w, "cores "+strings.Repeat("x", briefSize)), fmt.Sprint(min(runtime.NumCPU(), 4)); got != want {
		t.Errorf("the worker uses %s cores, want %s", got, want)
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", w.child.Pid))
	for _, status := range append(threads, "/proc/thread-self/status") {
		if got := allowed(status); got != want || len(threads) == 0 {
			t.Errorf("%s has %q, want %q", status, got, want)
		}
	}
}

func TestMemoryIsLimitedWithoutTheMeter(t *testing.T) {
	w := dial(t)
	if err := w.Send([]byte("double")); err != nil {
		t.Fatal(err)
	}
	if _, err := w.Receive(); !errors.Is(err, session.ErrOutOfMemory) {
		t.Errorf("got %v, want %v", err, session.ErrOutOfMemory)
	}
	var children syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &children); err != nil {
		t.Fatal(err)
	}
	if peak := children.Maxrss << 10; peak > protocol.MaxResident && !raceDetector {
		t.Errorf("the worker reached %d MiB", peak/protocol.MiB)
	}
}

func TestBusyWorkerEndsWithItsParent(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, spawn.Argument)
	requests, _ := cmd.StdinPipe()
	answers, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ask(t, &worker{pipe: newPipe(answers, requests)}, "spin")
	requests.Close() // which is all that a worker sees of its parent's death
	if err := cmd.Wait(); err != nil {
		t.Errorf("the worker ended with %v", err)
	}
}

func TestOversizedFrameIsRefusedUnread(t *testing.T) {
	w := dial(t)
	_, _ = w.out.Write(binary.BigEndian.AppendUint32(nil, protocol.MaxWire+1))
	if err := w.out.Flush(); err != nil {
		t.Fatal(err)
	}
	if answer, err := w.Receive(); err != nil || !strings.Contains(string(answer), "64 MiB") {
		t.Errorf("got %q, %v", answer, err)
	}
}
