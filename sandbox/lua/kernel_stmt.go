package lua

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

func (k *kernel) block(stmts []syntax.Stmt) effect {
	var effects []effect
	for _, s := range stmts {
		if hit := k.countHit(s); hit != nil {
			effects = append(effects, hit)
		}
		effects = append(effects, k.stmt(s))
	}
	if len(effects) == 1 {
		return effects[0]
	}
	return func(t *Thread) flow {
		for _, e := range effects {
			if f := e(t); f != goesOn {
				return f
			}
		}
		return goesOn
	}
}

func (k *kernel) stmt(stmt syntax.Stmt) effect {
	switch s := stmt.(type) {
	case *syntax.Local:
		return k.local(s)
	case *syntax.LocalFunction:
		return k.localFunction(s)
	case *syntax.Assign:
		return k.assign(s)
	case *syntax.CompoundAssign:
		return k.compoundAssign(s)
	case *syntax.CallStmt:
		call := k.invoke(s.Call, 0)
		return func(t *Thread) flow { call(t); return goesOn }
	case *syntax.Return:
		push := k.push(s.Values, true)
		return func(t *Thread) flow { push(t); return returned }
	case *syntax.Break:
		return func(*Thread) flow { return broke }
	case *syntax.Continue:
		return func(*Thread) flow { return continued }
	case *syntax.Do:
		return k.block(s.Body.Stmts)
	case *syntax.If:
		return k.branch(s)
	case *syntax.While:
		return k.while(s)
	case *syntax.Repeat:
		return k.repeat(s)
	case *syntax.NumericFor:
		return k.numericFor(s)
	}
	return k.genericFor(stmt.(*syntax.GenericFor))
}

func (k *kernel) local(s *syntax.Local) effect {
	if len(s.Vars) == 1 && len(s.Values) == 1 {
		value := k.expr(s.Values[0])
		return k.set(s.Vars[0], value, k.declare(s.Vars[0]))
	}
	gather, first := k.gather(s.Values, len(s.Vars))
	stores := k.declareAll(s.Vars)
	return func(t *Thread) flow {
		gather(t)
		for i, store := range stores {
			store(t, *t.slot(first + i))
		}
		return goesOn
	}
}

func (k *kernel) declareAll(vars []*syntax.Variable) []store {
	stores := make([]store, len(vars))
	for i, v := range vars {
		stores[i] = k.declare(v)
	}
	return stores
}

// set stores a value in a variable, directly if that is a slot.
func (k *kernel) set(v *syntax.Variable, value eval, store store) effect {
	if slot, ok := k.slotOf(v); ok && !inCell(v) {
		return func(t *Thread) flow {
			o := value(t)
			*t.slot(slot) = o
			return goesOn
		}
	}
	return func(t *Thread) flow { store(t, value(t)); return goesOn }
}

func (k *kernel) localFunction(s *syntax.LocalFunction) effect {
	initialise := k.declare(s.Var)
	if !inCell(s.Var) {
		return k.set(s.Var, k.closure(s.Func, s.Var), initialise)
	}
	assign := k.set(s.Var, k.closure(s.Func, nil), k.write(s.Var))
	return func(t *Thread) flow {
		initialise(t, operand{ref: Nil})
		return assign(t)
	}
}

// asField returns an assignment's target as a field, or nil for a variable.
func asField(target syntax.Expr) *syntax.Index {
	if name, ok := target.(*syntax.Name); ok && name.Var == nil {
		return globalField(name)
	}
	index, _ := target.(*syntax.Index)
	return index
}

func (k *kernel) assign(s *syntax.Assign) effect {
	line := int(s.End.Line)
	if fn, ok := s.Values[0].(*syntax.Function); ok && fn.Name != "" {
		line = s.Line()
	}
	if len(s.Targets) == 1 && len(s.Values) == 1 {
		return k.assignOne(s.Targets[0], s.Values[0], line)
	}
	var prepares []func(*Thread)
	stores := make([]store, len(s.Targets))
	for i, target := range s.Targets {
		index := asField(target)
		if index == nil {
			stores[i] = k.write(target.(*syntax.Name).Var)
			continue
		}
		prepare, first := k.prepare(index)
		set := k.setter(index, line)
		prepares = append(prepares, prepare)
		stores[i] = func(t *Thread, o operand) { set(t, *t.slot(first), *t.slot(first + 1), o.box()) }
	}
	gather, first := k.gather(s.Values, len(s.Targets))
	return func(t *Thread) flow {
		for _, prepare := range prepares {
			prepare(t)
		}
		gather(t)
		for i, store := range slices.Backward(stores) {
			store(t, *t.slot(first + i))
		}
		return goesOn
	}
}

// prepare returns what evaluates a target's object and key into two slots.
func (k *kernel) prepare(index *syntax.Index) (run func(*Thread), first int) {
	object, key := k.source(index.Object), k.source(index.Key)
	first = k.reserve(2)
	return func(t *Thread) {
		object, key := both(t, object, key)
		*t.slot(first), *t.slot(first + 1) = object, key
	}, first
}

func (k *kernel) assignOne(target, e syntax.Expr, line int) effect {
	index := asField(target)
	if index == nil {
		v := target.(*syntax.Name).Var
		return k.set(v, k.expr(e), k.write(v))
	}
	object, key, value, set := k.source(index.Object), k.source(index.Key), k.expr(e), k.setter(index, line)
	return func(t *Thread) flow {
		object, key := both(t, object, key)
		set(t, object, key, value(t).box())
		return goesOn
	}
}

func (k *kernel) compoundAssign(s *syntax.CompoundAssign) effect {
	prepare := func(*Thread) {}
	if index, ok := s.Target.(*syntax.Index); ok {
		var first int
		prepare, first = k.prepare(index)
		k.know(index.Object, first)
		k.know(index.Key, first+1)
	}
	value := &syntax.Binary{Span: s.Span, Op: s.Op, At: s.Start, Left: s.Target, Right: s.Value}
	assign := k.assignOne(s.Target, value, s.Line())
	return func(t *Thread) flow {
		prepare(t)
		return assign(t)
	}
}

func (k *kernel) branch(s *syntax.If) effect {
	conds, bodies := make([]test, len(s.Clauses)), make([]effect, len(s.Clauses))
	for i, clause := range s.Clauses {
		conds[i], bodies[i] = k.test(clause.Cond), k.block(clause.Body.Stmts)
	}
	var otherwise effect
	if s.Else != nil {
		otherwise = k.block(s.Else.Stmts)
	}
	return func(t *Thread) flow {
		for i, cond := range conds {
			if cond(t) {
				return bodies[i](t)
			}
		}
		if otherwise == nil {
			return goesOn
		}
		return otherwise(t)
	}
}
