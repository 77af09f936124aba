package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Source is a script to compile.
type Source struct {
	// Name starts the position in a message, as in "name:3: ".
	Name    string
	Text    string
	Dialect Dialect
	// Cover adds the counters that [Chunk.TakeCoverage] reads.
	Cover bool
}

// Chunk is a compiled script. VMs of its dialect may share it, even on several
// goroutines unless it counts coverage.
type Chunk struct {
	internal
	name   string
	loaded bool // it came from load
	proto  *glua.FunctionProto
	sites  []*site
}

// Compile compiles a script. The failure is a syntax error or one of m's ceilings.
func Compile(m *meter.Meter, source Source) (*Chunk, *protocol.Failure) {
	return nil, protocol.Failf(protocol.KindSyntax, "the compiler is not built yet")
}

// Function returns the chunk as a function whose globals are the fields of env.
func (c *Chunk) Function(env Value) *Function { return nil }

// TakeCoverage returns each line that can run, with its hits since the last call.
func (c *Chunk) TakeCoverage() []protocol.LineHits { return nil }

func chunkOf(fn *Function) *Chunk {
	constants := fn.Proto.Constants
	return constants[len(constants)-1].(*Chunk)
}
