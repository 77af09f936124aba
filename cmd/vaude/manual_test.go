//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// pages returns the text of each page of the manual, by its path.
func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := map[string]string{}
	for _, path := range append(paths, "../../README.md", "../../CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

// commandsIn returns the vaude commands of a page's sh blocks. It leaves out ui
// and probe, which need a browser and have tests of their own.
func commandsIn(page string) (commands []string) {
	block := regexp.MustCompile("(?ms)^```sh\n(.*?)^```")
	ours := regexp.MustCompile(`(^|\| )vaude (bench|test|check|init|version)\b`)
	for _, match := range block.FindAllStringSubmatch(page, -1) {
		joined := strings.NewReplacer("\\\n", "", "go run ./cmd/vaude", "vaude").Replace(match[1])
		for line := range strings.Lines(joined) {
			if ours.MatchString(line) {
				commands = append(commands, strings.TrimSpace(line))
			}
		}
	}
	return commands
}

// TestManualCommands runs each page's commands in order, beside a copy of the
// examples. A command must exit 0 unless it ends in "# exits N".
func TestManualCommands(t *testing.T) {
	count := 0
	for path, page := range pages(t) {
		commands := commandsIn(page)
		count += len(commands)
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			root := t.TempDir()
			if err := os.CopyFS(filepath.Join(root, "fixtures", "examples"), os.DirFS("../../fixtures/examples")); err != nil {
				t.Fatal(err)
			}
			for _, command := range commands {
				want := "0"
				if _, status, found := strings.Cut(command, "# exits "); found {
					want = status[:1]
				}
				cmd := exec.Command("sh", "-c", command)
				cmd.Dir = root
				if stdout, stderr, status := outcome(t, cmd); strconv.Itoa(status) != want {
					t.Errorf("%s\nexits %d, want %s:\n%s%s", command, status, want, stdout, stderr)
				}
			}
		})
	}
	if count == 0 {
		t.Error("found no command in the manual")
	}
}

func TestManualLinks(t *testing.T) {
	code := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link := regexp.MustCompile(`\]\(([^):#]+)[#)]`)
	for path, page := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
