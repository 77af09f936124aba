package cbs

import (
	"math"
	"math/big"

	"github.com/vaude-bench/vaude/sandbox/js"
)

func numberMacros() table {
	unary := func(f func(float64) float64) macro {
		return func(c *call) string { return js.FormatNumber(f(c.number(0))) }
	}
	binary := func(operator rune) macro {
		return func(c *call) string { return js.FormatNumber(arithmetic(c.number(0), operator, c.number(1))) }
	}
	folding := func(start float64, f func(a, b float64) float64) macro {
		return withValues(func(values []js.Value) string { return js.FormatNumber(fold(values, start, f)) })
	}
	add := func(a, b float64) float64 { return a + b }
	return table{
		"calc": withText(func(c *call, expression string) string {
			result, ok := c.calc(expression)
			c.kept = !ok
			return result
		}),
		"round":   unary(js.Round),
		"floor":   unary(math.Floor),
		"ceil":    unary(math.Ceil),
		"abs":     unary(math.Abs),
		"remaind": binary('%'), //nolint:misspell // the app's name for it
		"pow":     binary('^'),
		"min":     folding(math.Inf(1), math.Min),
		"max":     folding(math.Inf(-1), math.Max),
		"sum":     folding(0, add),
		"average": withValues(func(values []js.Value) string {
			return js.FormatNumber(fold(values, 0, add) / float64(len(values)))
		}),
		"fixnum fixnumber": func(c *call) string {
			if digits := js.Integer(c.number(1)); digits >= 0 && digits <= 100 {
				return toFixed(c.number(0), digits)
			}
			return c.keep()
		},
		"fromhex": func(c *call) string { return js.FormatNumber(js.ParseInt(c.arg(0), 16)) },
		"tohex":   func(c *call) string { return toHex(js.ParseInt(c.arg(0), 0)) },
	}
}

func fold(values []js.Value, result float64, f func(a, b float64) float64) float64 {
	for _, v := range values {
		result = f(result, nanAsZero(js.ToNumber(v)))
	}
	return result
}

// toFixed is JavaScript's, which rounds an exact tie away from zero.
func toFixed(f float64, digits int) string {
	if math.IsNaN(f) || math.Abs(f) >= 1e21 {
		return js.FormatNumber(f)
	}
	text := new(big.Rat).SetFloat64(math.Abs(f)).FloatString(digits)
	if f < 0 {
		return "-" + text
	}
	return text
}

func toHex(whole float64) string {
	if math.IsNaN(whole) || math.IsInf(whole, 0) {
		return js.FormatNumber(whole)
	}
	n, _ := big.NewFloat(whole).Int(nil)
	return n.Text(16)
}
