package suite

import (
	"reflect"

	"github.com/vaude-bench/vaude/bench/scene"
)

// Operator is a key of an expectation that says how to compare a value.
type Operator string

// The operators.
const (
	Equal    Operator = "equal"
	Contains Operator = "contains"
	Matches  Operator = "matches"
	Not      Operator = "not"
	Snapshot Operator = "snapshot"
	Count    Operator = "count"
	JSON     Operator = "json"
)

// Help says in a sentence what the operator expects.
func (op Operator) Help() string {
	return map[Operator]string{
		Equal:    "Exactly this value, with no key left out.",
		Contains: "This text somewhere in it, or an item like this one. A list asks for each.",
		Matches:  "A match of this JavaScript pattern, bare or as /pattern/flags. A list asks for each.",
		Not:      "Anything but this.",
		Snapshot: `Exactly this value, which "vaude test --update" writes. Leave it empty at first.`,
		Count:    "This number of items.",
		JSON:     "Text that holds this value as JSON, with its keys in any order.",
	}[op]
}

// Operators lists the operators that apply to a value of a type. Variables have
// none as a whole, so that any name is free for one.
func Operators(t reflect.Type) []Operator {
	switch ops := []Operator{Equal, Not, Snapshot}; {
	case t == reflect.TypeFor[scene.StepResult]():
		return []Operator{Not}
	case t.Kind() == reflect.Map:
		return nil
	case t.Kind() == reflect.String:
		return append(ops, Contains, Matches, JSON)
	case t.Kind() == reflect.Slice:
		return append(ops, Contains, Matches, Count)
	case t == reflect.TypeFor[scene.Fault]():
		return append(ops, Contains, Matches)
	default:
		return ops
	}
}
