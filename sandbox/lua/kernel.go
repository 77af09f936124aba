package lua

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// A kernel is a tree of Go closures that does the work of a whole function or, in
// lowered code, of an expression or a run of statements. Its variables live in a
// frame of the thread's slots. Lowered code passes it the registers that it reads,
// and takes back those that it sets.
type kernel struct {
	*lowering
	end int32 // where its source ends

	// The frame has size slots. Those below used are taken, and those below kept stay so.
	size, used, kept int

	given     map[syntax.Expr]int // parts that have been evaluated beforehand
	slots     map[*syntax.Variable]int
	registers map[string]int
	jumps     map[*syntax.Label]flow
	hoisted   *hoisted // nil outside loops
	// The arguments are the given parts and then the registers.
	parts, reads     []argument
	declared, writes []argument
}

// argument ties an expression of lowered code to a slot.
type argument struct {
	expr ast.Expr
	slot int
}

// The pieces of a kernel. A call can move the frame, so none may index t.frame
// in an expression that also runs another.
type (
	eval   func(t *Thread) operand
	test   func(t *Thread) bool
	store  func(t *Thread, o operand)
	effect func(t *Thread) flow
)

// flow says how a statement ended.
type flow int

const (
	goesOn flow = iota
	continued
	broke
	returned // with the results staged
	jumped   // this and each one above stand for a label
)

func (l *lowering) newKernel(end syntax.Pos) *kernel {
	return &kernel{lowering: l, end: end.Offset, slots: map[*syntax.Variable]int{}, registers: map[string]int{}}
}

// reserve returns the first of n slots, which are free again after their scope.
func (k *kernel) reserve(n int) int {
	k.used += n
	k.size = max(k.size, k.used)
	return k.used - n
}

// keep returns a slot that nothing else in the kernel uses.
func (k *kernel) keep() int {
	k.size++
	k.used, k.kept = k.size, k.size
	return k.size - 1
}

// release frees the slots reserved since that many were used.
func (k *kernel) release(used int) { k.used = max(used, k.kept) }

// give has gopher-lua evaluate a part.
func (k *kernel) give(part syntax.Expr, lowered ast.Expr) {
	k.know(part, k.keep())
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
		k.registers[name] = k.keep()
		k.reads = append(k.reads, argument{ident(name), k.registers[name]})
	}
	return k.registers[name]
}

// call returns the lowered call of the kernel. Its results are what body stages,
// and then the registers that it declares or writes.
func (k *kernel) call(line int, body effect) *ast.FuncCallExpr {
	args, inputs := splitArguments(slices.Concat(k.parts, k.reads))
	_, outputs := splitArguments(slices.Concat(k.declared, k.writes))
	size := k.size
	run := func(t *Thread) int {
		outer, base := t.base, t.top
		t.growTo(base + size)
		t.base, t.top, t.frame = base, base+size, t.slots[base:]
		for i, slot := range inputs {
			t.frame[slot] = unbox(t.state.Get(i + 1))
		}
		body(t)
		for _, slot := range outputs {
			t.stage(t.frame[slot])
		}
		count := t.handOver(base + size)
		t.dropTo(base)
		t.base, t.frame = outer, t.slots[outer:]
		return count
	}
	return k.callAt(k.site(line), k.constant(newHelper(run)), args...)
}

// results is [kernel.call] for a kernel that only gives values.
func (k *kernel) results(line int, stage func(*Thread)) *ast.FuncCallExpr {
	k.declared, k.writes = nil, nil
	return k.call(line, func(t *Thread) flow { stage(t); return returned })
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
