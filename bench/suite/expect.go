package suite

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Expectation is what a step should lead to. It has the shape of a
// [scene.StepResult], with an operator in place of any value.
//
// It is read against that Go type, so a key that no result can have is an error
// in the file, also below a "not".
type Expectation struct {
	check check
	// admitsError says that the step is meant to have an error.
	admitsError bool
}

// DecodeNode implements [document.Decoder].
func (e *Expectation) DecodeNode(n *document.Node) (err error) {
	if e.check, err = (compiler{}).compile(n, reflect.TypeFor[scene.StepResult]()); err != nil {
		return err
	}
	ok := true
	_ = document.Decode(n.Find("ok"), &ok) // an operator there admits nothing
	e.admitsError = !ok || namesError(n.Find("error")) || namesError(n.Find("errors"))
	return nil
}

// namesError reports whether an expectation of errors says more than what they are not.
func namesError(n *document.Node) bool {
	return n.Truthy() && (len(n.Entries()) != 1 || n.Find(string(Not)) == nil)
}

func expectsNothing(n *document.Node) error {
	return n.KeyPlace().Errorf("%s expects nothing, so it could never fail", subject(n))
}

func subject(n *document.Node) string {
	if n.Key == "" {
		return "this"
	}
	return strconv.Quote(n.Key)
}

// compiler turns an expectation into a check of values of one type.
type compiler struct {
	// trial is set below an operator that only asks whether a check passes.
	trial bool
}

func (c compiler) compile(n *document.Node, t reflect.Type) (check, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	isFault := t == reflect.TypeFor[scene.Fault]()
	switch {
	case n.Blank:
		return nil, n.KeyPlace().Errorf(`%s has no value; write "" for empty text, or null for a variable that is not set`, subject(n))
	case n.Is(document.Null), isFault && n.Is(document.Bool):
		return present(n, n.Truthy()), nil
	case n.Is(document.Map):
		return c.entries(n, t)
	case isFault && !n.Is(document.List):
		return c.contains(n, t)
	case t.Kind() == reflect.Slice:
		return c.items(n, t.Elem())
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct && t != reflect.TypeFor[protocol.LLMAnswer]():
		return nil, n.Wrong(document.Map.String())
	case t.Kind() == reflect.Struct:
		t = reflect.TypeFor[string]()
	}
	typed := reflect.New(t)
	if err := document.Decode(n, typed.Interface()); err != nil {
		return nil, err
	}
	want, err := document.Of(typed.Interface())
	return equals(n, want), err
}

// items expects a list of exactly these items.
func (c compiler) items(n *document.Node, item reflect.Type) (check, error) {
	if !n.Is(document.List) {
		return nil, n.Wrong(`a list, or an operator such as "contains"`)
	}
	var checks []check
	for i, want := range n.Items {
		inner, err := c.compile(want, item)
		if err != nil {
			return nil, err
		}
		checks = append(checks, atIndex(i, inner))
	}
	return sized(n, len(n.Items), all(checks)), nil
}

func (c compiler) entries(n *document.Node, t reflect.Type) (check, error) {
	if len(n.Items) == 0 {
		return nil, expectsNothing(n)
	}
	checks := make([]check, len(n.Items))
	for i, entry := range n.Items {
		if slices.ContainsFunc(n.Items[:i], func(earlier *document.Node) bool { return earlier.Key == entry.Key }) {
			return nil, entry.KeyPlace().Errorf("the key %.60q is given twice; several of %q go in one list", entry.Key, Contains)
		}
		var err error
		if checks[i], err = c.entry(entry, t); err != nil {
			return nil, err
		}
	}
	return all(checks), nil
}

// entry reads one key: a variable's name, an index, a field or an operator.
func (c compiler) entry(n *document.Node, t reflect.Type) (check, error) {
	if t.Kind() == reflect.Map {
		inner, err := c.compile(n, t.Elem())
		return atKey(n.Key, inner), err
	}
	if index, err := strconv.Atoi(n.Key); err == nil && t.Kind() == reflect.Slice {
		inner, err := c.compile(n, t.Elem())
		return atIndex(index, inner), err
	}
	var fields document.FieldList
	if t.Kind() == reflect.Struct {
		fields = document.Fields(t)
	}
	keys := fields.Keys()
	for _, op := range Operators(t) {
		keys = append(keys, string(op))
	}
	i, err := document.MatchKey(n, keys)
	switch {
	case err != nil:
		return nil, err
	case i < len(fields):
		inner, err := c.compile(n, fields[i].Type)
		return atField(fields[i], inner), err
	}
	return c.operator(Operator(keys[i]), n, t)
}

func (c compiler) operator(op Operator, n *document.Node, t reflect.Type) (check, error) {
	switch {
	case op == Snapshot && c.trial:
		return nil, n.KeyPlace().Errorf("a snapshot cannot stand inside %q or %q", Not, Contains)
	case op == Snapshot:
		return snapshot(n), nil
	case n.Blank:
		return nil, expectsNothing(n)
	}
	switch op {
	case Equal:
		return c.exactly(n, t)
	case JSON:
		return equalsJSON(n), nil
	case Not:
		inner, err := compiler{trial: true}.compile(n, t)
		return not(n, inner), err
	case Count:
		inner, err := c.compile(n, reflect.TypeFor[int]())
		return counted(inner), err
	case Matches:
		return each(n, matchesPattern)
	}
	return each(n, func(n *document.Node) (check, error) { return c.contains(n, t) })
}

// exactly expects the whole of a value: a key that is left out must be missing.
func (c compiler) exactly(n *document.Node, t reflect.Type) (check, error) {
	if !n.Is(document.Map) && !n.Is(document.List) {
		return c.compile(n, t)
	}
	return equals(n, n), document.Decode(n, reflect.New(t).Interface())
}

// each reads an operator's one argument, or its list of them.
func each(n *document.Node, read func(*document.Node) (check, error)) (check, error) {
	if !n.Is(document.List) {
		return read(n)
	}
	if len(n.Items) == 0 {
		return nil, expectsNothing(n)
	}
	checks := make([]check, len(n.Items))
	for i, item := range n.Items {
		var err error
		if checks[i], err = read(item); err != nil {
			return nil, err
		}
	}
	return all(checks), nil
}

// contains expects a part of some text or, given a map, an item of a list.
func (c compiler) contains(n *document.Node, t reflect.Type) (check, error) {
	if n.Is(document.Map) && t.Kind() == reflect.Slice {
		inner, err := compiler{trial: true}.compile(n, t.Elem())
		return anyItem(n, inner), err
	}
	part, err := someText(n)
	return containsText(n, part), err
}

// someText reads text that is not empty, since every text contains and matches that.
func someText(n *document.Node) (text string, err error) {
	if err = document.Decode(n, &text); err == nil && text == "" {
		err = expectsNothing(n)
	}
	return text, err
}
