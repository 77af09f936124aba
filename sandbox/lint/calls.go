package lint

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

func (s *script) checkCalls(contexts map[*syntax.Function]context) {
	for _, call := range s.calls {
		s.meter.Poll()
		c, reached := contexts[s.owner(call)]
		if !reached {
			c = anywhere
		}
		name, _ := s.called(call)
		f := hostapi.Lookup(name)
		if awaits := call.Method != nil && call.Method.Value == "await" || f != nil && f.Timing == hostapi.Awaits; awaits && !c.awaits {
			s.report(call, "await-outside-async", fault, "write "+c.from+" = async(function(id) … end)",
				"this has to wait, but %s is not async, so it raises an error", c.from)
		}
		if event, ok := s.listening(call); ok {
			s.checkListener(call, event)
		}
		if text, ok := valueAt(call.Args, 0).(*syntax.String); ok && name == "cbs" {
			for _, found := range checkMacros(s.meter, protocol.Risu, text.Value) {
				s.report(text, found.ID, found.Severity, found.Fix, "%s", found.Message)
			}
		}
		if f != nil && !f.Keyless {
			s.checkAccess(call, f, c, contexts)
		}
	}
	if values := s.values["onStart"]; len(values) == 1 {
		fn, _ := s.handler(values[0])
		for _, e := range returned(fn) {
			if s.mayBeFalse(e, 3) {
				s.report(e, "accidental-stop", warning, `return nothing here, and write "return false" where you mean to stop`,
					"when this is false, onStart cancels the user's message")
			}
		}
	}
}

func (s *script) checkAccess(call *syntax.Call, f *hostapi.Function, c context, contexts map[*syntax.Function]context) {
	switch {
	case c.tier == hostapi.Anyone && f.Tier > hostapi.Anyone:
		s.report(call, "top-level", fault, "move the call into a handler, and pass that handler's id", "%s does nothing in top-level code, which has no id", f.Name)
	case s.lacksID(call, f, contexts):
		s.report(call, "missing-id", fault, "write "+f.Signature(), "%s takes the handler's id first", f.Name)
	case c.tier < f.Tier:
		s.report(call, "wrong-tier", fault, "make the call from a handler such as onOutput", "%s does nothing in an %s listener, which lacks %s access", f.Name, c.from, f.Tier)
	case f.Tier == hostapi.LowLevel && s.request.NoLowLevel:
		s.report(call, "low-level", fault, "switch on low-level access in the card's settings", "%s does nothing, since the card has no low-level access", f.Name)
	}
}

func (s *script) lacksID(call *syntax.Call, f *hostapi.Function, contexts map[*syntax.Function]context) bool {
	required := len(slices.DeleteFunc(slices.Clone(f.Params), func(p hostapi.Param) bool { return p.Optional }))
	if len(call.Args) == 0 {
		return required > 0 || f.Tier > hostapi.Anyone
	}
	short := len(call.Args) <= required
	switch last := call.Args[len(call.Args)-1].(type) {
	case *syntax.Vararg:
		short = false
	case *syntax.Call:
		name, _ := s.called(last)
		short = short && (name == "tostring" || name == "tonumber" || hostapi.Lookup(name) != nil)
	}
	switch first := call.Args[0].(type) {
	case *syntax.String, *syntax.Number, *syntax.Table, *syntax.Nil, *syntax.Bool:
		return short || f.Tier > hostapi.Anyone
	case *syntax.Binary:
		return first.Op == syntax.Concat && (short || f.Tier > hostapi.Anyone)
	case *syntax.Name:
		if v := first.Var; v != nil && v.Owner != nil && slices.Index(v.Owner.Params, v) == 0 && s.isHandler(v.Owner, contexts) {
			return false
		}
		name := strings.ToLower(first.Name)
		return short && !strings.Contains(name, "id") && !strings.Contains(name, "trigger")
	}
	return false
}

// isHandler reports whether the app itself may call a function.
func (s *script) isHandler(fn *syntax.Function, contexts map[*syntax.Function]context) bool {
	_, isArgument := s.parents[fn].(*syntax.Call)
	return isArgument || fn.Name == contexts[fn].from
}

func (s *script) checkListener(call *syntax.Call, event *syntax.String) {
	var edits []string
	for _, e := range hostapi.Events() {
		if e.IsEdit() {
			edits = append(edits, e.Name)
		}
	}
	switch fn, async := s.handler(call.Args[1]); {
	case !slices.Contains(edits, event.Value):
		s.report(call.Args[0], "unknown-event", fault, "use one of "+strings.Join(edits, ", "),
			"listenEdit raises an error for %.80q%s", event.Value, suggest.Hint(event.Value, edits))
	case async:
		s.report(call.Args[1], "async-listener", fault, "remove async: a listener can await as it is", "a listener in async returns a promise, so the app drops its edit")
	case fn != nil && len(returned(fn)) == 0:
		s.report(call.Args[1], "listener-no-return", warning, "end it by returning the value", "this listener returns nothing, which loses the edits of all %s listeners", event.Value)
	}
}

// returned lists the first value of each return statement in a function, which may be nil.
func returned(fn *syntax.Function) (values []syntax.Expr) {
	if fn == nil {
		return nil
	}
	syntax.Walk(fn.Body, func(node syntax.Node) bool {
		if s, ok := node.(*syntax.Return); ok && len(s.Values) > 0 {
			values = append(values, s.Values[0])
		}
		_, isExpr := node.(syntax.Expr)
		return !isExpr
	})
	return values
}

// mayBeFalse reports whether an expression can be false without spelling that out.
func (s *script) mayBeFalse(expr syntax.Expr, depth int) bool {
	switch e := s.resolve(expr).(type) {
	case *syntax.Unary:
		return e.Op == syntax.Not
	case *syntax.Binary:
		if e.Op == syntax.And || e.Op == syntax.Or {
			return depth > 0 && (s.mayBeFalse(e.Right, depth-1) || e.Op == syntax.And && s.mayBeFalse(e.Left, depth-1))
		}
		return e.Op >= syntax.Equal
	case *syntax.Call:
		name, _ := s.called(e)
		if f := hostapi.Lookup(name); name == "pcall" || name == "xpcall" || f != nil && f.Returns == "boolean" && f.Timing == hostapi.Direct {
			return true
		}
		fn, _ := s.handler(e.Func)
		return e.Method == nil && depth > 0 && slices.ContainsFunc(returned(fn), func(e syntax.Expr) bool { return s.mayBeFalse(e, depth-1) })
	}
	return false
}
