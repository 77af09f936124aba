package schema

import (
	"reflect"

	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// expectation describes what a test may expect of a value of a type.
func (g generator) expectation(t reflect.Type) object {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return g.define("expect."+nameOf(t), func() object {
		keys := object{}
		if t.Kind() == reflect.Struct {
			keys = properties(t, g.expectation)
		}
		for _, op := range suite.Operators(t) {
			keys[string(op)] = described(g.operand(op, t), op.Help())
		}
		keyed, missing := closed(keys), ofType("null")
		keyed["minProperties"] = 1
		switch {
		case t == reflect.TypeFor[scene.StepResult]():
			return keyed
		case t == reflect.TypeFor[scene.Fault](), t == reflect.TypeFor[protocol.LLMAnswer]():
			return anyOf(keyed, text(), missing)
		case t.Kind() == reflect.Struct:
			return anyOf(keyed, missing)
		case t.Kind() == reflect.Map:
			keyed["additionalProperties"] = g.expectation(t.Elem())
			return keyed
		case t.Kind() == reflect.Slice:
			keyed["patternProperties"] = object{"^-?[0-9]+$": g.expectation(t.Elem())}
			return anyOf(keyed, listOf(g.expectation(t.Elem())))
		}
		return anyOf(keyed, g.value(t), missing)
	})
}

func (g generator) operand(op suite.Operator, t reflect.Type) object {
	one := text()
	switch {
	case op == suite.Not:
		return g.expectation(t)
	case op == suite.Count:
		return g.expectation(reflect.TypeFor[int]())
	case op == suite.Contains && t.Kind() == reflect.Slice:
		one = anyOf(one, g.expectation(t.Elem()))
	case op != suite.Contains && op != suite.Matches:
		return object{}
	}
	return anyOf(one, listOf(one))
}
