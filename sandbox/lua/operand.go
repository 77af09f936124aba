package lua

import (
	"math"
	"unsafe"

	glua "github.com/yuin/gopher-lua"
)

// operand is a value as frames and tables hold it: as small as a [Value], and
// with no allocation for a number. The zero operand is nil.
//
// For a number or a boolean, ptr is one of the marks. For anything else, ptr and
// bits are the data and the type of the Value. A number can have any bits, so
// they name a type only once ptr is known to be no mark. Only this file looks inside.
type operand struct {
	ptr  unsafe.Pointer
	bits int64
}

var marks struct{ integer, float, no, yes byte }

// words is how Go lays out an interface. The collector ignores the first.
type words struct {
	kind uintptr
	data unsafe.Pointer
}

var (
	tableKind    = unbox((*Table)(nil)).bits
	stringKind   = unbox(String("")).bits
	functionKind = unbox((*Function)(nil)).bits
)

func intOperand(n int64) operand { return operand{unsafe.Pointer(&marks.integer), n} }

func floatOperand(f float64) operand {
	return operand{unsafe.Pointer(&marks.float), int64(math.Float64bits(f))}
}

func boolOperand(b bool) operand {
	if b {
		return operand{ptr: unsafe.Pointer(&marks.yes)}
	}
	return operand{ptr: unsafe.Pointer(&marks.no)}
}

// objectOperand is [unbox] for a value that is not nil, a boolean or a number.
func objectOperand(v Value) operand {
	w := (*words)(unsafe.Pointer(&v))
	return operand{w.data, int64(w.kind)}
}

func unbox(v Value) operand {
	switch x := v.(type) {
	case Int:
		return intOperand(int64(x))
	case Float:
		return floatOperand(float64(x))
	case Bool:
		return boolOperand(bool(x))
	case *glua.LNilType:
		return operand{}
	}
	return objectOperand(v)
}

func (o operand) box() Value {
	switch {
	case o.isNil():
		return Nil
	case o.mark() >= unsafe.Sizeof(marks):
		return o.object()
	case o.isInt():
		return Int(o.bits)
	case o.isFloat():
		return Float(o.float())
	}
	return Bool(o.truthy())
}

// object undoes [objectOperand].
func (o operand) object() Value { return *(*Value)(unsafe.Pointer(&words{uintptr(o.bits), o.ptr})) }

func (o operand) mark() uintptr  { return uintptr(o.ptr) - uintptr(unsafe.Pointer(&marks)) }
func (o operand) isNil() bool    { return o.ptr == nil }
func (o operand) isInt() bool    { return o.ptr == unsafe.Pointer(&marks.integer) }
func (o operand) isFloat() bool  { return o.ptr == unsafe.Pointer(&marks.float) }
func (o operand) isNumber() bool { return o.mark() <= unsafe.Offsetof(marks.float) }
func (o operand) isString() bool { return o.bits == stringKind && !o.isNumber() }
func (o operand) truthy() bool   { return o.ptr != nil && o.ptr != unsafe.Pointer(&marks.no) }

// integer is the value of an integer operand, and float of a float one.
func (o operand) integer() int64 { return o.bits }
func (o operand) float() float64 { return math.Float64frombits(uint64(o.bits)) }

// number converts either subtype to a float.
func (o operand) number() float64 {
	if o.isInt() {
		return float64(o.bits)
	}
	return o.float()
}

// table returns the table that o is, or nil.
func (o operand) table() *Table {
	if o.bits != tableKind || o.isNumber() {
		return nil
	}
	return (*Table)(o.ptr)
}

// function returns the function that o is, or nil.
func (o operand) function() *Function {
	if o.bits != functionKind || o.isNumber() {
		return nil
	}
	return (*Function)(o.ptr)
}

func (o operand) text() (string, bool) {
	if !o.isString() {
		return "", false
	}
	return *(*string)(o.ptr), true
}

// sameObject reports whether o is the very string, table or other object that p is.
func (o operand) sameObject(p operand) bool { return o.ptr == p.ptr }

// equals is a == b without metamethods.
func (o operand) equals(p operand) bool {
	switch {
	case o.isFloat() && p.isFloat():
		return o.float() == p.float()
	case o == p:
		return true
	case o.isString():
		other, ok := p.text()
		return ok && other == *(*string)(o.ptr)
	case o.isNumber() && p.isNumber():
		return o.whole() == p.whole()
	}
	return false
}

// whole turns a float into the integer that it equals, if there is one.
func (o operand) whole() operand {
	if o.isFloat() {
		if n, ok := FloatToInt(o.float()); ok {
			return intOperand(n)
		}
	}
	return o
}

// cell holds a variable that is both captured and assigned. Every other
// variable can be copied, into a closure or into a kernel.
type cell struct {
	internal
	value operand
}

func (o operand) cell() *cell { return o.object().(*cell) }

// record is a list of operands in one place: a function's "...", or the
// variables for which gopher-lua had no register left.
type record struct {
	internal
	items []operand
}

func (o operand) items() []operand { return o.object().(*record).items }
