//go:build !packaged

package glue

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	entry "github.com/vaude-bench/vaude/cmd/glue"
	"github.com/vaude-bench/vaude/sandbox"
)

// sources maps each folder that glue.wasm is made from to its content at the
// time when this binary was built.
func sources() map[string]fs.FS {
	return map[string]fs.FS{"sandbox": sandbox.Source, "cmd/glue": entry.Source}
}

// verify checks that the module's folder would give this binary's own worker.
// It returns a stamp that changes whenever that worker does.
func verify(module string) (stamp string, err error) {
	goMod, err := os.ReadFile(filepath.Join(module, "go.mod"))
	if err != nil {
		return "", fmt.Errorf("%s is gone", module)
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dep := range info.Deps {
			if !strings.Contains(string(goMod), dep.Path+" "+dep.Version) {
				return "", fmt.Errorf("%s now asks for another version of %s", module, dep.Path)
			}
		}
	}
	digests := map[string]string{}
	for folder, then := range sources() {
		path := filepath.Join(module, folder)
		if digests[folder] = digest(then); digests[folder] != digest(os.DirFS(path)) {
			return "", fmt.Errorf("%s has changed since the binary was built", path)
		}
	}
	return fmt.Sprint(digests, sha256.Sum256(goMod)), nil
}

// digest sums the files that can reach the compiler. One that cannot be read
// is left out, and so shows as a change.
func digest(folder fs.FS) string {
	sum := sha256.New()
	_ = fs.WalkDir(folder, ".", func(path string, file fs.DirEntry, err error) error {
		if err != nil || ignored(path) || file.IsDir() {
			return nil
		}
		if data, err := fs.ReadFile(folder, path); err == nil {
			fmt.Fprintf(sum, "%q %d %s", path, len(data), data)
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// ignored reports whether a file is a test's, hidden from Go, an editor's
// backup, or the one that does the embedding.
func ignored(path string) bool {
	rooted := "/" + path
	return strings.HasSuffix(path, "_test.go") || strings.Contains(rooted, "/testdata/") ||
		strings.Contains(rooted, "/.") || strings.Contains(rooted, "/_") || strings.HasSuffix(path, "~") || path == "source.go"
}
