package save

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var versions = [][]byte{bytes.Repeat([]byte("old\n"), 1<<16), bytes.Repeat([]byte("newer\n"), 1<<16)}

// TestMain makes this binary, given SAVE_FOREVER, a program to kill while it saves.
func TestMain(m *testing.M) {
	if path := os.Getenv("SAVE_FOREVER"); path != "" {
		fmt.Println("saving")
		for i := 1; File(path, versions[i]) == nil; {
			i = 1 - i
		}
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "notes.md")
	must(t, os.WriteFile(path, versions[0], 0o640))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(path string, content []byte) bool {
	data, err := os.ReadFile(path)
	return err == nil && bytes.Equal(data, content)
}

func TestLinkAndPermissionsSurvive(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(path, link))
	must(t, File(link, versions[1]))
	info, err := os.Stat(path)
	must(t, err)
	if !holds(path, versions[1]) || info.Mode().Perm() != 0o640 {
		t.Errorf("the link's target is stale, or has mode %v", info.Mode())
	}
}

// A limit on file size fails a write part of the way through, as a full disk does.
func TestFailedWriteLeavesTheOldFileAlone(t *testing.T) {
	path := oldFile(t)
	var usual syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 17, Max: usual.Max}))
	err := File(path, versions[1])
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	files, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, syscall.EFBIG) || !holds(path, versions[0]) || len(files) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, files)
	}
}

func TestKillLeavesTheOldFileOrTheNew(t *testing.T) {
	r, path := rand.New(rand.NewPCG(1, 2)), oldFile(t)
	for round := range 50 {
		cmd := exec.Command(os.Args[0])
		cmd.Env = append(os.Environ(), "SAVE_FOREVER="+path)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		must(t, err)
		time.Sleep(time.Duration(r.IntN(5000)) * time.Microsecond)
		must(t, cmd.Process.Kill())
		_ = cmd.Wait()
		if !holds(path, versions[0]) && !holds(path, versions[1]) {
			t.Fatalf("kill %d left a part of a file", round)
		}
	}
}
