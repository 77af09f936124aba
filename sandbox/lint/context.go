package lint

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// context is the most that a function may do, over all the ways to reach it.
type context struct {
	tier   hostapi.Tier
	awaits bool
	// from names where the tier comes from: an event, or "" for top-level code.
	from string
}

var anywhere = context{tier: hostapi.LowLevel, awaits: true}

// handler returns the function behind an expression, and whether async wraps it.
func (s *script) handler(e syntax.Expr) (fn *syntax.Function, async bool) {
	e = s.resolve(e)
	if name, call := s.called(e); name == "async" && len(call.Args) > 0 {
		e, async = s.resolve(call.Args[0]), true
	}
	fn, _ = e.(*syntax.Function)
	return fn, async
}

// listening returns the event of a call of listenEdit, if it is written out.
func (s *script) listening(call *syntax.Call) (*syntax.String, bool) {
	if name, _ := s.called(call); name != "listenEdit" || len(call.Args) < 2 {
		return nil, false
	}
	event, ok := s.resolve(call.Args[0]).(*syntax.String)
	return event, ok
}

// contexts follows direct calls from each event. A function that it lacks is never reached.
func (s *script) contexts() map[*syntax.Function]context {
	type step struct {
		to    *syntax.Function
		async bool
	}
	all, steps := map[*syntax.Function]context{}, map[*syntax.Function][]step{}
	var reach func(fn *syntax.Function, c context)
	reach = func(fn *syntax.Function, c context) {
		old, seen := all[fn]
		if c.awaits = c.awaits || old.awaits; seen && old.tier >= c.tier {
			c.tier, c.from = old.tier, old.from
		}
		if s.meter.Poll(); fn == nil || seen && c == old {
			return
		}
		all[fn] = c
		for _, next := range steps[fn] {
			reach(next.to, context{c.tier, c.awaits || next.async, c.from})
		}
	}
	type root struct {
		fn *syntax.Function
		context
	}
	roots := []root{{s.file.Main, context{awaits: true}}}
	for node := range s.parents {
		e, isExpr := node.(syntax.Expr)
		if !isExpr || s.isTarget(e) {
			continue
		}
		fn, async := s.handler(e)
		if fn == nil {
			continue
		}
		switch parent := s.parents[e].(type) {
		case *syntax.Local, *syntax.LocalFunction, *syntax.Paren:
		case *syntax.Assign:
			target := parent.Targets[min(slices.Index(parent.Values, e), len(parent.Targets)-1)]
			name, isGlobal := key(target).(string)
			isTrigger := isGlobal && hostapi.EventNamed(name).Name == name
			switch {
			case key(target) == nil || len(s.values[key(target)]) > 1 || isTrigger && (s.dynamic || s.reads["_G"] != nil):
				roots = append(roots, root{fn, anywhere})
			case isGlobal && (!isTrigger || s.reads[name] == nil):
				roots = append(roots, root{fn, context{hostapi.LowLevel, async, name}})
			}
		case *syntax.Call:
			name, _ := s.called(parent)
			if event, ok := s.listening(parent); ok {
				roots = append(roots, root{fn, context{hostapi.EventNamed(event.Value).Tier, true, event.Value}})
			} else if owner := s.owner(parent); parent.Func == e || name == "pcall" && parent.Args[0] == e {
				steps[owner] = append(steps[owner], step{fn, async})
			} else if name != "async" {
				roots = append(roots, root{fn, anywhere})
			}
		default:
			roots = append(roots, root{fn, anywhere})
		}
	}
	slices.SortFunc(roots, func(a, b root) int { return int(a.fn.Start.Offset - b.fn.Start.Offset) })
	for _, r := range roots {
		reach(r.fn, r.context)
	}
	return all
}
