package lua

import (
	"slices"
	"strconv"

	glua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/meter"
)

// The registers that hold a function's lists. The first holds the function itself.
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

// lowering compiles one function, to one kernel or to gopher-lua's syntax tree.
type lowering struct {
	*body
	meter *meter.Meter
	huge  bool // it has more than maxNativeCalls

	constants  []Value
	places     map[*syntax.Variable]place
	spilled    int
	hasVarargs bool
	planned    map[syntax.Stmt]need

	names  int // made so far
	active int // registers in scope
	open   int // to-be-closed values in scope
	loop   *loop
	labels map[*syntax.Label]nativeLabel
}

// place is where a variable, or its cell, lives between kernels.
type place struct {
	register string
	inList   bool
	index    int
}

func (b *body) newLowering(t *Thread) *lowering {
	return &lowering{body: b, meter: t.vm.meter, places: map[*syntax.Variable]place{}}
}

// lower compiles the function for gopher-lua.
func (b *body) lower(t *Thread) {
	l, fn := b.newLowering(t), b.source
	l.planned, l.huge = map[syntax.Stmt]need{}, countCalls(fn) > maxNativeCalls
	b.sites = []*site{b.entry} // for the instructions that have no site of their own

	params := l.newRegisters(len(fn.Params))
	body := append(l.adopt(fn.Params, params), l.block(fn.Body.Stmts, true, nil)...)
	if size := l.spilled; size > 0 {
		allocate := newHelper(func(t *Thread) int {
			t.state.Push(&record{items: make([]operand, size)})
			return 1
		})
		body = slices.Insert(body, 0, local(spilledRegister, l.callAt(b.entry, l.constant(allocate))))
	}
	if l.hasVarargs {
		body = slices.Insert(body, 0, local(varargsRegister, l.callAt(b.entry, l.constant(helpers().pack), &ast.Comma3Expr{})))
	}
	lowered := &ast.FunctionExpr{ParList: &ast.ParList{Names: params, HasVargs: l.hasVarargs}, Stmts: body}
	outer, err := glua.Compile([]ast.Stmt{local(capturedRegister, &ast.NilExpr{}), &ast.ReturnStmt{Exprs: []ast.Expr{lowered}}}, "")
	if err != nil {
		t.Raise(String(b.entry.position() + "function or expression needs too many registers"))
	}
	proto := outer.FunctionPrototypes[0]
	for i, placeholder := range proto.Constants {
		proto.Constants[i] = l.constants[int(placeholder.(glua.LNumber))]
	}
	b.proto = trimmed(proto)
}

// trimmed keeps what the VM reads. The compiler leaves each function 18 KiB of spare room.
func trimmed(p *glua.FunctionProto) *glua.FunctionProto {
	return &glua.FunctionProto{
		NumUpvalues: p.NumUpvalues, NumParameters: p.NumParameters, IsVarArg: p.IsVarArg, NumUsedRegisters: p.NumUsedRegisters,
		Code: slices.Clone(p.Code), Constants: slices.Clone(p.Constants), DbgSourcePositions: slices.Clone(p.DbgSourcePositions),
	}
}

func (l *lowering) placeOf(v *syntax.Variable) place {
	if p, ok := l.places[v]; ok {
		return p
	}
	return place{capturedRegister, true, slices.Index(l.source.Captures, v)}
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
	var moves steps
	for i, v := range vars {
		moves = append(moves, set(k.initialise(v), source{slot: k.register(registers[i])}))
	}
	return k.statements(vars[0].Line(), moves.run)
}

// constant stands for any value. gopher-lua's tree has no node for that, so it
// is a number until the function is compiled.
func (l *lowering) constant(v Value) ast.Expr {
	l.constants = append(l.constants, v)
	return &ast.NumberExpr{Value: strconv.Itoa(len(l.constants) - 1)}
}

// lineOf returns what lowered code has for the line of a site.
func (l *lowering) lineOf(at *site) int {
	l.sites = append(l.sites, at)
	return len(l.sites) - 1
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
