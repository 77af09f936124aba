package stdlib

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// conversion is one "%..." item of string.format. Its methods append what C's
// printf writes.
type conversion struct {
	left, plus, space, alternate, zeros bool

	width     int
	precision int // -1 if not given
	verb      byte
}

// parseConversion reads what stands between "%" and the verb. It fails on a
// flag that the verb does not take, and on a number of more than two digits.
func parseConversion(modifiers string, verb byte) (c conversion, ok bool) {
	c = conversion{precision: -1, verb: verb}
	if modifiers == "" {
		return c, true
	}
	rest := strings.TrimLeft(modifiers, flagsOf(verb))
	for _, flag := range []byte(modifiers[:len(modifiers)-len(rest)]) {
		c.left = c.left || flag == '-'
		c.plus = c.plus || flag == '+'
		c.space = c.space || flag == ' '
		c.alternate = c.alternate || flag == '#'
		c.zeros = c.zeros || flag == '0'
	}
	if strings.HasPrefix(rest, "0") {
		return c, false
	}
	c.width, rest = twoDigits(rest)
	if strings.HasPrefix(rest, ".") && verb != 'c' && verb != 'p' {
		c.precision, rest = twoDigits(rest[1:])
	}
	return c, rest == ""
}

func flagsOf(verb byte) string {
	switch verb {
	case 'c', 'p', 's':
		return "-"
	case 'd', 'i':
		return "-+ 0"
	case 'u':
		return "-0"
	case 'o', 'x', 'X':
		return "-#0"
	}
	return "-+ #0"
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func twoDigits(s string) (n int, rest string) {
	for i := 0; i < 2 && s != "" && isDigit(s[0]); i++ {
		n, s = n*10+int(s[0]-'0'), s[1:]
	}
	return n, s
}

func appendRepeat(out []byte, b byte, count int) []byte {
	for range count {
		out = append(out, b)
	}
	return out
}

// pad widens the item that starts at out[start]. Zeros go in at out[digits].
func (c *conversion) pad(out []byte, start, digits int) []byte {
	missing := c.width - (len(out) - start)
	switch {
	case missing <= 0:
		return out
	case c.left:
		return appendRepeat(out, ' ', missing)
	case c.zeros:
		return insertRepeat(out, digits, '0', missing)
	}
	return insertRepeat(out, start, ' ', missing)
}

func insertRepeat(out []byte, at int, b byte, count int) []byte {
	out = appendRepeat(out, b, count)
	copy(out[at+count:], out[at:])
	appendRepeat(out[:at], b, count)
	return out
}

func (c *conversion) appendText(out []byte, text string) []byte {
	if c.precision >= 0 {
		text = text[:min(len(text), c.precision)]
	}
	return c.pad(append(out, text...), len(out), len(out))
}

func (c *conversion) appendSign(out []byte, negative bool) []byte {
	switch {
	case negative:
		return append(out, '-')
	case c.plus:
		return append(out, '+')
	case c.space:
		return append(out, ' ')
	}
	return out
}

// finish gives the item its letter case and its width.
func (c *conversion) finish(out []byte, start, digits int) []byte {
	if c.verb < 'a' {
		shiftCase(out[start:], 'a', 'A')
	}
	return c.pad(out, start, digits)
}

// shiftCase moves the ASCII letters of one case, given by its first letter, to the other.
func shiftCase(text []byte, from, to byte) {
	for i, b := range text {
		if b-from < 26 {
			text[i] = b - from + to
		}
	}
}

func (c *conversion) appendInteger(out []byte, n int64) []byte {
	start, size, base := len(out), uint64(n), 10
	switch c.verb {
	case 'd', 'i':
		out = c.appendSign(out, n < 0)
		if n < 0 {
			size = -size
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
		if c.alternate && n != 0 {
			out = append(out, "0x"...)
		}
	}
	digits := len(out)
	if n != 0 || c.precision != 0 {
		out = strconv.AppendUint(out, size, base)
	}
	if c.precision >= 0 {
		c.zeros = false
		out = insertRepeat(out, digits, '0', max(0, c.precision-(len(out)-digits)))
	}
	if c.verb == 'o' && c.alternate && (len(out) == digits || out[digits] != '0') {
		out = insertRepeat(out, digits, '0', 1)
	}
	return c.finish(out, start, digits)
}

func (c *conversion) appendFloat(out []byte, x float64) []byte {
	start := len(out)
	out = c.appendSign(out, math.Signbit(x))
	x = math.Abs(x)
	digits, precision := len(out), c.precision
	if precision < 0 {
		precision = 6
	}
	switch verb := c.verb | 0x20; {
	case math.IsNaN(x):
		out, c.zeros = append(out, "nan"...), false
	case math.IsInf(x, 0):
		out, c.zeros = append(out, "inf"...), false
	case verb == 'a':
		out, digits = c.appendHexFloat(append(out, "0x"...), x), digits+2
	case verb == 'g':
		out = c.appendGeneral(out, x, max(precision, 1))
	default:
		out = c.keepPoint(strconv.AppendFloat(out, x, verb, precision, 64), digits)
	}
	return c.finish(out, start, digits)
}

// keepPoint gives the decimal number at out[start] the point that "#" asks for.
func (c *conversion) keepPoint(out []byte, start int) []byte {
	if !c.alternate || bytes.IndexByte(out[start:], '.') >= 0 {
		return out
	}
	mantissa, _, _ := bytes.Cut(out[start:], []byte("e"))
	return insertRepeat(out, start+len(mantissa), '.', 1)
}

func (c *conversion) appendGeneral(out []byte, x float64, significant int) []byte {
	start := len(out)
	out = strconv.AppendFloat(out, x, 'e', significant-1, 64)
	end := bytes.LastIndexByte(out, 'e')
	if exponent, _ := strconv.Atoi(string(out[end+1:])); -4 <= exponent && exponent < significant {
		out = strconv.AppendFloat(out[:start], x, 'f', significant-1-exponent, 64)
		end = len(out)
	}
	if c.alternate || bytes.IndexByte(out[start:end], '.') < 0 {
		return c.keepPoint(out, start)
	}
	mantissa := bytes.TrimSuffix(bytes.TrimRight(out[:end], "0"), []byte("."))
	return append(mantissa, out[end:]...)
}

// appendHexFloat rounds half to even and, like C, leaves a carry in the first digit.
func (c *conversion) appendHexFloat(out []byte, x float64) []byte {
	const fractionDigits = 13
	fraction, exponent := math.Frexp(x)
	mantissa := uint64(fraction * (1 << 53))
	if x != 0 {
		exponent--
	}
	if 0 <= c.precision && c.precision < fractionDigits {
		dropped := 4 * (fractionDigits - c.precision)
		mantissa = uint64(math.RoundToEven(math.Ldexp(float64(mantissa), -dropped))) << dropped
	}
	all := strconv.FormatUint(mantissa|1<<56, 16)[1:] // one digit, then the fraction
	shown := strings.TrimRight(all[1:], "0")
	out = append(out, all[0])
	if shown != "" || c.precision > 0 || c.alternate {
		out = append(out, '.')
	}
	out = appendRepeat(append(out, shown...), '0', c.precision-len(shown))
	out = append(out, 'p')
	if exponent >= 0 {
		out = append(out, '+')
	}
	return strconv.AppendInt(out, int64(exponent), 10)
}
