// Package bridge is the JavaScript side of RisuAI's Lua engine, wasmoon: what
// becomes of a value that crosses between a script and the app, and the
// promises and the event loop that the app lends to a script.
//
// [FromLua] copies a script's value to the host, and [ToLua] hands one back: an
// array or object then arrives as a view (view.go), not as a table. text.go has
// the ways in which the host reads a value as text, a number or JSON. A [Loop]
// runs [Promise] reactions and timers in JavaScript's order, on a virtual clock,
// and library.go shows them to scripts.
package bridge

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Value is a value of the host: [Undefined], nil (null), a bool, float64 or
// string, or a pointer to an [Object], a [Promise], a [lua.Function] or a
// [lua.Coroutine]. It may hold cycles.
type Value = any

// Undefined is an argument that was left out, or an absent field.
type Undefined struct{}

// Object is an array, a plain object or an error.
type Object struct {
	// Items is not nil in an array.
	Items   []Value
	fields  js.Object
	isError bool
}

// NewArray returns an array of the items.
func NewArray(items []Value) *Object { return &Object{Items: append([]Value{}, items...)} }

// NewObject returns an object made of keys, which are strings, and their values in turn.
func NewObject(keysAndValues ...Value) *Object {
	return &Object{fields: *js.NewObject(keysAndValues...)}
}

// NewError returns an error of a class such as "TypeError".
func NewError(class, message string) *Object {
	return &Object{fields: *js.NewObject("name", class, "message", message), isError: true}
}

// Throw raises an error in the script, as a host function does that throws one.
func Throw(t *lua.Thread, class, message string) { t.Raise(ToLua(t, NewError(class, message))) }

// Field is v[key] for a v that is neither null nor undefined.
func Field(v Value, key string) Value {
	o, ok := v.(*Object)
	if !ok {
		return Undefined{}
	}
	switch index, isIndex := js.ArrayIndex(key); {
	case o.Items != nil && key == "length":
		return float64(len(o.Items))
	case isIndex && index < int64(len(o.Items)):
		return o.Items[index]
	case o.fields.Has(key):
		return o.fields.Get(key)
	}
	return Undefined{}
}

// Items returns the items of v, if it is an array.
func Items(v Value) (items []Value, ok bool) {
	if o, isObject := v.(*Object); isObject {
		items = o.Items
	}
	return items, items != nil
}

// Missing reports whether v is null or undefined.
func Missing(v Value) bool { return v == nil || v == Undefined{} }

// Truthy is Boolean(v).
func Truthy(v Value) bool { return !Missing(v) && js.Truthy(v) }

// Arg returns argument n of the running function as the host gets it.
func Arg(t *lua.Thread, n int) Value {
	if n > t.NumArgs() {
		return Undefined{}
	}
	return FromLua(t, t.Arg(n))
}

// FromLua copies a script's value to the host.
func FromLua(t *lua.Thread, v lua.Value) Value {
	c := copier{t: t}
	return c.value(v)
}

type copier struct {
	t     *lua.Thread
	seen  map[*lua.Table]*Object
	depth int
}

func (c *copier) value(v lua.Value) Value {
	switch v := v.(type) {
	case lua.String:
		return Receive(c.t, string(v))
	case lua.Int:
		return float64(v)
	case lua.Float:
		return float64(v)
	case lua.Bool:
		return bool(v)
	case *lua.Table:
		return c.table(v)
	case *lua.Userdata:
		return v.Data
	case *lua.Function, *lua.Coroutine:
		return v
	}
	return nil
}

func (c *copier) table(table *lua.Table) *Object {
	if o := c.seen[table]; o != nil {
		return o
	}
	if c.depth++; c.depth > js.MaxDepth {
		c.t.Meter().Stop(protocol.DepthFailure(js.MaxDepth))
	}
	if c.seen == nil {
		c.seen = map[*lua.Table]*Object{}
	}
	o := new(Object)
	c.seen[table] = o
	if length := listLength(table); length > 0 {
		o.Items = make([]Value, length)
	}
	for key, v := range table.All() {
		c.t.Meter().Poll()
		if o.Items != nil {
			o.Items[position(key)-1] = c.value(v)
		} else {
			o.fields.Set(Receive(c.t, c.t.ToString(key)), c.value(v))
		}
	}
	c.depth--
	return o
}

// listLength returns n if a table's keys read 1 to n, and otherwise 0.
func listLength(table *lua.Table) int64 {
	var count, highest int64
	for key := range table.All() {
		count++
		_, isInt := key.(lua.Int)
		at := position(key)
		if at < 1 || !isInt && (at != count || !lua.IsNil(table.GetInt(at))) {
			return 0
		}
		highest = max(highest, at)
	}
	if highest != count {
		return 0
	}
	return count
}

// position returns the integer that a key is or spells, or 0.
func position(key lua.Value) (at int64) {
	switch key := key.(type) {
	case lua.Int:
		at = int64(key)
	case lua.String:
		at, _ = js.ArrayIndex(string(key))
	}
	return at
}

// ToLua hands a value of the host to a script.
func ToLua(t *lua.Thread, v Value) lua.Value {
	switch v := v.(type) {
	case nil:
		return t.VM().Globals.GetString("null")
	case string:
		return Send(v)
	case float64:
		return number(v)
	case bool:
		return lua.Bool(v)
	case *Object:
		return &lua.Userdata{Data: v, Meta: metatables().view}
	case *Promise:
		return &lua.Userdata{Data: v, Meta: metatables().promise}
	case *lua.Function:
		return returned(v)
	case *lua.Coroutine:
		return v
	}
	return lua.Nil
}

// number makes a whole number an integer, which wraps around if it is too large.
func number(f float64) lua.Value {
	if n, fits := lua.FloatToInt(f); fits {
		return lua.Int(n)
	}
	if math.IsInf(f, 0) || f != math.Trunc(f) {
		return lua.Float(f)
	}
	low := lua.Int(uint64(math.Mod(math.Abs(f), 0x1p64)))
	if f < 0 {
		return -low
	}
	return low
}

// returned is a function that has been to the host and back. Its arguments and
// its one result now cross in both directions.
func returned(fn *lua.Function) lua.Value {
	return lua.NewFunction(func(t *lua.Thread) int {
		args := make([]Value, t.NumArgs())
		for i := range args {
			args[i] = Arg(t, i+1)
		}
		return t.Return(Call(t, fn, args...).unwrap(t))
	})
}
