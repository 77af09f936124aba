package document

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Decoder is a type that reads itself from a node.
type Decoder interface {
	DecodeNode(*Node) error
}

// Hook reads the values of one type, for types that cannot be [Decoder]s.
type Hook struct {
	target reflect.Type
	decode func(*Node, any) error
}

// For returns the hook that reads each T with decode. To read the T in the
// usual way first, decode calls [Decode] without the hook.
func For[T any](decode func(*Node, *T) error) Hook {
	return Hook{reflect.TypeFor[T](), func(n *Node, target any) error { return decode(n, target.(*T)) }}
}

// Decode writes n over the value that target points to, by the "json" tags of
// its fields. What the file leaves out or gives as null stays as it was, except
// that a null in a Go map of strings deletes its key. Maps are merged; lists
// are replaced.
//
// A struct's keys match by [SameKey]; one that is unknown or repeated is an
// [*Error]. Text may be typed as a number or boolean, and those as text. A
// *Node takes the node itself and a [jsontext.Value] its JSON, null included.
// An interface, or a type with its own JSON methods, is read from [Node.JSON].
func Decode(n *Node, target any, hooks ...Hook) error {
	return decoder(hooks).value(n, reflect.ValueOf(target).Elem())
}

type decoder []Hook

func (d decoder) value(n *Node, v reflect.Value) error {
	switch v.Type() {
	case reflect.TypeFor[*Node]():
		v.Set(reflect.ValueOf(n))
		return nil
	case reflect.TypeFor[jsontext.Value]():
		v.SetBytes(n.JSON().Clone())
		return nil
	}
	if n.Is(Null) {
		return nil
	}
	for _, hook := range d {
		if hook.target == v.Type() {
			return hook.decode(n, v.Addr().Interface())
		}
	}
	switch target := v.Addr().Interface().(type) {
	case Decoder:
		return target.DecodeNode(n)
	case json.Unmarshaler, json.UnmarshalerFrom, *any:
		return viaJSON(n, target)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			v.Set(reflect.New(v.Type().Elem()))
		}
		return d.value(n, v.Elem())
	case reflect.Struct:
		return d.structure(n, v)
	case reflect.Map:
		return d.entries(n, v)
	case reflect.Slice:
		return d.list(n, v)
	}
	return scalar(n, v)
}

func viaJSON(n *Node, target any) error {
	err := json.Unmarshal(n.JSON(), target, json.RejectUnknownMembers(true))
	if err == nil {
		return nil
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.Err != nil {
		err = semantic.Err
	}
	return n.Errorf("%.200s", err.Error())
}

// Wrong returns the error for a value that is not what is wanted.
func (n *Node) Wrong(want string) error {
	subject, got := "this", n.Kind.String()
	if n.Key != "" {
		subject = fmt.Sprintf("%.60q", n.Key)
	}
	if n.Text != "" {
		got = fmt.Sprintf("%.40q", n.Text)
	}
	if want == String.String() && n.end == 0 {
		got += "; put it in quotes"
	}
	return n.Errorf("%s must be %s, not %s", subject, want, got)
}

func scalar(n *Node, v reflect.Value) error {
	switch {
	case v.Kind() == reflect.String:
		if n.Is(List) || n.Is(Map) {
			return n.Wrong(String.String())
		}
		v.SetString(n.Text)
	case v.Kind() == reflect.Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on", "0", "1"}, strings.ToLower(strings.TrimSpace(n.Text)))
		if i < 0 {
			return n.Wrong(Bool.String())
		}
		v.SetBool(i%2 == 1)
	case v.CanFloat():
		f, ok := n.Float()
		if !ok {
			return n.Wrong(Number.String())
		}
		v.SetFloat(f)
	default:
		f, ok := n.Float()
		if !ok || f != math.Trunc(f) || math.Abs(f) > 1<<53 || v.OverflowInt(int64(f)) {
			return n.Wrong("a whole number")
		}
		v.SetInt(int64(f))
	}
	return nil
}

func (d decoder) list(n *Node, v reflect.Value) error {
	items := n.Items
	switch {
	case n.Is(Map) && len(items) > 0:
		return n.Wrong(List.String())
	case !n.Is(List) && !n.Is(Map):
		items = []*Node{n} // one scalar stands for a list of one
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if item.Is(Null) && v.Type().Elem().Kind() == reflect.Struct {
			return item.Errorf("this item is empty")
		}
		if err := d.value(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// wantMap refuses all but a map, or the empty list that Lua writes for one.
func wantMap(n *Node) error {
	if n.Is(Map) || n.Is(List) && len(n.Items) == 0 {
		return nil
	}
	return n.Wrong(Map.String())
}

func (d decoder) entries(n *Node, v reflect.Value) error {
	if err := wantMap(n); err != nil {
		return err
	}
	if v.IsNil() {
		v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Items)))
	}
	seen := make(map[string]bool, len(n.Items))
	for _, item := range n.Items {
		if seen[item.Key] {
			return repeated(item)
		}
		seen[item.Key] = true
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.value(item, value); err != nil {
			return err
		}
		if item.Is(Null) && value.Kind() == reflect.String {
			value = reflect.Value{}
		}
		v.SetMapIndex(reflect.ValueOf(item.Key).Convert(v.Type().Key()), value)
	}
	return nil
}

func repeated(n *Node) error { return n.KeyPlace().Errorf("the key %.60q is given twice", n.Key) }

func (d decoder) structure(n *Node, v reflect.Value) error {
	if err := wantMap(n); err != nil {
		return err
	}
	fields := Fields(v.Type())
	seen := make([]bool, len(fields))
	for _, item := range n.Items {
		i, err := fields.Match(item)
		if err != nil {
			return err
		}
		if seen[i] {
			return repeated(item)
		}
		seen[i] = true
		if err := d.value(item, v.FieldByIndex(fields[i].Index)); err != nil {
			return err
		}
	}
	return nil
}
