package lua

import (
	"fmt"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// site is an operation in the source.
type site struct {
	function *body
	line     int
	// operands names the operands; in a call, the first is the function.
	operands [2]origin
	// tail marks a kernel's call that Lua would make in place of the running function.
	tail bool
}

// origin is what Lua calls a value in a message: a kind such as "local", and a name.
type origin struct{ kind, name string }

// position is the prefix of a message that is raised at s, which may be nil.
func (s *site) position() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d: ", s.function.chunk.name, s.line)
}

func (s *site) withoutNames() *site {
	if s == nil {
		return nil
	}
	return &site{function: s.function, line: s.line}
}

func (l *lowering) site(line int, operands ...syntax.Expr) *site {
	s := &site{function: l.body, line: line}
	for i, e := range operands {
		s.operands[i] = l.originOf(e)
	}
	return s
}

func (l *lowering) callSite(e *syntax.Call) *site {
	s := l.site(e.Line(), e.Func)
	if e.Method != nil {
		s.operands[0] = origin{"method", e.Method.Value}
	}
	return s
}

func (l *lowering) iteratorSite(s *syntax.GenericFor) *site {
	at := l.site(s.Values[0].Line())
	at.operands[0] = origin{"for iterator", "for iterator"}
	return at
}

func (l *lowering) originOf(expr syntax.Expr) origin {
	switch e := folded(expr).(type) {
	case *syntax.String:
		return origin{"constant", e.Value}
	case *syntax.Name:
		switch {
		case e.Var == nil:
			return origin{"global", e.Name}
		case e.Var.Owner == l.source:
			return origin{"local", e.Name}
		}
		return origin{"upvalue", e.Name}
	case *syntax.Index:
		from := origin{"field", "?"}
		if object, ok := e.Object.(*syntax.Name); ok && object.Name == "_ENV" {
			from.kind = "global"
		}
		switch key := folded(e.Key).(type) {
		case *syntax.String:
			from.name = key.Value
		case *syntax.Number:
			if !key.IsFloat && uint64(key.Int) <= 255 {
				from = origin{"field", "integer index"}
			}
		}
		return from
	}
	return origin{}
}
