package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// A kernel is one Go function that does the work of an expression or of a run
// of statements. Lowered code passes it the registers that it reads, and takes
// back those that it sets. In between they live in the thread's slots.
type kernel struct {
	*lowering
	end int32 // where its source ends

	size      int
	given     map[syntax.Expr]int // parts that gopher-lua evaluates beforehand
	slots     map[*syntax.Variable]int
	registers map[string]int
	// The arguments are the given parts and then the registers.
	parts, reads     []argument
	declared, writes []argument
}

// argument ties an expression of lowered code to a slot.
type argument struct {
	expr ast.Expr
	slot int
}

// The pieces of a kernel.
type (
	eval   func(t *Thread) operand
	test   func(t *Thread) bool
	store  func(t *Thread, o operand)
	effect func(t *Thread) flow
)

// flow says how a statement ended.
type flow uint8

const (
	goesOn flow = iota
	broke
	continued
	returned
)

func (l *lowering) newKernel(end syntax.Pos) *kernel {
	return &kernel{lowering: l, end: end.Offset, slots: map[*syntax.Variable]int{}, registers: map[string]int{}}
}

// reserve returns the first of n new slots.
func (k *kernel) reserve(n int) int {
	k.size += n
	return k.size - n
}

// give has gopher-lua evaluate a part.
func (k *kernel) give(part syntax.Expr, lowered ast.Expr) {
	k.know(part, k.reserve(1))
	k.parts = append(k.parts, argument{lowered, k.given[part]})
}

// know notes that a part has been evaluated into a slot.
func (k *kernel) know(part syntax.Expr, slot int) {
	if k.given == nil {
		k.given = map[syntax.Expr]int{}
	}
	k.given[part] = slot
}

// register returns the slot of a register of lowered code.
func (k *kernel) register(name string) int {
	if _, ok := k.registers[name]; !ok {
		k.registers[name] = k.reserve(1)
		k.reads = append(k.reads, argument{ident(name), k.registers[name]})
	}
	return k.registers[name]
}

// call returns the lowered call of the kernel. Its results are what body pushes,
// and then the registers that it declares or writes.
func (k *kernel) call(line int, body effect) *ast.FuncCallExpr {
	args, inputs := splitArguments(slices.Concat(k.parts, k.reads))
	_, outputs := splitArguments(slices.Concat(k.declared, k.writes))
	size := k.size
	run := func(t *Thread) int {
		outer, base := t.base, len(t.slots)
		t.slots, t.base = slices.Grow(t.slots, size)[:base+size], base
		for i, slot := range inputs {
			t.slots[base+slot] = unbox(t.state.Get(i + 1))
		}
		body(t)
		for _, slot := range outputs {
			t.Push(t.slots[base+slot].box())
		}
		clear(t.slots[base:])
		t.slots, t.base, t.at = t.slots[:base], outer, nil
		return t.NumArgs() - len(inputs)
	}
	return k.callAt(k.site(line), k.constant(newHelper(run)), args...)
}

// results is [kernel.call] for a kernel that only gives values.
func (k *kernel) results(line int, push func(*Thread)) *ast.FuncCallExpr {
	k.declared, k.writes = nil, nil
	return k.call(line, func(t *Thread) flow { push(t); return returned })
}

// statements is [kernel.call] as lowered statements.
func (k *kernel) statements(line int, body effect) []ast.Stmt {
	call := k.call(line, body)
	targets, _ := splitArguments(slices.Concat(k.declared, k.writes))
	if len(targets) == 0 {
		return []ast.Stmt{&ast.FuncCallStmt{Expr: call}}
	}
	assign := &ast.AssignStmt{Lhs: targets, Rhs: []ast.Expr{call}}
	if len(k.declared) == 0 {
		return []ast.Stmt{assign}
	}
	declare := &ast.LocalAssignStmt{Exprs: []ast.Expr{call}}
	for _, target := range targets[:len(k.declared)] {
		declare.Names = append(declare.Names, target.(*ast.IdentExpr).Value)
	}
	if len(k.writes) == 0 {
		return []ast.Stmt{declare}
	}
	declare.Exprs = nil
	return []ast.Stmt{declare, assign}
}

func splitArguments(list []argument) (exprs []ast.Expr, slots []int) {
	for _, a := range list {
		exprs, slots = append(exprs, a.expr), append(slots, a.slot)
	}
	return exprs, slots
}

// slot is a place that stays valid only until the next call or evaluation.
func (t *Thread) slot(n int) *operand { return &t.slots[t.base+n] }

func readSlot(n int) eval   { return func(t *Thread) operand { return *t.slot(n) } }
func writeSlot(n int) store { return func(t *Thread, o operand) { *t.slot(n) = o } }
