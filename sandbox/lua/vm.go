package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Dialect selects a language.
type Dialect = syntax.Dialect

// The dialects.
const (
	Lua54 = syntax.Lua54
	Luau  = syntax.Luau
)

// VM is one Lua universe. It is for one goroutine at a time.
type VM struct {
	// Globals is the table of globals.
	Globals *Table
	// Loaded is package.loaded, where require looks first.
	Loaded *Table
	// StringMeta is the metatable of strings, or nil.
	StringMeta *Table
	// Host is the embedder's own. Through it, functions that all VMs share find their state.
	Host any

	dialect Dialect
	meter   *meter.Meter
	main    *Coroutine

	// What the threads that run lowered code share.
	shared      *glua.Global
	deepThreads int

	coroutines coroutineSet
	growing    []byte // see [VM.roomAfter]
	addresses  map[any]uint32
	warnings   []protocol.Warning
	warned     map[protocol.Warning]bool
	// stoppedAt is the stack at which the present run met a ceiling.
	stoppedAt []protocol.Frame
}

// New returns a VM with its dialect's base and coroutine libraries. In Lua 5.4
// they include load, require and package. print writes to the meter's log.
func New(dialect Dialect) *VM {
	vm := &VM{dialect: dialect, Loaded: NewTable(0, 16)}
	vm.main = &Coroutine{thread: vm.newThread(), status: Running}
	vm.main.thread.running = vm.main
	vm.openBase()
	return vm
}

// Register makes a library a global and a loaded module.
func (vm *VM) Register(name string, library Value) {
	vm.Globals.SetString(name, library)
	vm.Loaded.SetString(name, library)
}

// Dialect returns the VM's language.
func (vm *VM) Dialect() Dialect { return vm.dialect }

// Run calls body with the main thread, which cannot yield, under m's ceilings.
// It returns the error or the ceiling that ended body, or nil. The VM stays
// usable after both. Calls of Run do not nest.
func (vm *VM) Run(m *meter.Meter, body func(t *Thread)) *protocol.Failure {
	vm.meter, vm.stoppedAt = m, nil
	t := vm.main.thread
	var failure *protocol.Failure
	stopped := m.Catch(func() {
		if err := t.Protect(func() { body(t) }); err != nil {
			failure = t.Failure(err)
		}
	})
	if stopped == nil {
		return failure
	}
	t.closing = nil
	t.dropTo(1)
	located := *stopped
	if len(vm.stoppedAt) > 0 {
		located.Line, located.Stack = vm.stoppedAt[0].Line, vm.stoppedAt
	}
	return &located
}

// Close frees the suspended coroutines, each of which holds a goroutine.
func (vm *VM) Close() { vm.coroutines.killAll() }

// maxWarnings bounds the warnings between two calls of [VM.TakeWarnings].
const maxWarnings = 200

// Warn records a warning at the author's present line, unless it is a repeat.
func (t *Thread) Warn(id, message string) {
	vm := t.vm
	if len(vm.warnings) == maxWarnings {
		return
	}
	w := protocol.Warning{ID: id, Message: message, Line: t.Line()}
	if vm.warned == nil {
		vm.warned = map[protocol.Warning]bool{}
	}
	if !vm.warned[w] {
		vm.warned[w] = true
		vm.warnings = append(vm.warnings, w)
	}
}

// TakeWarnings returns the warnings since its last call, in order.
func (vm *VM) TakeWarnings() []protocol.Warning {
	warnings := vm.warnings
	vm.warnings, vm.warned = nil, nil
	return warnings
}
