// Package luajson is the json library that RisuAI gives to scripts. It has the
// results and error texts of rxi's json.lua 0.1.2.
//
// One thing differs: a value nested past [js.MaxDepth] stops the run at a
// ceiling, where the app would go on until its stack is full.
package luajson

import (
	"fmt"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Library returns a new json table.
func Library() *lua.Table { return shared().Clone() }

var shared = sync.OnceValue(func() *lua.Table {
	library := lua.NewTable(0, 3)
	library.SetString("_version", lua.String("0.1.2"))
	library.SetFunc("encode", func(t *lua.Thread) int { return t.Return(lua.String(Encode(t, t.Arg(1)))) })
	library.SetFunc("decode", func(t *lua.Thread) int {
		text, ok := t.Arg(1).(lua.String)
		if !ok {
			fail(t, "expected argument of type string, got %s", lua.TypeName(t.Arg(1)))
		}
		return t.Return(Decode(t, string(text)))
	})
	return library
})

// fail raises a message. The app's library is Lua code, so its messages have a
// position even under pcall; here that is the nearest of the author's.
func fail(t *lua.Thread, format string, args ...any) {
	const farthest = 5
	where := ""
	for level := 1; where == "" && level <= farthest; level++ {
		where = t.Where(level)
	}
	t.Raise(lua.String(where + fmt.Sprintf(format, args...)))
}

func checkDepth(t *lua.Thread, depth int) {
	if depth > js.MaxDepth {
		t.Meter().Stop(protocol.DepthFailure(js.MaxDepth))
	}
}
