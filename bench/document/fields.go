package document

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// Field is a struct's field under its key in a file.
type Field struct {
	reflect.StructField
	Key string
}

// FieldList is the keys of one struct, in order.
type FieldList []Field

var fieldCache sync.Map // reflect.Type to FieldList

// Fields lists the fields of a struct type that have a name in a "json" tag,
// those of embedded structs included.
func Fields(t reflect.Type) FieldList {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.(FieldList)
	}
	var fields FieldList
	for _, f := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(f.Tag.Get("json"), ","); key != "" && key != "-" {
			fields = append(fields, Field{f, key})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// Keys lists the fields' keys.
func (l FieldList) Keys() []string {
	keys := make([]string, len(l))
	for i := range l {
		keys[i] = l[i].Key
	}
	return keys
}

// Match returns the index of the field that a map's entry sets. If there is
// none, the error suggests a key.
func (l FieldList) Match(entry *Node) (int, error) {
	for i := range l {
		if l[i].Key == entry.Key {
			return i, nil
		}
	}
	return MatchKey(entry, l.Keys())
}

// MatchKey is [FieldList.Match] for any list of keys.
func MatchKey(entry *Node, keys []string) (int, error) {
	if i := slices.IndexFunc(keys, func(key string) bool { return SameKey(key, entry.Key) }); i >= 0 {
		return i, nil
	}
	hint := suggest.Hint(entry.Key, keys)
	if hint == "" {
		hint = "; the keys here are " + strings.Join(keys, ", ")
	}
	return 0, entry.KeyPlace().Errorf("unknown key %.60q%s", entry.Key, hint)
}
