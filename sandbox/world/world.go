// Package world is the object sandbox: a tree of Instances, a policy, and Luau
// scripts that reach the tree only through wrappers.
//
// The trusted side works with raw values, in which an [*Instance] stands for
// itself. membrane.go converts between those and a script's values, and
// [World.admit] is the one place where the policy of policy.go is asked.
// build.go makes a [World] from a world file, and [World.Run] runs a script in it.
//
// The trusted side's own edits are [World.Allow], [World.Deny],
// [World.EditDefaultSandbox], [World.WrapFn] and [World.HookMetamethod]. Nothing
// protects an Instance that those hand over raw.
package world

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/stdlib"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/world/luau"
	"github.com/vaude-bench/vaude/sandbox/world/task"
)

// World is a tree of Instances, and the one VM in which its scripts run.
type World struct {
	// Game is the root.
	Game *Instance
	// Script is the Instance that [World.Run] runs as, or nil.
	Script *Instance
	// SandboxModule, if not nil, is refused with all below it.
	SandboxModule *Instance
	// ForbiddenClasses are refused, with their subclasses. DisallowedClasses only cannot be created.
	ForbiddenClasses, DisallowedClasses []string

	vm      *lua.VM
	meter   *meter.Meter
	started time.Time
	random  *rand.Rand
	custom  map[string]*class // those that only the world file knows
	edits   []edit
	firings []firing
	audit   auditor
	// unguarded is a route on which the policy is not asked. Only the test sets
	// it, to show that it would notice.
	unguarded protocol.Route

	instanceMeta, signalMeta, connectionMeta *lua.Table

	proxies map[*function]lua.Value
	exempt  map[lua.Value]bool
	modules map[*Instance]lua.Value // nil until one has loaded

	tasks    task.Scheduler
	listened map[string]bool         // the names of signals that have had a connection
	onSignal map[*lua.Coroutine]bool // threads in the Wait of a signal that only a firing sends
	stepping bool

	failure  *protocol.Failure
	warnings []protocol.Warning
}

// firing is a signal or a callback that the world file sets off.
type firing struct {
	at  *float64
	run func(t *lua.Thread)
}

func newWorld(m *meter.Meter, state *protocol.State) *World {
	w := &World{vm: lua.New(lua.Luau), meter: m, started: state.Clock(), random: js.Random(state.Seed)}
	w.Game = newInstance(classes().classes["DataModel"], "Game")
	w.tasks = task.Scheduler{Until: math.Inf(1), Failed: w.fail}
	w.instanceMeta, w.signalMeta, w.connectionMeta = w.newInstanceMeta(), w.newSignalMeta(), newConnectionMeta()
	luau.Open(w.vm, stdlib.Options{Seed: state.Seed, Now: w.now})
	w.addGlobals()
	return w
}

// Close frees the world's threads.
func (w *World) Close() { w.vm.Close() }

func (w *World) now() time.Time {
	const longest = 9e9 // seconds that a duration holds
	return w.started.Add(time.Duration(min(w.tasks.Now, longest) * float64(time.Second)))
}

func (w *World) class(name string) *class { return cmp.Or(classes().classes[name], w.custom[name]) }

// fail records the error that ended a thread. The others go on, as in the engine.
func (w *World) fail(t *lua.Thread, err *lua.Error) {
	const maxWarnings = 20
	failure := t.Failure(err)
	switch {
	case w.failure == nil:
		w.failure = failure
	case len(w.warnings) < maxWarnings:
		w.warnings = append(w.warnings, protocol.Warning{ID: "thread-error", Message: "another thread failed: " + short(failure.Message), Line: failure.Line})
	}
}

// guarded runs work of the engine's own, whose error ends no thread.
func (w *World) guarded(t *lua.Thread, work func()) {
	if err := t.Protect(work); err != nil {
		w.fail(t, err)
	}
}

// Run runs a script in a sandbox of its own, then the world file's firings, and
// then all that is scheduled.
func (w *World) Run(script *protocol.Script) protocol.Result {
	result := new(protocol.WorldResult)
	chunk, failure := lua.Compile(w.meter, lua.Source{Name: script.Name, Text: script.Source, Dialect: lua.Luau})
	if failure == nil {
		failure = w.vm.Run(w.meter, func(t *lua.Thread) { w.play(t, chunk, result) })
	}
	result.Clock, result.Audit = w.tasks.Now, w.audit.finish()
	failure, warnings := cmp.Or(failure, w.failure), slices.Concat(w.warnings, w.vm.TakeWarnings())
	w.failure, w.warnings = nil, nil
	return protocol.Result{World: result, Error: failure, Warnings: warnings}
}

func (w *World) play(t *lua.Thread, chunk *lua.Chunk, result *protocol.WorldResult) {
	body := chunk.Function(w.newSandbox(t, w.Script))
	main := lua.NewCoroutine(lua.NewFunction(func(t *lua.Thread) int {
		result.Value = js.AppendJSON(nil, describe(t, append(t.CallYieldable(body), lua.Nil)[0], protocol.MaxState/2))
		return 0
	}))
	for _, f := range w.firings {
		if f.at != nil {
			w.tasks.After(*f.at, f.run)
		}
	}
	w.tasks.Resume(t, main)
	for _, f := range w.firings {
		if f.at == nil {
			w.tasks.Run(t, func() bool { return main.Status() == lua.Dead || w.onSignal[main] })
			f.run(t)
		}
	}
	w.tasks.Run(t, func() bool { return false })
	if main.Status() != lua.Dead && w.tasks.Pending() == 0 {
		w.warnings = append(w.warnings, protocol.Warning{ID: "never-resumed", Message: "the script is still waiting for something that never came, so it returned nothing"})
	}
}
