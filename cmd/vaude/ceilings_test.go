package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// ceiling is a stated limit, and a command whose input has any given size.
type ceiling struct {
	name  string
	limit int
	// named is how the refusal states the limit.
	named string
	args  string
	files func(size int) map[string]string
}

func list(item string, count int) string {
	return "[" + strings.Repeat(item+",", count-1) + item + "]"
}

func ceilings() []ceiling {
	const rule = `{"comment": "r", "in": "b", "out": "c", "type": "editdisplay"}`
	script := func(format string) func(int) map[string]string {
		return func(size int) map[string]string { return map[string]string{"s.lua": fmt.Sprintf(format, size)} }
	}
	// The default names of the character and the persona count towards a state.
	empty := protocol.NewState().Size()
	return []ceiling{
		{"source", protocol.MaxSource, "4 MiB", "bench lua s.lua", func(size int) map[string]string {
			return map[string]string{"s.lua": "--" + strings.Repeat("x", size-2)}
		}},
		{"log lines", protocol.MaxLogLines, "10000 lines", "bench lua s.lua", script("for i = 1, %d do print(i) end")},
		{"log bytes", protocol.MaxLog, "32 MiB", "bench lua s.lua",
			script("for _ = 1, 31 do print(('x'):rep(1 << 20)) end print(('x'):rep(%d - (31 << 20)))")},
		{"messages added", protocol.MaxMessages, "20000 messages", "bench lua s.lua --event start",
			script("function onStart(id) for _ = 1, %d do addChat(id, 'user', 'x') end end")},
		{"messages read", protocol.MaxMessages, "20000 messages", "bench lua s.lua --state state.json", func(size int) map[string]string {
			return map[string]string{"s.lua": "return 1", "state.json": `{"chat": ` + list(`{"role": "user", "data": "x"}`, size) + "}"}
		}},
		{"state written", protocol.MaxState - empty - 1, "32 MiB", "bench lua s.lua --event start",
			script("function onStart(id) setChatVar(id, 'v', ('x'):rep(%d)) end")},
		{"state read", protocol.MaxState - empty, "32 MiB", "bench lua s.lua --state state.json", func(size int) map[string]string {
			return map[string]string{"s.lua": "return 1", "state.json": `{"note": "` + strings.Repeat("x", size) + `"}`}
		}},
		{"rules", protocol.MaxRules, "limit of 500", "bench regex r.json --text abc", func(size int) map[string]string {
			return map[string]string{"r.json": list(rule, size)}
		}},
		{"text", protocol.MaxText, "1 MiB", "bench regex r.json --in text", func(size int) map[string]string {
			return map[string]string{"r.json": list(rule, 1), "text": "b" + strings.Repeat("a", size-1)}
		}},
	}
}

func TestEachCeilingIsWhereItIsStated(t *testing.T) {
	for _, c := range ceilings() {
		for _, size := range []int{c.limit, c.limit + 1} {
			t.Run(fmt.Sprint(c.name, "/", size), func(t *testing.T) {
				cmd := exec.Command("vaude", append(strings.Fields(c.args), "--json")...)
				cmd.Dir = t.TempDir()
				for name, content := range c.files(size) {
					if err := os.WriteFile(filepath.Join(cmd.Dir, name), []byte(content), 0o600); err != nil {
						t.Fatal(err)
					}
				}
				stdout, stderr, status := outcome(t, cmd)
				said := strings.ReplaceAll(string(stdout)+string(stderr), ",", "")
				refused := status == exitFailed && strings.Contains(said, `"kind":"limit"`) && strings.Contains(said, c.named)
				if size == c.limit && status != exitPassed || size > c.limit && !refused {
					t.Errorf("status %d with %.300s ... %s", status, said, said[max(0, len(said)-300):])
				}
			})
		}
	}
}
