package suite

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/document"
)

// A check compares a value with one expectation, and returns how they differ.
type check func(j *judge, got value) []Failure

// judge holds what the checks of one test share.
type judge struct {
	ctx     context.Context
	workers bench.Workers
	// snapshots, if it is not nil, takes the new value of each stale snapshot.
	snapshots map[*document.Node]*document.Node
	// broken lists the checks that could not be made, which no "not" turns into passes.
	broken []Failure
	// err is the first that the bench itself had.
	err error
}

// value is a part of a step's result. It is invalid if the result has no such part.
type value struct {
	reflect.Value
	path string
}

func (v value) child(inner reflect.Value, path string) value {
	return value{reflect.Indirect(inner), strings.TrimPrefix(v.path+path, ".")}
}

// items returns the items of a list, and none if it is missing.
func (v value) items() []value {
	var items []value
	for i := 0; v.IsValid() && i < v.Len(); i++ {
		items = append(items, v.child(v.Index(i), fmt.Sprintf("[%d]", i)))
	}
	return items
}

// texts returns the value's text. That of a message, alert or error is what it says.
func (v value) texts() []string {
	var texts []string
	switch v.Kind() {
	case reflect.String:
		return []string{v.String()}
	case reflect.Slice:
		for _, item := range v.items() {
			texts = append(texts, item.texts()...)
		}
	case reflect.Struct:
		for _, field := range document.Fields(v.Type()) {
			if slices.Contains([]string{"content", "data", "text", "message", "messages", "after"}, field.Key) {
				texts = append(texts, v.child(v.FieldByIndex(field.Index), "").texts()...)
			}
		}
	}
	return texts
}

// tree returns the value as a file would hold it, or nil if it is missing.
func (j *judge) tree(v value) *document.Node {
	if !v.IsValid() {
		return nil
	}
	n, err := document.Of(v.Interface())
	j.err = cmp.Or(j.err, err)
	return n
}

func all(checks []check) check {
	return func(j *judge, got value) (failures []Failure) {
		for _, c := range checks {
			failures = append(failures, c(j, got)...)
		}
		return failures
	}
}

func atField(field document.Field, inner check) check {
	return func(j *judge, got value) []Failure {
		var part reflect.Value
		if got.IsValid() {
			part = got.FieldByIndex(field.Index)
		}
		return inner(j, got.child(part, "."+field.Key))
	}
}

func atKey(key string, inner check) check {
	return func(j *judge, got value) []Failure {
		var part reflect.Value
		if got.IsValid() {
			part = got.MapIndex(reflect.ValueOf(key))
		}
		return inner(j, got.child(part, "."+key))
	}
}

// atIndex counts a negative index from the end.
func atIndex(index int, inner check) check {
	return func(j *judge, got value) []Failure {
		var part reflect.Value
		if got.IsValid() && index < got.Len() && index >= -got.Len() {
			part = got.Index((index + got.Len()) % got.Len())
		}
		return inner(j, got.child(part, fmt.Sprintf("[%d]", index)))
	}
}

func counted(inner check) check {
	return func(j *judge, got value) []Failure {
		return inner(j, got.child(reflect.ValueOf(len(got.items())), ".count"))
	}
}

// sized looks at the items of a list only if there are as many as expected.
func sized(n *document.Node, want int, items check) check {
	return func(j *judge, got value) []Failure {
		if count := len(got.items()); count != want {
			return j.mismatch(n, got, "should have a count of %d, not %d", want, count)
		}
		return items(j, got)
	}
}

func present(n *document.Node, want bool) check {
	return func(j *judge, got value) []Failure {
		switch {
		case got.IsValid() == want:
			return nil
		case want:
			return []Failure{failureAt(n, got.path, "is missing")}
		}
		return j.mismatch(n, got, "should not be there")
	}
}

func equals(n, want *document.Node) check {
	return func(j *judge, got value) []Failure {
		return differences(n, got.path, "is not as expected", want, j.tree(got))
	}
}

// equalsJSON compares text as the JSON that it holds, since Lua's keys come in any order.
func equalsJSON(n *document.Node) check {
	return func(j *judge, got value) []Failure {
		tree, err := document.ParseJSON("", []byte(strings.Join(got.texts(), "")))
		if err != nil {
			return j.mismatch(n, got, "should be JSON")
		}
		return differences(n, got.path, "is not as expected", n, tree)
	}
}

func snapshot(n *document.Node) check {
	return func(j *judge, got value) []Failure {
		tree := j.tree(got)
		switch {
		case !n.Blank && document.Equal(n, tree):
			return nil
		case j.snapshots != nil:
			j.snapshots[n] = cmp.Or(tree, &document.Node{})
			return nil
		case n.Blank:
			return j.mismatch(n, got, `has no snapshot yet; "vaude test --update" records it`)
		}
		return differences(n, got.path, `differs from its snapshot; "vaude test --update" accepts it`, n, tree)
	}
}

func not(n *document.Node, inner check) check {
	return func(j *judge, got value) []Failure {
		switch {
		case len(inner(j, got)) > 0:
			return nil
		case got.path == "":
			return []Failure{failureAt(n, "the step", "should not be "+brief(n))}
		case len(n.Entries()) == 1 && n.Find(string(Contains)) != nil:
			return j.mismatch(n, got, "should not contain %s", brief(n.Items[0]))
		case len(n.Entries()) == 1 && n.Find(string(Matches)) != nil:
			return j.mismatch(n, got, "should not match %s", brief(n.Items[0]))
		}
		return j.mismatch(n, got, "should not be %s", brief(n))
	}
}

func containsText(n *document.Node, part string) check {
	return func(j *judge, got value) []Failure {
		if slices.ContainsFunc(got.texts(), func(text string) bool { return strings.Contains(text, part) }) {
			return nil
		}
		return j.mismatch(n, got, "should contain %s", brief(n))
	}
}

func anyItem(n *document.Node, inner check) check {
	return func(j *judge, got value) []Failure {
		if slices.ContainsFunc(got.items(), func(item value) bool { return len(inner(j, item)) == 0 }) {
			return nil
		}
		return j.mismatch(n, got, "should contain %s", brief(n))
	}
}
