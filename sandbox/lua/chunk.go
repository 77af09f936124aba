package lua

import (
	"maps"
	"slices"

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
	name     string
	loaded   bool // it came from load
	library  bool
	main     *body
	globals  map[string]int // the first line that uses each
	assigned map[string]bool
	hits     map[int]*hits // by line; nil unless it counts coverage
}

// hits counts the runs of the first statement on a line.
type hits struct {
	stmt  syntax.Stmt
	count int
}

// compiler is what the functions of a chunk share.
type compiler struct {
	dialect Dialect
	chunk   *Chunk
	bodies  map[*syntax.Function]*body
	strings map[string]Value
}

// Compile parses a script, and leaves each function to be compiled at its first call.
// The failure is a syntax error or one of m's ceilings.
func Compile(m *meter.Meter, source Source) (chunk *Chunk, failure *protocol.Failure) {
	var err *syntax.Error
	if failure = m.Catch(func() { chunk, err = compile(m, source, syntax.Parse) }); err != nil {
		failure = &protocol.Failure{Kind: protocol.KindSyntax, Message: err.Message, Line: err.Line}
	}
	return chunk, failure
}

type parser func(*meter.Meter, string, Dialect) (*syntax.File, *syntax.Error)

func compile(m *meter.Meter, source Source, parse parser) (*Chunk, *syntax.Error) {
	file, err := parse(m, source.Text, source.Dialect)
	if err != nil {
		return nil, err
	}
	chunk := &Chunk{name: source.Name, library: source.Library, globals: map[string]int{}, assigned: map[string]bool{}}
	c := &compiler{dialect: source.Dialect, chunk: chunk, bodies: map[*syntax.Function]*body{}, strings: map[string]Value{}}
	chunk.main = c.body(file.Main)
	for _, use := range slices.Backward(file.Env.Uses) {
		chunk.globals[use.Name] = use.Line()
		if use.Assigned {
			chunk.assigned[use.Name] = true
		}
	}
	if source.Cover {
		chunk.hits = map[int]*hits{}
		syntax.Walk(file.Main, func(node syntax.Node) bool {
			if s, ok := node.(syntax.Stmt); ok && chunk.hits[s.Line()] == nil && !isLabel(s) {
				chunk.hits[s.Line()] = &hits{stmt: s}
			}
			return true
		})
	}
	return chunk, nil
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

// countHit returns what counts a statement's line, or nil.
func (c *compiler) countHit(s syntax.Stmt) effect {
	line := c.chunk.hits[s.Line()]
	if line == nil || line.stmt != s {
		return nil
	}
	return func(*Thread) flow { line.count++; return goesOn }
}

// Function returns the chunk as a function whose globals are the fields of env.
func (c *Chunk) Function(env Value) *Function {
	holder := unbox(env)
	if inCell(c.main.source.Captures[0]) {
		holder = objectOperand(&cell{value: holder})
	}
	return &Function{body: c.main, captured: []operand{holder}}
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
		lines = append(lines, protocol.LineHits{Line: line, Hits: c.hits[line].count})
		c.hits[line].count = 0
	}
	return lines
}
