package lua

import (
	"fmt"
	"weak"
)

// AsString returns a string as it is and a number as the dialect writes it.
func (t *Thread) AsString(v Value) (string, bool) {
	switch x := v.(type) {
	case String:
		return string(x), true
	case Int:
		return x.String(), true
	case Float:
		if t.IsLuau() {
			return FormatLuau(float64(x)), true
		}
		return x.String(), true
	}
	return "", false
}

// ToString is tostring(v).
func (t *Thread) ToString(v Value) string {
	if handler := t.Metafield(v, "__tostring"); !IsNil(handler) {
		s, ok := t.AsString(t.Call1(handler, v))
		if !ok {
			t.Errorf("'__tostring' must return a string")
		}
		return s
	}
	if s, ok := t.AsString(v); ok {
		return s
	}
	if _, ok := v.(Bool); ok || IsNil(v) {
		return v.String()
	}
	return t.typeNameOf(v) + ": " + t.Address(v)
}

// Address is what "%p" writes for v. Objects are numbered as they are first
// asked about, so that runs repeat exactly.
func (t *Thread) Address(v Value) string {
	var identity any
	switch v := v.(type) {
	case *Table:
		identity = weak.Make(v)
	case *Function:
		identity = weak.Make(v)
	case *Userdata:
		identity = weak.Make(v)
	case *Coroutine:
		identity = weak.Make(v)
	case String:
		identity = v
	default:
		return "(null)"
	}
	vm := t.vm
	if vm.addresses == nil {
		vm.addresses = map[any]uint32{}
	}
	if vm.addresses[identity] == 0 {
		const first, apart = 0x100000, 0x20
		vm.addresses[identity] = first + apart*uint32(len(vm.addresses))
	}
	if t.IsLuau() {
		return fmt.Sprintf("0x%016x", vm.addresses[identity])
	}
	return fmt.Sprintf("%#x", vm.addresses[identity])
}

// typeNameOf is the type of v in a message: a metatable's __name if it has one,
// or in Luau a userdata's __type.
func (t *Thread) typeNameOf(v Value) string {
	name := Nil
	switch v.(type) {
	case *Table:
		if !t.IsLuau() {
			name = t.Metafield(v, "__name")
		}
	case *Userdata:
		if name = t.Metafield(v, "__name"); t.IsLuau() {
			name = t.Metafield(v, "__type")
		}
	}
	if s, ok := name.(String); ok {
		return string(s)
	}
	return TypeName(v)
}

// concat returns a .. b.
func (t *Thread) concat(a, b Value) Value {
	left, leftIsText := t.AsString(a)
	if right, ok := t.AsString(b); ok && leftIsText {
		t.vm.meter.Reserve(len(left) + len(right))
		return String(left + right)
	}
	handler := t.binaryHandler(a, b, "__concat")
	switch {
	case !IsNil(handler):
	case t.IsLuau():
		t.fail("attempt to concatenate %s with %s", t.typeNameOf(a), t.typeNameOf(b))
	case leftIsText:
		t.failOperand("concatenate", b, 1)
	default:
		t.failOperand("concatenate", a, 0)
	}
	return t.callMeta("__concat", handler, a, b)
}
