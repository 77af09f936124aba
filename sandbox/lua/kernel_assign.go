package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func set(to target, value source) effect {
	if to.store == nil && value.eval != nil {
		return func(t *Thread) flow {
			o := value.eval(t)
			t.frame[to.slot] = o
			return goesOn
		}
	}
	return func(t *Thread) flow { to.set(t, value.get(t)); return goesOn }
}

func (k *kernel) local(s *syntax.Local) (all steps) {
	var from []source
	if len(s.Values) == len(s.Vars) {
		for _, e := range s.Values {
			from = append(from, k.expr(e))
		}
		for i, to := range k.declareAll(s.Vars) {
			all = append(all, set(to, from[i]))
		}
		return all
	}
	gather, first := k.gather(s.Values, len(s.Vars))
	all = append(all, asEffect(gather))
	for i, to := range k.declareAll(s.Vars) {
		all = append(all, set(to, source{slot: first + i}))
	}
	return all
}

func asEffect(run func(*Thread)) effect { return func(t *Thread) flow { run(t); return goesOn } }

func (k *kernel) localFunction(s *syntax.LocalFunction) steps {
	initialise := k.declare(s.Var)
	if !inCell(s.Var) {
		return steps{set(initialise, source{eval: k.closure(s.Func, s.Var)})}
	}
	return steps{set(initialise, constant(Nil)), set(k.write(s.Var), source{eval: k.closure(s.Func, nil)})}
}

// asTarget spells a global as the field that it is.
func asTarget(e syntax.Expr) syntax.Expr {
	if name, ok := e.(*syntax.Name); ok && name.Var == nil {
		return globalField(name)
	}
	return e
}

// assign evaluates the parts of the targets, then the values, and stores from the last to the first.
func (k *kernel) assign(s *syntax.Assign) (all steps) {
	line := int(s.End.Line)
	if fn, ok := s.Values[0].(*syntax.Function); ok && fn.Name != "" {
		line = s.Line()
	}
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		return steps{k.assignOne(asTarget(s.Targets[0]), k.expr(s.Values[0]), line)}
	}
	targets := make([]syntax.Expr, len(s.Targets))
	for i, e := range s.Targets {
		targets[i] = asTarget(e)
		all = append(all, k.settle(operands(targets[i]), s.Targets)...)
	}
	from := make([]source, len(targets))
	if last := len(targets) - 1; len(s.Values) == len(targets) {
		for i, e := range s.Values {
			if from[i] = k.expr(e); i < last {
				slot := k.reserve(1)
				all, from[i] = append(all, set(target{slot: slot}, from[i])), source{slot: slot}
			}
		}
	} else {
		gather, first := k.gather(s.Values, len(targets))
		all = append(all, asEffect(gather))
		for i := range from {
			from[i] = source{slot: first + i}
		}
	}
	for i, e := range slices.Backward(targets) {
		all = append(all, k.assignOne(e, from[i], line))
	}
	return all
}

// settle evaluates into slots those parts that a call, or an assignment to the targets, could change.
func (k *kernel) settle(parts, targets []syntax.Expr) (all steps) {
	for _, part := range parts {
		name, _ := part.(*syntax.Name)
		assigned := name != nil && slices.ContainsFunc(targets, func(e syntax.Expr) bool {
			other, ok := e.(*syntax.Name)
			return ok && other.Var == name.Var
		})
		if assigned || !k.isFixed(part) {
			value, slot := k.expr(part), k.reserve(1)
			all = append(all, set(target{slot: slot}, value))
			k.know(part, slot)
		}
	}
	return all
}

func (k *kernel) assignOne(e syntax.Expr, value source, line int) effect {
	if index, ok := e.(*syntax.Index); ok {
		return k.setIndex(index, value, line)
	}
	return set(k.write(e.(*syntax.Name).Var), value)
}

func (k *kernel) compoundAssign(s *syntax.CompoundAssign) steps {
	all := k.settle(operands(s.Target), nil)
	value := k.expr(&syntax.Binary{Span: s.Span, Op: s.Op, At: s.Start, Left: s.Target, Right: s.Value})
	return append(all, k.assignOne(asTarget(s.Target), value, s.Line()))
}
