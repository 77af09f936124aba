package lua

import (
	"strconv"

	glua "github.com/yuin/gopher-lua"
)

// Value is any Lua value. Its own String method is for debugging; a script's
// view is [Thread.ToString].
type Value = glua.LValue

// The types that gopher-lua's instructions look into are its own.
type (
	// Bool is a boolean.
	Bool = glua.LBool
	// String is a string of bytes.
	String = glua.LString
)

// Nil is Lua's nil.
var Nil = glua.LNil

// The booleans.
const (
	True  = Bool(true)
	False = Bool(false)
)

// Int is a number of subtype integer.
type Int int64

// Float is a number of subtype float.
type Float float64

// Userdata is a Go value that a script can use only through Meta, which may be nil.
type Userdata struct {
	Data any
	Meta *Table
}

// Type makes it a [Value].
func (Int) Type() glua.LValueType { return glua.LTNumber }

// Type makes it a [Value].
func (Float) Type() glua.LValueType { return glua.LTNumber }

// Type makes it a [Value].
func (*Userdata) Type() glua.LValueType { return glua.LTUserData }

func (n Int) String() string     { return strconv.FormatInt(int64(n), 10) }
func (*Userdata) String() string { return "userdata" }

// internal is embedded in what slots, registers and constants hold, and no
// script sees.
type internal struct{}

func (internal) Type() glua.LValueType { return glua.LTChannel }
func (internal) String() string        { return "internal" }

// TypeName is the result of Lua's type(v).
func TypeName(v Value) string { return v.Type().String() }

// IsNil is a quicker v == Nil.
func IsNil(v Value) bool {
	_, ok := v.(*glua.LNilType)
	return ok
}

// Truthy reports whether v is neither nil nor false.
func Truthy(v Value) bool {
	if b, ok := v.(Bool); ok {
		return bool(b)
	}
	return !IsNil(v)
}

// RawEqual is a == b without metamethods.
func RawEqual(a, b Value) bool { return unbox(a).equals(unbox(b)) }
