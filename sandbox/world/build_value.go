package world

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

// decode reads JSON that the protocol has checked already.
func (b *builder) decode(written jsontext.Value) js.Value {
	v, _ := js.ParseJSON(string(written), b.meter.Poll)
	return v
}

func (b *builder) parse(at jsontext.Pointer, written jsontext.Value) lua.Value {
	return b.value(at, b.decode(written))
}

func (b *builder) list(at jsontext.Pointer, written []jsontext.Value) []lua.Value {
	values := make([]lua.Value, len(written))
	for n := range written {
		values[n] = b.parse(index(at, n), written[n])
	}
	return values
}

func (b *builder) eachField(at jsontext.Pointer, written jsontext.Value, visit func(at jsontext.Pointer, name string, v any)) {
	if len(written) == 0 || written.Kind() == 'n' {
		return
	}
	object, ok := b.decode(written).(*js.Object)
	if !ok {
		b.refuse(at, "this must be a map from names to values")
	}
	for _, name := range object.Keys() {
		visit(at.AppendToken(name), name, object.Get(name))
	}
}

// value makes a raw value of one in a world file.
func (b *builder) value(at jsontext.Pointer, written js.Value) lua.Value {
	switch v := written.(type) {
	case nil:
		return lua.Nil
	case []js.Value:
		items := make([]lua.Value, len(v))
		for n := range v {
			items[n] = b.value(index(at, n), v[n])
		}
		return lua.NewList(items)
	case *js.Object:
		return b.object(at, v)
	}
	return datatype.Box(written)
}

func (b *builder) object(at jsontext.Pointer, object *js.Object) lua.Value {
	keys := object.Keys()
	if path, ok := object.Get("ref").(string); ok && len(keys) == 1 {
		return b.find(at+"/ref", path).Value()
	}
	if len(keys) == 1 && slices.Contains(datatype.Written(), keys[0]) {
		v, ok := datatype.Parse(keys[0], object.Get(keys[0]))
		if !ok {
			b.refuse(at, "this is not a %s that the bench knows; docs/object-sandbox.md shows how to write one", keys[0])
		}
		return v
	}
	table := lua.NewTable(0, len(keys))
	for _, key := range keys {
		table.SetString(key, b.value(at.AppendToken(key), object.Get(key)))
	}
	return table
}

// valueOfType is [builder.value] where the type is known, and so may be left out.
func (b *builder) valueOfType(at jsontext.Pointer, typeName string, written js.Value) lua.Value {
	if v, ok := datatype.Parse(typeName, written); ok && written != nil {
		return v
	}
	return b.value(at, written)
}
