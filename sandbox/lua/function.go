package lua

import (
	"slices"

	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// Function is a Lua function or a [GoFunc].
type Function struct {
	inGo GoFunc

	body     *body
	captured []operand       // the values or cells of body.source.Captures
	lowered  *glua.LFunction // made when gopher-lua first has to call it
}

// GoFunc is a function written in Go. It reads its arguments from t, pushes its
// results and returns their count, most simply with [Thread.Return].
type GoFunc func(t *Thread) int

// NewFunction makes fn a value. The value belongs to no VM, so a library can be
// built once for all. A bad argument's message takes the function's name from
// the call, as in Lua.
func NewFunction(fn GoFunc) *Function { return &Function{inGo: fn} }

// Type makes it a [Value].
func (*Function) Type() glua.LValueType { return glua.LTFunction }
func (*Function) String() string        { return "function" }

// IsGo reports whether f is a [GoFunc].
func (f *Function) IsGo() bool { return f.body == nil }

// body is what the closures of one function in the source share. Each of its two
// forms is compiled when it is first needed: an event calls few of a script's functions.
type body struct {
	*compiler
	source *syntax.Function
	entry  *site

	// steps is the function as one kernel, once size is not 0. Its frame has that many
	// slots, and starts with the function, its parameters and any "...".
	steps steps
	size  int

	// proto is the function as gopher-lua runs it. Its lines are indexes into sites.
	proto *glua.FunctionProto
	sites []*site
}

func (c *compiler) body(fn *syntax.Function) *body {
	b := c.bodies[fn]
	if b == nil {
		b = &body{compiler: c, source: fn}
		b.entry = &site{function: b, line: fn.Line()}
		c.bodies[fn] = b
	}
	return b
}

func (b *body) name() string {
	switch {
	case b == b.chunk.main:
		return "main chunk"
	case b.source.Name == "":
		return "function"
	}
	return b.source.Name
}

func (b *body) compileKernel(t *Thread) {
	k := b.newLowering(t).newKernel(b.source.End)
	k.register(capturedRegister)
	var first steps
	for _, v := range b.source.Params {
		if to := k.declare(v); inCell(v) {
			first = append(first, set(to, source{slot: k.slots[v]}))
		}
	}
	if b.source.IsVararg {
		k.register(varargsRegister)
	}
	b.steps = slices.Concat(first, k.block(b.source.Body.Stmts))
	b.size = k.size
}

// takeArguments leaves a frame with the arguments that the function names.
func (b *body) takeArguments(t *Thread, base int) {
	end := base + 1 + len(b.source.Params)
	extra := t.slots[end:max(end, t.top)]
	var varargs operand
	if b.source.IsVararg {
		varargs = objectOperand(&record{items: slices.Clone(extra)})
	}
	clear(extra)
	t.slots[end] = varargs
}
