package lua

import (
	"slices"
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// The registers that hold a function's records.
const (
	capturedRegister = "captured"
	spilledRegister  = "spilled"
	varargsRegister  = "varargs"
)

// maxRegisterVariables keeps a frame under gopher-lua's 200 registers even when
// a kernel takes every variable as an argument.
const maxRegisterVariables = 40

// maxNativeCalls bounds the calls in a function that gopher-lua makes, since
// its compiler takes quadratic time in a function's constants.
const maxNativeCalls = 1000

// lowering turns one function into gopher-lua's syntax tree.
type lowering struct {
	*compiler
	source *syntax.Function
	info   *functionInfo
	huge   bool // it has more than maxNativeCalls

	constants  []Value
	places     map[*syntax.Variable]place
	captured   []*syntax.Variable
	spilled    int
	hasVarargs bool

	names  int // made so far
	active int // registers in scope
	open   int // to-be-closed values in scope
	loop   *loop
	labels map[*syntax.Label]label
}

// place is where a variable, or its cell, lives between kernels.
type place struct {
	register string
	inRecord bool
	index    int
}

// function compiles a function, and lists the variables that it captures.
func (c *compiler) function(fn *syntax.Function) (*glua.FunctionProto, []*syntax.Variable) {
	l := &lowering{compiler: c, source: fn, places: map[*syntax.Variable]place{}}
	l.info = &functionInfo{chunk: c.chunk, name: c.nameOf(fn)}
	calls := 0
	eachCall(fn, func(*syntax.Call) { calls++ })
	l.huge = calls > maxNativeCalls

	params := l.newRegisters(len(fn.Params))
	body := append(l.adopt(fn.Params, params), l.block(fn.Body.Stmts, true, nil)...)
	if size := l.spilled; size > 0 {
		allocate := newHelper(func(t *Thread) int { return t.Return(&record{items: make([]operand, size)}) })
		body = slices.Insert(body, 0, local(spilledRegister, l.callAt(l.site(fn.Line()), l.constant(allocate))))
	}
	if l.hasVarargs {
		body = slices.Insert(body, 0, local(varargsRegister, l.callAt(l.site(fn.Line()), l.constant(helpers().pack), &ast.Comma3Expr{})))
	}
	lowered := &ast.FunctionExpr{ParList: &ast.ParList{Names: params, HasVargs: l.hasVarargs}, Stmts: body}
	outer, err := glua.Compile([]ast.Stmt{local(capturedRegister, &ast.NilExpr{}), &ast.ReturnStmt{Exprs: []ast.Expr{lowered}}}, "")
	if err != nil {
		panic(&syntax.Error{Message: "function or expression needs too many registers", Line: fn.Line(), Pos: fn.Start})
	}
	proto := outer.FunctionPrototypes[0]
	for i, placeholder := range proto.Constants {
		proto.Constants[i] = l.constants[int(placeholder.(glua.LNumber))]
	}
	proto.Constants = append(proto.Constants, c.chunk)
	return trimmed(proto), l.captured
}

// trimmed keeps what the VM reads. The compiler leaves each function 18 KiB of spare room.
func trimmed(p *glua.FunctionProto) *glua.FunctionProto {
	return &glua.FunctionProto{
		NumUpvalues: p.NumUpvalues, NumParameters: p.NumParameters, IsVarArg: p.IsVarArg, NumUsedRegisters: p.NumUsedRegisters,
		Code: slices.Clone(p.Code), Constants: slices.Clone(p.Constants), DbgSourcePositions: slices.Clone(p.DbgSourcePositions),
	}
}

// newClosure returns a function whose one upvalue is the record of its captures.
// The upvalue is born closed, so no error or jump can leave it on a dead register.
func newClosure(proto *glua.FunctionProto, captured []operand) *Function {
	c := &struct {
		function Function
		upvalue  glua.Upvalue
		upvalues [1]*glua.Upvalue
		captured record
	}{}
	c.captured.items, c.upvalues[0] = captured, &c.upvalue
	c.upvalue.SetValue(&c.captured)
	c.function.Proto, c.function.Upvalues = proto, c.upvalues[:]
	return &c.function
}

func (l *lowering) placeOf(v *syntax.Variable) place {
	if _, ok := l.places[v]; !ok {
		l.places[v] = place{capturedRegister, true, len(l.captured)}
		l.captured = append(l.captured, v)
	}
	return l.places[v]
}

func (l *lowering) spill(v *syntax.Variable) {
	l.places[v] = place{spilledRegister, true, l.spilled}
	l.spilled++
}

func (l *lowering) varargs() string {
	l.hasVarargs = true
	return varargsRegister
}

func (l *lowering) hasRoom(n int) bool { return l.active+n <= maxRegisterVariables }

func (l *lowering) newName() string {
	l.names++
	return "v" + strconv.Itoa(l.names)
}

func (l *lowering) newRegister() string {
	l.active++
	return l.newName()
}

func (l *lowering) newRegisters(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = l.newRegister()
	}
	return names
}

// adopt makes variables of registers that gopher-lua has filled.
func (l *lowering) adopt(vars []*syntax.Variable, registers []string) []ast.Stmt {
	for i, v := range vars {
		l.places[v] = place{register: registers[i]}
	}
	if !slices.ContainsFunc(vars, inCell) {
		return nil
	}
	return l.move(vars, registers)
}

// move initialises variables, which have their places, from registers.
func (l *lowering) move(vars []*syntax.Variable, registers []string) []ast.Stmt {
	k := l.newKernel(syntax.Pos{})
	slots, stores := make([]int, len(vars)), make([]store, len(vars))
	for i, v := range vars {
		slots[i], stores[i] = k.register(registers[i]), k.initialise(v)
	}
	return k.statements(vars[0].Line(), func(t *Thread) flow {
		for i, store := range stores {
			store(t, *t.slot(slots[i]))
		}
		return goesOn
	})
}

// constant stands for any value. gopher-lua's tree has no node for that, so it
// is a number until the function is compiled.
func (l *lowering) constant(v Value) ast.Expr {
	l.constants = append(l.constants, v)
	return &ast.NumberExpr{Value: strconv.Itoa(len(l.constants) - 1)}
}

// lineOf returns what lowered code has for the line of a site.
func (l *lowering) lineOf(at *site) int {
	l.chunk.sites = append(l.chunk.sites, at)
	return len(l.chunk.sites) - 1
}

func (l *lowering) callAt(at *site, fn ast.Expr, args ...ast.Expr) *ast.FuncCallExpr {
	call := &ast.FuncCallExpr{Func: fn, Args: args}
	call.SetLine(l.lineOf(at))
	return call
}

func ident(name string) ast.Expr { return &ast.IdentExpr{Value: name} }

func local(name string, value ast.Expr) ast.Stmt {
	return &ast.LocalAssignStmt{Names: []string{name}, Exprs: []ast.Expr{value}}
}
