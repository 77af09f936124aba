package lua

import (
	"math"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// ParseNumber is tonumber(s): an [Int] or a [Float], with spaces allowed around it.
func ParseNumber(s string) (Value, bool) {
	n, ok := syntax.ParseNumeral(trimSpace(s))
	if !ok {
		return Nil, false
	}
	return numeralValue(n), true
}

func trimSpace(s string) string { return strings.Trim(s, " \t\n\v\f\r") }

func numeralValue(n syntax.Numeral) Value {
	if n.IsFloat {
		return Float(n.Float)
	}
	return Int(n.Int)
}

// ToNumber returns a number as it is, and converts a string that holds one.
func ToNumber(v Value) (Value, bool) {
	switch x := v.(type) {
	case Int, Float:
		return v, true
	case String:
		return ParseNumber(string(x))
	}
	return Nil, false
}

// ToFloat converts a number, or a string that holds one.
func ToFloat(v Value) (float64, bool) {
	switch x := v.(type) {
	case Int:
		return float64(x), true
	case Float:
		return float64(x), true
	case String:
		n, _ := ParseNumber(string(x))
		return ToFloat(n)
	}
	return 0, false
}

// ToInt converts a whole number, or a string that holds one.
func ToInt(v Value) (int64, bool) {
	switch x := v.(type) {
	case Int:
		return int64(x), true
	case Float:
		return FloatToInt(float64(x))
	case String:
		n, _ := ParseNumber(string(x))
		return ToInt(n)
	}
	return 0, false
}

// FloatToInt converts f if an integer has exactly its value.
func FloatToInt(f float64) (int64, bool) {
	if f >= -0x1p63 && f < 0x1p63 {
		n := int64(f)
		return n, float64(n) == f
	}
	return 0, false
}

// String writes f as Lua 5.4 does: "%.14g", and ".0" if that looks like an integer.
func (f Float) String() string {
	switch x := float64(f); {
	case math.IsNaN(x) && math.Signbit(x):
		return "-nan"
	case math.IsNaN(x):
		return "nan"
	case math.IsInf(x, 1):
		return "inf"
	case math.IsInf(x, -1):
		return "-inf"
	}
	text := strconv.FormatFloat(float64(f), 'g', 14, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

// FormatLuau writes f as Luau does: the fewest digits that read back as f.
func FormatLuau(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return strings.Replace(Float(f).String(), "-nan", "nan", 1)
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
