package protocol

import (
	"cmp"
	"fmt"
	"time"
)

// MiB is the unit of the size ceilings.
const MiB = 1 << 20

// The ceilings. A request may lower time and memory, and raise nothing.
const (
	LuaTime   = 5 * time.Second        // an event
	RegexTime = 750 * time.Millisecond // a text

	MaxMemory   = 128 * MiB // live in the worker
	MaxResident = 400 * MiB // the whole worker, garbage included

	MaxSource = 4 * MiB // a script
	MaxRules  = 500     // a pass
	MaxText   = 1 * MiB // a text that rules run on

	MaxState    = 32 * MiB
	MaxMessages = 20_000 // in a chat
	MaxLogLines = 10_000
	MaxLog      = 32 * MiB

	MaxWire  = 64 * MiB // one encoded message
	MaxDepth = 64       // its nested arrays and objects
)

// Limits lowers a job's ceilings. A zero field leaves its ceiling as it is.
type Limits struct {
	TimeoutMS int `json:"timeoutMs,omitzero"`
	Memory    int `json:"memory,omitzero"` // bytes
}

// Ceilings returns the limits of a job that may take the given time.
func Ceilings(timeout time.Duration) Limits {
	return Limits{TimeoutMS: int(timeout.Milliseconds()), Memory: MaxMemory}
}

// Timeout is the time that one step may take.
func (l Limits) Timeout() time.Duration { return time.Duration(l.TimeoutMS) * time.Millisecond }

// Within reports a limit that is negative or above its ceiling.
func (l Limits) Within(ceilings Limits) error {
	switch {
	case l.TimeoutMS < 0 || l.TimeoutMS > ceilings.TimeoutMS:
		return fmt.Errorf("the time limit can be lowered from %v, not raised", ceilings.Timeout())
	case l.Memory < 0 || l.Memory > ceilings.Memory:
		return fmt.Errorf("the memory limit can be lowered from %s, not raised", Size(ceilings.Memory))
	}
	return nil
}

// TimeFailure is the failure of a step that ran out of time.
func (l Limits) TimeFailure() *Failure {
	return Failf(KindTimeout, "stopped at the time limit of %v", l.Timeout())
}

// MemoryFailure is the failure of a job that ran out of memory.
func (l Limits) MemoryFailure() *Failure {
	return Failf(KindMemory, "stopped at the memory limit of %s", Size(l.Memory))
}

// InForce returns the request's limits with no field left at zero.
func (r *Request) InForce() Limits {
	c := r.ceilings()
	return Limits{TimeoutMS: cmp.Or(r.Limits.TimeoutMS, c.TimeoutMS), Memory: cmp.Or(r.Limits.Memory, c.Memory)}
}

func (r *Request) ceilings() Limits {
	if r.Regex != nil || r.Expand != nil || r.Check != nil && r.Check.Set != nil {
		return Ceilings(RegexTime)
	}
	return Ceilings(LuaTime)
}

// LogBudget counts one job's log against its ceilings.
type LogBudget struct{ lines, bytes int }

// Add counts a line, and returns a failure if that is one too many.
func (b *LogBudget) Add(line string) *Failure {
	b.lines++
	b.bytes += len(line)
	switch {
	case b.lines > MaxLogLines:
		return Failf(KindLimit, "the log is past the limit of %d lines", MaxLogLines)
	case b.bytes > MaxLog:
		return TooLarge("the log", MaxLog)
	}
	return nil
}

// TooLarge is the failure of something that is past a ceiling in bytes.
func TooLarge(what string, ceiling int) *Failure {
	return Failf(KindLimit, "%s is past the limit of %s", what, Size(ceiling))
}

// Size writes a byte count in the largest unit that divides it.
func Size(bytes int) string {
	switch {
	case bytes%MiB == 0:
		return fmt.Sprintf("%d MiB", bytes/MiB)
	case bytes%1024 == 0:
		return fmt.Sprintf("%d KiB", bytes/1024)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
