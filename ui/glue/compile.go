//go:build !packaged

package glue

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/bench/save"
)

var load = sync.OnceValues(func() (Bundle, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	bundle, err := fromSource(filepath.Join(thisFile, "..", "..", ".."))
	if err != nil {
		return Bundle{}, fmt.Errorf("this binary compiles the browser's worker from its source folder, but %w\n"+
			"Run `make` in a checkout and use dist/vaude, which has the worker inside", err)
	}
	return bundle, nil
})

// cached is the last bundle that was compiled from one source folder.
type cached struct {
	Stamp  string
	Bundle Bundle
}

func fromSource(module string) (Bundle, error) {
	stamp, err := verify(module)
	if err != nil {
		return Bundle{}, err
	}
	// The cache only saves time, so a missing or read-only one is no error.
	folder, noCache := os.UserCacheDir()
	file := filepath.Join(folder, "vaude", fmt.Sprintf("glue-%.8x", sha256.Sum256([]byte(module))))
	var last cached
	if data, err := os.ReadFile(file); noCache == nil && err == nil &&
		gob.NewDecoder(bytes.NewReader(data)).Decode(&last) == nil && last.Stamp == stamp {
		return last.Bundle, nil
	}
	bundle, err := compile(module)
	if err != nil {
		return Bundle{}, err
	}
	var data bytes.Buffer
	if noCache == nil && os.MkdirAll(filepath.Dir(file), 0o700) == nil && gob.NewEncoder(&data).Encode(cached{stamp, bundle}) == nil {
		_ = save.File(file, data.Bytes())
	}
	return bundle, nil
}

func compile(module string) (bundle Bundle, err error) {
	scratch, err := os.MkdirTemp("", "vaude-glue-")
	if err != nil {
		return Bundle{}, err
	}
	defer os.RemoveAll(scratch)
	wasm := filepath.Join(scratch, "glue.wasm")
	if _, err := goTool(module, "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", wasm, "./cmd/glue"); err != nil {
		return Bundle{}, err
	}
	root, err := goTool(module, "env", "GOROOT")
	if err != nil {
		return Bundle{}, err
	}
	if bundle.Wasm, err = os.ReadFile(wasm); err != nil {
		return Bundle{}, err
	}
	bundle.Runtime, err = os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	return bundle, err
}

func goTool(module string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = module, &stderr
	cmd.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off", "GOFLAGS=-mod=readonly")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s failed: %w %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
