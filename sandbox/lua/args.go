package lua

import (
	"fmt"
	"math"
)

// NumArgs returns the number of arguments of the running [GoFunc].
func (t *Thread) NumArgs() int { return t.top - t.base - 1 }

// Arg returns argument n, counting from 1, or Nil past the last.
func (t *Thread) Arg(n int) Value { return t.arg(n).box() }

func (t *Thread) arg(n int) operand { return t.slots[min(t.base+n, t.top)] }

// ArgsFrom returns a copy of argument n and those after it.
func (t *Thread) ArgsFrom(n int) []Value { return boxAll(t.slots[min(t.base+n, t.top):t.top]) }

// IntArg returns argument n if it is an [Int].
func (t *Thread) IntArg(n int) (int64, bool) { return t.arg(n).integer(), t.arg(n).isInt() }

// ArgLess is [Thread.Less] for two arguments.
func (t *Thread) ArgLess(a, b int) bool { return t.before(t.arg(a), t.arg(b), false) }

// ReturnArg is [Thread.Return] for one argument.
func (t *Thread) ReturnArg(n int) int {
	t.stage(t.arg(n))
	return 1
}

// ArgError raises "bad argument #n to 'name' (problem)".
func (t *Thread) ArgError(n int, problem string) {
	name, isMethod := t.calledAs()
	switch {
	case t.IsLuau():
		t.Errorf("invalid argument #%d to '%s' (%s)", n, name, problem)
	case isMethod && n == 1:
		t.Errorf("calling '%s' on bad self (%s)", name, problem)
	case isMethod:
		n--
	}
	t.Errorf("bad argument #%d to '%s' (%s)", n, name, problem)
}

// TypeError raises the [Thread.ArgError] "want expected, got type".
func (t *Thread) TypeError(n int, want string) {
	got := t.typeNameOf(t.Arg(n))
	if n > t.NumArgs() {
		if t.IsLuau() {
			name, _ := t.calledAs()
			t.Errorf("missing argument #%d to '%s' (%s expected)", n, name, want)
		}
		got = "no value"
	}
	t.ArgError(n, fmt.Sprintf("%s expected, got %s", want, got))
}

// CheckAny returns argument n, which may be nil but not absent.
func (t *Thread) CheckAny(n int) Value {
	if n > t.NumArgs() {
		if t.IsLuau() {
			t.Errorf("missing argument #%d", n)
		}
		t.ArgError(n, "value expected")
	}
	return t.Arg(n)
}

// CheckNumber returns argument n as an [Int] or a [Float]. It converts a string.
func (t *Thread) CheckNumber(n int) Value {
	v, ok := ToNumber(t.Arg(n))
	if !ok {
		t.TypeError(n, "number")
	}
	return v
}

// CheckFloat returns argument n as a float.
func (t *Thread) CheckFloat(n int) float64 {
	if o := t.arg(n); o.isNumber() {
		return o.number()
	}
	f, ok := ToFloat(t.Arg(n))
	if !ok {
		t.TypeError(n, "number")
	}
	return f
}

// CheckInt returns argument n as an integer. Luau drops a fraction; Lua 5.4 raises.
func (t *Thread) CheckInt(n int) int64 {
	if i, ok := t.IntArg(n); ok {
		return i
	}
	if i, ok := ToInt(t.Arg(n)); ok {
		return i
	}
	f := t.CheckFloat(n)
	if !t.IsLuau() {
		t.ArgError(n, "number has no integer representation")
	}
	if i, ok := FloatToInt(math.Trunc(f)); ok {
		return i
	}
	return math.MinInt64
}

// CheckString returns argument n as a string. It converts a number.
func (t *Thread) CheckString(n int) string {
	if s, ok := t.arg(n).text(); ok {
		return s
	}
	s, ok := t.AsString(t.Arg(n))
	if !ok {
		t.TypeError(n, "string")
	}
	return s
}

// CheckTable returns argument n, which must be a table.
func (t *Thread) CheckTable(n int) *Table { return check[*Table](t, n, "table") }

// CheckFunction returns argument n, which must be a function.
func (t *Thread) CheckFunction(n int) *Function { return check[*Function](t, n, "function") }

func check[T Value](t *Thread, n int, want string) T {
	v, ok := t.Arg(n).(T)
	if !ok {
		t.TypeError(n, want)
	}
	return v
}

// DataOf returns the Data of v, if v is a [Userdata] that holds a T.
func DataOf[T any](v Value) (data T, ok bool) {
	if u, isUserdata := v.(*Userdata); isUserdata {
		data, ok = u.Data.(T)
	}
	return data, ok
}

// CheckData returns the [DataOf] argument n. want names its type for the error.
func CheckData[T any](t *Thread, n int, want string) T {
	data, ok := DataOf[T](t.Arg(n))
	if !ok {
		t.TypeError(n, want)
	}
	return data
}

// OptInt is [Thread.CheckInt] with a default for nil.
func (t *Thread) OptInt(n int, otherwise int64) int64 {
	if t.arg(n).isNil() {
		return otherwise
	}
	return t.CheckInt(n)
}

// OptFloat is [Thread.CheckFloat] with a default for nil.
func (t *Thread) OptFloat(n int, otherwise float64) float64 {
	if t.arg(n).isNil() {
		return otherwise
	}
	return t.CheckFloat(n)
}

// OptString is [Thread.CheckString] with a default for nil.
func (t *Thread) OptString(n int, otherwise string) string {
	if t.arg(n).isNil() {
		return otherwise
	}
	return t.CheckString(n)
}
