package lua

import (
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// steps are effects that run in turn, for as long as each goes on.
type steps []effect

func (s steps) run(t *Thread) flow {
	for _, step := range s {
		if f := step(t); f != goesOn {
			return f
		}
	}
	return goesOn
}

// block compiles statements whose variables end with them.
func (k *kernel) block(stmts []syntax.Stmt) steps {
	defer k.release(k.used)
	return k.sequence(stmts)
}

func (k *kernel) sequence(stmts []syntax.Stmt) (all steps) {
	var labels map[flow]label
	for _, stmt := range stmts {
		if s, ok := stmt.(*syntax.Label); ok {
			if labels == nil {
				labels = map[flow]label{}
			}
			labels[k.jumpTo(s)] = label{k.site(s.Line()), len(all)}
			continue
		}
		if hit := k.countHit(stmt); hit != nil {
			all = append(all, hit)
		}
		all = append(all, k.stmt(stmt)...)
	}
	if labels != nil {
		return steps{withLabels(all, labels)}
	}
	return all
}

// label is a place among steps.
type label struct {
	at   *site
	step int
}

func (k *kernel) jumpTo(s *syntax.Label) flow {
	if k.jumps == nil {
		k.jumps = map[*syntax.Label]flow{}
	}
	if k.jumps[s] == goesOn {
		k.jumps[s] = jumped + flow(len(k.jumps))
	}
	return k.jumps[s]
}

func withLabels(all steps, labels map[flow]label) effect {
	return func(t *Thread) flow {
		f := all.run(t)
		for f >= jumped {
			to, here := labels[f]
			if !here {
				break
			}
			t.turn(to.at)
			f = all[to.step:].run(t)
		}
		return f
	}
}

func ending(f flow) effect { return func(*Thread) flow { return f } }

func (k *kernel) stmt(stmt syntax.Stmt) steps {
	switch s := stmt.(type) {
	case *syntax.Local:
		return k.local(s)
	case *syntax.LocalFunction:
		return k.localFunction(s)
	}
	defer k.release(k.used)
	switch s := stmt.(type) {
	case *syntax.Assign:
		return k.assign(s)
	case *syntax.CompoundAssign:
		return k.compoundAssign(s)
	case *syntax.Do:
		return k.block(s.Body.Stmts)
	case *syntax.While:
		return k.loop(func() effect { return k.while(s) })
	case *syntax.Repeat:
		return k.loop(func() effect { return k.repeat(s) })
	case *syntax.NumericFor:
		return k.loop(func() effect { return k.numericFor(s) })
	case *syntax.GenericFor:
		return k.loop(func() effect { return k.genericFor(s) })
	}
	return steps{k.control(stmt)}
}

func (k *kernel) control(stmt syntax.Stmt) effect {
	switch s := stmt.(type) {
	case *syntax.CallStmt:
		c := k.callOf(s.Call)
		return func(t *Thread) flow { t.dropTo(c.make(t)); return goesOn }
	case *syntax.Return:
		results := k.values(s.Values, true)
		if results.rest == nil && len(results.single) == 1 {
			result := results.single[0]
			return func(t *Thread) flow { t.stage(result.get(t)); return returned }
		}
		return func(t *Thread) flow { results.stage(t); return returned }
	case *syntax.Break:
		return ending(broke)
	case *syntax.Continue:
		return ending(continued)
	case *syntax.Goto:
		return ending(k.jumpTo(s.Label))
	}
	return k.branch(stmt.(*syntax.If))
}

func (k *kernel) branch(s *syntax.If) effect {
	conds, bodies := make([]test, len(s.Clauses)), make([]steps, len(s.Clauses))
	for i, clause := range s.Clauses {
		conds[i], bodies[i] = k.test(clause.Cond), k.block(clause.Body.Stmts)
	}
	var otherwise steps
	if s.Else != nil {
		otherwise = k.block(s.Else.Stmts)
	}
	if cond, then := conds[0], bodies[0]; len(conds) == 1 {
		return func(t *Thread) flow {
			if cond(t) {
				return then.run(t)
			}
			return otherwise.run(t)
		}
	}
	return func(t *Thread) flow {
		for i, cond := range conds {
			if cond(t) {
				return bodies[i].run(t)
			}
		}
		return otherwise.run(t)
	}
}
