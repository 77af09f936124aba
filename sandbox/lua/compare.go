package lua

import (
	"cmp"
	"math"
)

// Equal is a == b.
func (t *Thread) Equal(a, b Value) bool {
	if RawEqual(a, b) {
		return true
	}
	switch a.(type) {
	case *Table, *Userdata:
		if a.Type() == b.Type() {
			handler := t.comparisonHandler(a, b, "__eq")
			return !IsNil(handler) && Truthy(t.callMeta("__eq", handler, a, b))
		}
	}
	return false
}

// Less is a < b.
func (t *Thread) Less(a, b Value) bool {
	if order, ok := rawOrder(a, b); ok {
		return order < 0
	}
	handler := t.comparisonHandler(a, b, "__lt")
	if IsNil(handler) {
		t.failCompare(a, "<", b)
	}
	return Truthy(t.callMeta("__lt", handler, a, b))
}

// LessEqual is a <= b.
func (t *Thread) LessEqual(a, b Value) bool {
	if order, ok := rawOrder(a, b); ok {
		return order <= 0
	}
	if handler := t.comparisonHandler(a, b, "__le"); !IsNil(handler) {
		return Truthy(t.callMeta("__le", handler, a, b))
	}
	// Luau falls back on __lt. The app's Lua does not, although Debian's does.
	handler := t.comparisonHandler(b, a, "__lt")
	if IsNil(handler) || !t.IsLuau() {
		t.failCompare(a, "<=", b)
	}
	return !Truthy(t.callMeta("__lt", handler, b, a))
}

// before is [Thread.Less] or [Thread.LessEqual], with no allocation for numbers.
func (t *Thread) before(a, b operand, orEqual bool) bool {
	const exact = 1 << 53 // below this, an integer is its float
	if x, y := a.number(), b.number(); a.isNumber() && b.isNumber() && (x != y || -exact < x && x < exact) {
		return x < y || orEqual && x == y
	}
	if orEqual {
		return t.LessEqual(a.box(), b.box())
	}
	return t.Less(a.box(), b.box())
}

// binaryHandler returns the metamethod of a or, if it has none, of b.
func (t *Thread) binaryHandler(a, b Value, event string) Value {
	if handler := t.Metafield(a, event); !IsNil(handler) {
		return handler
	}
	return t.Metafield(b, event)
}

// comparisonHandler is binaryHandler, but Luau wants the same one on both sides.
func (t *Thread) comparisonHandler(a, b Value, event string) Value {
	if t.IsLuau() && (a.Type() != b.Type() || t.Metafield(a, event) != t.Metafield(b, event)) {
		return Nil
	}
	return t.binaryHandler(a, b, event)
}

func (t *Thread) failCompare(a Value, operator string, b Value) {
	left, right := t.typeNameOf(a), t.typeNameOf(b)
	switch {
	case t.IsLuau():
		t.fail("attempt to compare %s %s %s", left, operator, right)
	case left == right:
		t.fail("attempt to compare two %s values", left)
	}
	t.fail("attempt to compare %s with %s", left, right)
}

// unordered is the order of NaN and any number: neither less nor equal.
const unordered = 2

// rawOrder compares two numbers or two strings.
func rawOrder(a, b Value) (order int, ok bool) {
	switch x := a.(type) {
	case Int:
		switch y := b.(type) {
		case Int:
			return cmp.Compare(x, y), true
		case Float:
			return orderMixed(int64(x), float64(y), 1), true
		}
	case Float:
		switch y := b.(type) {
		case Int:
			return orderMixed(int64(y), float64(x), -1), true
		case Float:
			if math.IsNaN(float64(x)) || math.IsNaN(float64(y)) {
				return unordered, true
			}
			return cmp.Compare(x, y), true
		}
	case String:
		if y, ok := b.(String); ok {
			return cmp.Compare(x, y), true
		}
	}
	return 0, false
}

// orderMixed compares i with f exactly, or f with i if sign is -1.
func orderMixed(i int64, f float64, sign int) int {
	switch rounded := float64(i); {
	case math.IsNaN(f):
		return unordered
	case rounded != f:
		return sign * cmp.Compare(rounded, f)
	case f == 0x1p63:
		return -sign
	}
	return sign * cmp.Compare(i, int64(f))
}
