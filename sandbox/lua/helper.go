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

type helperSet struct{ nothing, protected *Function }

var (
	helpersOnce sync.Once
	allHelpers  helperSet
)

func helpers() *helperSet {
	helpersOnce.Do(func() {
		allHelpers = helperSet{
			nothing:   newHelper(func(*Thread) int { return 0 }),
			protected: newHelper(runProtected),
		}
	})
	return &allHelpers
}

type operand struct{}

func (vm *VM) openBase() { vm.Globals = NewTable(0, 128) }
