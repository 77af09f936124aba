package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// script is a parsed script, indexed for the checks.
type script struct {
	meter   *meter.Meter
	request *protocol.CheckRequest
	file    *syntax.File

	parents map[syntax.Node]syntax.Node
	calls   []*syntax.Call
	// values lists what is assigned to each local, and to each global by name.
	// Nil stands for a value that cannot be told.
	values map[any][]syntax.Expr
	// reads lists the uses of each of those that are not assignments.
	reads map[any][]*syntax.Name
	// dynamic is set if the script may make globals under names that it computes.
	dynamic bool

	findings []protocol.Finding
}

func checkScript(m *meter.Meter, req *protocol.CheckRequest) []protocol.Finding {
	s := &script{
		meter: m, request: req,
		parents: map[syntax.Node]syntax.Node{}, values: map[any][]syntax.Expr{}, reads: map[any][]*syntax.Name{},
	}
	dialect := syntax.Lua54
	if req.Luau {
		dialect = syntax.Luau
	}
	var err *syntax.Error
	if s.file, err = syntax.Parse(m, req.Script.Source, dialect); err != nil {
		s.reportAt(err.Pos, "syntax", fault, "correct it; until then none of the script runs", "%s", err.Message)
	}
	if err != nil || req.Luau {
		return s.findings
	}
	s.index(s.file.Main)
	s.checkGlobals()
	s.checkHandlerNames()
	s.checkCalls(s.contexts())
	return slices.DeleteFunc(s.findings, s.silenced)
}

// silenced looks for a comment on a finding's line, or alone on the line above.
func (s *script) silenced(f protocol.Finding) bool {
	return slices.ContainsFunc(s.file.Comments, func(c syntax.Comment) bool {
		above := int(c.End.Line) == f.Line-1 && strings.TrimSpace(s.lineUpTo(c.Start)) == ""
		return (above || c.Line() == f.Line) && silences(c.Text, f.ID)
	})
}

func (s *script) lineUpTo(at syntax.Pos) string {
	source := s.request.Script.Source
	end := min(int(at.Offset), len(source))
	return source[max(end-int(at.Column)+1, 0):end]
}

func (s *script) report(node syntax.Node, id string, severity protocol.Severity, fix, format string, args ...any) {
	s.reportAt(node.Range().Start, id, severity, fix, format, args...)
}

func (s *script) reportAt(at syntax.Pos, id string, severity protocol.Severity, fix, format string, args ...any) {
	if len(s.findings) < 2*maxFindings {
		s.findings = append(s.findings, protocol.Finding{
			ID: id, Severity: severity, Line: int(at.Line), Column: utf8.RuneCountInString(s.lineUpTo(at)) + 1,
			Message: fmt.Sprintf(format, args...), Fix: fix,
		})
	}
}

// key identifies what an expression names: a local, a global, or nil for neither.
func key(e syntax.Expr) any {
	switch e := e.(type) {
	case *syntax.Name:
		if e.Var != nil {
			return e.Var
		}
		return e.Name
	case *syntax.Index:
		if name, ok := e.Key.(*syntax.String); ok && (key(e.Object) == "_G" || isEnv(e.Object)) {
			return name.Value
		}
	}
	return nil
}

func isEnv(e syntax.Expr) bool {
	name, ok := e.(*syntax.Name)
	return ok && name.Name == "_ENV"
}

func valueAt(values []syntax.Expr, i int) syntax.Expr {
	if i < len(values) {
		return values[i]
	}
	return nil
}

func (s *script) index(parent syntax.Node) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		if s.meter.Poll(); node != parent {
			s.parents[node] = parent
			s.note(node)
			s.index(node)
		}
		return node == parent
	})
}

func (s *script) note(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Call:
		s.calls = append(s.calls, n)
	case *syntax.LocalFunction:
		s.values[n.Var] = append(s.values[n.Var], n.Func)
	case *syntax.Local:
		for i, v := range n.Vars {
			if len(n.Values) > 0 {
				s.values[v] = append(s.values[v], valueAt(n.Values, i))
			}
		}
	case *syntax.Assign:
		for i, target := range n.Targets {
			s.values[key(target)] = append(s.values[key(target)], valueAt(n.Values, i))
		}
	case *syntax.Name:
		if !s.isTarget(n) {
			s.reads[key(n)] = append(s.reads[key(n)], n)
		}
		index, _ := s.parents[n].(*syntax.Index)
		readsField := index != nil && index.Object == n && (key(index) != nil || !s.isTarget(index))
		s.dynamic = s.dynamic || key(n) == "load" || (key(n) == "_G" || isEnv(n)) && !readsField
	}
}

func (s *script) isTarget(e syntax.Expr) bool {
	assign, ok := s.parents[e].(*syntax.Assign)
	return ok && slices.Contains(assign.Targets, e)
}

// owner returns the function in which a node stands.
func (s *script) owner(node syntax.Node) *syntax.Function {
	for {
		node = s.parents[node]
		if fn, ok := node.(*syntax.Function); ok || node == nil {
			return fn
		}
	}
}

// resolve follows names that are assigned once to the expression behind them.
func (s *script) resolve(e syntax.Expr) syntax.Expr {
	const farthest = 8
	for range farthest {
		if paren, ok := e.(*syntax.Paren); ok {
			e = paren.Inner
		} else if values := s.values[key(e)]; key(e) != nil && len(values) == 1 && values[0] != nil {
			e = values[0]
		}
	}
	return e
}

// global returns the name of the app's own global that e stands for, or "".
func (s *script) global(e syntax.Expr) string {
	name, _ := key(s.resolve(e)).(string)
	if s.values[name] != nil {
		return ""
	}
	return name
}

// called is [script.global] for the function of a call.
func (s *script) called(e syntax.Expr) (string, *syntax.Call) {
	if call, ok := e.(*syntax.Call); ok && call.Method == nil {
		return s.global(call.Func), call
	}
	return "", nil
}
