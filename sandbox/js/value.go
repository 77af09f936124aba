package js

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Value is a JavaScript value that JSON can hold: nil (null), bool, float64,
// string, []Value or *Object. It holds no cycle.
type Value = any

// Object is a JavaScript object. The zero value is empty.
type Object struct {
	keys   []string
	values map[string]Value
}

// NewObject returns an object made of keys, which are strings, and their values
// in turn.
func NewObject(keysAndValues ...Value) *Object {
	o := new(Object)
	for pair := range slices.Chunk(keysAndValues, 2) {
		o.Set(pair[0].(string), pair[1])
	}
	return o
}

// Get returns a property, or nil if it is absent. A nil object has none.
func (o *Object) Get(key string) Value {
	if o == nil {
		return nil
	}
	return o.values[key]
}

// Has reports whether o has a property, even one that is null.
func (o *Object) Has(key string) bool {
	_, has := o.values[key]
	return has
}

// Set adds a property, or changes it in its place.
func (o *Object) Set(key string, value Value) {
	if o.values == nil {
		o.values = map[string]Value{}
	}
	count := len(o.values)
	if o.values[key] = value; len(o.values) > count {
		o.keys = append(o.keys, key)
	}
}

// Delete removes a property.
func (o *Object) Delete(key string) {
	delete(o.values, key)
	o.keys = slices.DeleteFunc(o.keys, func(k string) bool { return k == key })
}

// Keys is Object.keys: array indices ascending, then the others as they were added.
func (o *Object) Keys() []string {
	rank := func(key string) int64 {
		if i, ok := ArrayIndex(key); ok {
			return i
		}
		return math.MaxInt64
	}
	slices.SortStableFunc(o.keys, func(a, b string) int { return cmp.Compare(rank(a), rank(b)) })
	return o.keys
}

// ArrayIndex reads a key that is an array index in its one canonical spelling.
func ArrayIndex(key string) (index int64, ok bool) {
	if key == "" || key[0] == '0' && key != "0" || countDigits(key, 10) != len(key) {
		return 0, false
	}
	index, err := strconv.ParseInt(key, 10, 64)
	return index, err == nil && index < math.MaxUint32
}

// Property is v[key], or nil if that is absent. Arrays and strings answer to
// indices and "length".
func Property(v Value, key string) Value {
	index, isIndex := ArrayIndex(key)
	switch v := v.(type) {
	case *Object:
		return v.Get(key)
	case []Value:
		if key == "length" {
			return float64(len(v))
		}
		if isIndex && index < int64(len(v)) {
			return v[index]
		}
	case string:
		if key == "length" {
			return float64(Length(v))
		}
		if isIndex && index < int64(Length(v)) {
			return FromUnits(Units(v)[index : index+1])
		}
	}
	return nil
}

// Truthy is Boolean(v).
func Truthy(v Value) bool {
	if f, ok := v.(float64); ok {
		return f != 0 && !math.IsNaN(f)
	}
	return v != nil && v != false && v != ""
}

// ToString is String(v).
func ToString(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return FormatNumber(v)
	case bool:
		return strconv.FormatBool(v)
	case []Value:
		return strings.Join(Strings(v), ",")
	case nil:
		return "null"
	}
	return "[object Object]"
}

// Strings returns the items as Array.prototype.join writes them: null is empty.
func Strings(items []Value) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		if item != nil {
			texts[i] = ToString(item)
		}
	}
	return texts
}

// ToNumber is Number(v).
func ToNumber(v Value) float64 {
	switch v {
	case nil, false:
		return 0
	case true:
		return 1
	}
	if f, ok := v.(float64); ok {
		return f
	}
	return Number(ToString(v))
}
