// Package stdlib is Lua 5.4's string, utf8, table, math and os libraries.
//
// [Open] adds them to a VM. Results and error texts are those of the Lua that
// RisuAI ships, a 32-bit build on which a C long and a size_t have four bytes.
// The tests in fixtures/lua54 hold the rest to the real interpreter.
//
// Each library has a file of its name. string is spread over string.go,
// patterns.go, format.go (with C's printf in printf.go) and pack.go.
package stdlib

import (
	"crypto/sha256"
	"encoding/binary"
	"sync"
	"time"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/pattern"
)

// Options is all that the libraries know of the world.
type Options struct {
	// Seed decides what math.random draws, until the script seeds it.
	Seed string
	// Now is the clock. Its zone is ignored: scripts live in UTC.
	Now func() time.Time
}

// state is what the libraries keep for one VM.
type state struct {
	matcher pattern.Matcher
	spare   []byte // for the next [buffer]
	random  xoshiro
	now     func() time.Time
	opened  time.Time
	looks   int // calls of os.clock
}

// libraries holds the functions that need no state, so that a VM only copies them.
type libraries struct{ string, utf8, table, math, os *lua.Table }

var shared = sync.OnceValue(func() libraries {
	return libraries{stringLibrary(), utf8Library(), tableLibrary(), mathLibrary(), osLibrary()}
})

// Open gives vm its own copy of each library, and the metatable of strings.
// In a Luau VM, the caller adds and removes what differs there.
func Open(vm *lua.VM, opts Options) {
	s := &state{now: opts.Now, opened: opts.Now()}
	seed := sha256.Sum256([]byte(opts.Seed))
	s.random.seed(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:]))
	open := func(name string, common *lua.Table, own lua.Functions) *lua.Table {
		library := own.AddTo(common.Clone())
		vm.Register(name, library)
		return library
	}
	common := shared()
	strings := open("string", common.string,
		lua.Functions{{"find", s.find}, {"format", s.format}, {"gmatch", s.gmatch}, {"gsub", s.gsub}, {"match", s.match}})
	open("utf8", common.utf8, nil)
	open("table", common.table, nil)
	open("math", common.math, lua.Functions{{"random", s.draw}, {"randomseed", s.reseed}})
	open("os", common.os, lua.Functions{{"clock", s.clock}, {"date", s.date}, {"time", s.time}})
	vm.StringMeta = lua.NewTable(0, 1)
	vm.StringMeta.SetString("__index", strings)
}

// need raises a bad argument's error unless ok.
func need(t *lua.Thread, ok bool, arg int, problem string) {
	if !ok {
		t.ArgError(arg, problem)
	}
}

func returnInt[T int | int64](t *lua.Thread, n T) int {
	t.PushInt(int64(n))
	return 1
}

func returnFloat(t *lua.Thread, x float64) int {
	t.PushFloat(x)
	return 1
}

func returnString(t *lua.Thread, s string) int {
	t.Push(lua.String(s))
	return 1
}
