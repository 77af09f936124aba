//go:build !packaged

package glue

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// copyModule writes the folder that this test binary was built from.
func copyModule(t *testing.T) string {
	t.Helper()
	module := t.TempDir()
	for folder, files := range sources() {
		if err := os.CopyFS(filepath.Join(module, folder), files); err != nil {
			t.Fatal(err)
		}
	}
	goMod, err := os.ReadFile("../../go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(module, "go.mod"), goMod, 0o600); err != nil {
		t.Fatal(err)
	}
	return module
}

func TestOnlyAnUnchangedFolderIsCompiled(t *testing.T) {
	write := func(path string) error { return os.WriteFile(path, []byte("package other\n"), 0o600) }
	for _, test := range []struct {
		name, path string
		change     func(path string) error
		want       string
	}{
		{"a new test", "sandbox/worker/new_test.go", write, ""},
		{"an editor's file", "sandbox/worker/.worker.go.swp", write, ""},
		{"an edited file", "sandbox/worker/worker.go", write, "has changed"},
		{"a new file", "sandbox/meter/new.go", write, "has changed"},
		{"a removed file", "sandbox/meter/heap.go", os.Remove, "has changed"},
		{"an edited entry", "cmd/glue/main.go", write, "has changed"},
		{"a removed folder", ".", os.RemoveAll, "is gone"},
	} {
		t.Run(test.name, func(t *testing.T) {
			module := copyModule(t)
			if err := test.change(filepath.Join(module, test.path)); err != nil {
				t.Fatal(err)
			}
			_, err := verify(module)
			if (err == nil) != (test.want == "") || err != nil && !strings.Contains(err.Error(), test.want) {
				t.Errorf("verify gave %v, want %q", err, test.want)
			}
		})
	}
}
