package worker

import (
	"errors"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/macro/tavern"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// expander is one app's macro engine.
type expander struct {
	expand   func(*protocol.Text) (string, error)
	warnings func() []protocol.Warning
}

func expand(m *meter.Meter, req *protocol.ExpandRequest, state *protocol.State) protocol.Result {
	e := newExpander(m, req, state)
	outputs, size := make([]string, len(req.Texts)), 0
	for i := range req.Texts {
		m.Step(i)
		output, err := e.expand(&req.Texts[i])
		if failure, ok := errors.AsType[*protocol.Failure](err); ok {
			return protocol.Result{Error: failure, Warnings: e.warnings()}
		}
		if size += len(output); size > protocol.MaxWire {
			m.Stop(protocol.WireFailure())
		}
		outputs[i] = js.WellFormed(output)
	}
	return protocol.Result{Expand: &protocol.ExpandResult{Outputs: outputs}, Warnings: e.warnings()}
}

func newExpander(m *meter.Meter, req *protocol.ExpandRequest, state *protocol.State) expander {
	switch req.Dialect {
	case protocol.Risu:
		e, mode := cbs.New(m, state), cbs.Regex
		if req.SetVars {
			mode = cbs.SetVars
		} else if req.Display {
			mode = cbs.Display
		}
		return expander{func(t *protocol.Text) (string, error) {
			return e.Expand(t.Text, cbs.Options{Mode: mode, Index: t.Index, Role: t.Role})
		}, e.TakeWarnings}
	case protocol.SillyTavern:
		e := tavern.New(m, state)
		return expander{func(t *protocol.Text) (string, error) { return e.Expand(t.Text, tavern.Options{}), nil }, e.TakeWarnings}
	}
	// Vaude has no macros outside its rules.
	return expander{func(t *protocol.Text) (string, error) { return t.Text, nil }, func() []protocol.Warning { return nil }}
}
