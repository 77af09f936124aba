package lua

import "math"

// operand is a value inside a kernel, where numbers need no allocation. For a
// number, ref gives the subtype and bits the value.
type operand struct {
	ref  Value
	bits int64
}

func intOperand(n int64) operand     { return operand{Int(0), n} }
func floatOperand(f float64) operand { return operand{Float(0), int64(math.Float64bits(f))} }
func boolOperand(b bool) operand     { return operand{ref: Bool(b)} }

func unbox(v Value) operand {
	switch x := v.(type) {
	case Int:
		return operand{v, int64(x)}
	case Float:
		return operand{v, int64(math.Float64bits(float64(x)))}
	}
	return operand{ref: v}
}

// box reuses the allocation of a number that came from [unbox].
func (o operand) box() Value {
	switch x := o.ref.(type) {
	case Int:
		if int64(x) != o.bits {
			return Int(o.bits)
		}
	case Float:
		if int64(math.Float64bits(float64(x))) != o.bits {
			return Float(o.float())
		}
	}
	return o.ref
}

func (o operand) isInt() bool {
	_, ok := o.ref.(Int)
	return ok
}

func (o operand) isFloat() bool {
	_, ok := o.ref.(Float)
	return ok
}

// float is the value of a float operand.
func (o operand) float() float64 { return math.Float64frombits(uint64(o.bits)) }

// number converts either subtype to a float.
func (o operand) number() (float64, bool) {
	if o.isInt() {
		return float64(o.bits), true
	}
	return o.float(), o.isFloat()
}

// cell holds a variable that is both captured and assigned. Every other
// variable can be copied, into a closure or into a kernel.
type cell struct {
	internal
	value operand
}

// record is a list of operands in one register: the variables that a function
// captured, those for which it had no register left, or its "...".
type record struct {
	internal
	items []operand
}
