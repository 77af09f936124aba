// Package bench is the trusted side of the benches. It turns what a user gave
// into requests and the workers' replies into results, for the terminal and the
// page alike. It parses and runs no script, pattern or macro.
package bench

import (
	"github.com/vaude-bench/vaude/sandbox/process"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// Workers is where a bench's jobs run. The page has a Worker for each kind of
// job; in the terminal one process does both.
type Workers struct {
	// Lua takes Lua, world and check jobs, and Regex takes regex and expand jobs.
	Lua, Regex *session.Session
}

// Local returns workers in a child process, which is already starting.
func Local() Workers {
	s := session.New(process.Dial)
	s.Warm()
	return Workers{Lua: s, Regex: s}
}

// Reset makes the next job start with no VM left from earlier ones.
func (w Workers) Reset() {
	w.Lua.Reset()
	w.Regex.Reset()
}

// Close kills the workers.
func (w Workers) Close() {
	w.Lua.Close()
	w.Regex.Close()
}
