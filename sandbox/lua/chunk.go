package lua

import (
	"cmp"
	"maps"
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Source is a script to compile.
type Source struct {
	// Name starts the position in a message, as in "name:3: ".
	Name    string
	Text    string
	Dialect Dialect
	// Library keeps its lines out of a failure's line and stack, which are the author's.
	Library bool
	// Cover adds the counters that [Chunk.TakeCoverage] reads.
	Cover bool
}

// Chunk is a compiled script. VMs of its dialect may share it, one at a time.
type Chunk struct {
	internal
	name      string
	loaded    bool // it came from load
	library   bool
	proto     *glua.FunctionProto
	envInCell bool
	sites     []*site
	globals   map[string]int // the first line that uses each
	assigned  map[string]bool
	hits      map[int]*int // by line; nil unless it counts coverage
}

// compiler is what the functions of a chunk share while they are lowered.
type compiler struct {
	meter   *meter.Meter
	dialect Dialect
	chunk   *Chunk
	plan    *plan
	main    *syntax.Function
	strings map[string]Value
}

// Compile compiles a script. The failure is a syntax error or one of m's ceilings.
func Compile(m *meter.Meter, source Source) (chunk *Chunk, failure *protocol.Failure) {
	var err *syntax.Error
	if failure = m.Catch(func() { chunk, err = compile(m, source, syntax.Parse) }); err != nil {
		failure = &protocol.Failure{Kind: protocol.KindSyntax, Message: err.Message, Line: err.Line}
	}
	return chunk, failure
}

type parser func(*meter.Meter, string, Dialect) (*syntax.File, *syntax.Error)

func compile(m *meter.Meter, source Source, parse parser) (chunk *Chunk, err *syntax.Error) {
	file, err := parse(m, source.Text, source.Dialect)
	if err != nil {
		return nil, err
	}
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(*syntax.Error); err == nil {
				panic(cause)
			}
		}
	}()
	c := &compiler{meter: m, dialect: source.Dialect, plan: newPlan(file), main: file.Main, strings: map[string]Value{}}
	c.chunk = &Chunk{name: source.Name, library: source.Library, envInCell: inCell(file.Env), globals: map[string]int{}, assigned: c.plan.assigned}
	for _, use := range slices.Backward(file.Env.Uses) {
		c.chunk.globals[use.Name] = use.Line()
	}
	// Instructions that can raise nothing all have the first site.
	c.chunk.sites = []*site{{function: &functionInfo{chunk: c.chunk, name: "?"}}}
	if source.Cover {
		c.chunk.hits = map[int]*int{}
	}
	c.chunk.proto, _ = c.function(file.Main)
	return c.chunk, nil
}

// intern gives equal strings one address, which makes comparing them quick.
func (c *compiler) intern(s string) Value {
	v, ok := c.strings[s]
	if !ok {
		v = String(s)
		c.strings[s] = v
	}
	return v
}

func (c *compiler) nameOf(fn *syntax.Function) string {
	if fn == c.main {
		return "main chunk"
	}
	return cmp.Or(fn.Name, "function")
}

// countHit returns what counts a statement's line, or nil. Of the statements on
// a line only the first counts.
func (c *compiler) countHit(s syntax.Stmt) effect {
	if c.chunk.hits == nil || c.chunk.hits[s.Line()] != nil || isLabel(s) {
		return nil
	}
	hits := new(int)
	c.chunk.hits[s.Line()] = hits
	return func(*Thread) flow { *hits++; return goesOn }
}

// Function returns the chunk as a function whose globals are the fields of env.
func (c *Chunk) Function(env Value) *Function {
	holder := unbox(env)
	if c.envInCell {
		holder = operand{ref: &cell{value: holder}}
	}
	return newClosure(c.proto, []operand{holder})
}

// Expects returns the first line that reads a global which the chunk never
// assigns, or 0.
func (c *Chunk) Expects(global string) int {
	if c.assigned[global] {
		return 0
	}
	return c.globals[global]
}

// Assigns reports whether the chunk has an assignment to a global.
func (c *Chunk) Assigns(global string) bool { return c.assigned[global] }

// TakeCoverage returns each line that can run, with its hits since the last call.
func (c *Chunk) TakeCoverage() []protocol.LineHits {
	var lines []protocol.LineHits
	for _, line := range slices.Sorted(maps.Keys(c.hits)) {
		lines = append(lines, protocol.LineHits{Line: line, Hits: *c.hits[line]})
		*c.hits[line] = 0
	}
	return lines
}

func chunkOf(fn *Function) *Chunk {
	constants := fn.Proto.Constants
	return constants[len(constants)-1].(*Chunk)
}
