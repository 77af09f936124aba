package lua

import (
	"sync"

	glua "github.com/yuin/gopher-lua"
)

// helperMark is the environment of the Go functions that stand in for an
// instruction. No stack shows them.
var helperMark = new(glua.LTable)

func newHelper(fn GoFunc) *Function {
	helper := NewFunction(fn)
	helper.Env = helperMark
	return helper
}

func isHelper(fn *Function) bool { return fn.Env == helperMark }

// helperSet holds the functions that lowered code calls or looks for.
type helperSet struct {
	nothing, protected, pack, stepCounter, stepCursor *Function
	takeSelf, next, nextIndex                         *Function
}

var (
	helpersOnce sync.Once
	allHelpers  helperSet
)

func helpers() *helperSet {
	helpersOnce.Do(func() {
		allHelpers = helperSet{
			nothing:     newHelper(func(*Thread) int { return 0 }),
			protected:   newHelper(runProtected),
			pack:        newHelper(packVarargs),
			stepCounter: newHelper(stepCounter),
			stepCursor:  newHelper(stepCursor),
			takeSelf:    newHelper(takeSelf),
			next:        NewFunction(next),
			nextIndex:   NewFunction(nextIndex),
		}
	})
	return &allHelpers
}

func packVarargs(t *Thread) int {
	items := make([]operand, t.NumArgs())
	for i := range items {
		items[i] = unbox(t.Arg(i + 1))
	}
	return t.Return(&record{items: items})
}
