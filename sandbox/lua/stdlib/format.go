package stdlib

import (
	"math"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

func (s *state) format(t *lua.Thread) int {
	rest, args := t.CheckString(1), t.NumArgs()
	out := s.borrow(t.Meter())
	for arg := 1; ; {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			out.write(rest)
			return returnString(t, s.finish(&out))
		}
		out.write(rest[:at])
		if rest = rest[at+1:]; strings.HasPrefix(rest, "%") {
			out.write("%")
			rest = rest[1:]
			continue
		}
		arg++
		need(t, arg <= args, arg, "no value")
		item := readItem(t, rest)
		item.write(t, &out, arg)
		rest = rest[len(item.text):]
	}
}

// formatItem is what follows a "%", before it has been checked.
type formatItem struct {
	text      string
	modifiers string
	verb      byte // 0 at the end of the format
}

func readItem(t *lua.Thread, format string) formatItem {
	const longest = 20
	n := 0
	for n < len(format) && format[n] <= '9' && (format[n] >= '0' || strings.IndexByte("-+ #.", format[n]) >= 0) {
		n++
	}
	switch {
	case n > longest:
		t.Errorf("invalid format (too long)")
	case n == len(format):
		return formatItem{text: format, modifiers: format}
	}
	return formatItem{text: format[:n+1], modifiers: format[:n], verb: format[n]}
}

func (item *formatItem) check(t *lua.Thread) conversion {
	c, ok := parseConversion(item.modifiers, item.verb)
	if !ok {
		t.Errorf("invalid conversion specification: '%%%s'", item.text)
	}
	return c
}

// write formats an argument. If both it and the item are wrong, the order of the
// checks decides the error, and that differs between verbs.
func (item *formatItem) write(t *lua.Thread, out *buffer, arg int) {
	switch item.verb {
	case 's':
		item.writeText(t, out, arg)
	case 'd', 'i', 'u', 'o', 'x', 'X':
		n, c := t.CheckInt(arg), item.check(t)
		out.bytes = c.appendInteger(out.bytes, n)
	case 'f', 'e', 'E', 'g', 'G':
		x, c := t.CheckFloat(arg), item.check(t)
		out.bytes = c.appendFloat(out.bytes, x)
	case 'a', 'A':
		c := item.check(t)
		out.bytes = c.appendFloat(out.bytes, t.CheckFloat(arg))
	case 'c':
		c := item.check(t)
		out.bytes = c.appendText(out.bytes, string([]byte{byte(t.CheckInt(arg))}))
	case 'p':
		c := item.check(t)
		out.bytes = c.appendText(out.bytes, t.Address(t.Arg(arg)))
	case 'q':
		if item.modifiers != "" {
			t.Errorf("specifier '%%q' cannot have modifiers")
		}
		writeLiteral(t, out, arg)
	default:
		if item.text != "*" || !t.IsLuau() {
			t.Errorf("invalid conversion '%%%s' to 'format'", strings.TrimSuffix(item.text, "\x00"))
		}
		out.write(t.ToString(t.Arg(arg)))
	}
}

func (item *formatItem) writeText(t *lua.Thread, out *buffer, arg int) {
	text := t.ToString(t.Arg(arg))
	if item.modifiers == "" {
		out.write(text)
		return
	}
	need(t, strings.IndexByte(text, 0) < 0, arg, "string contains zeros")
	c := item.check(t)
	if c.precision < 0 {
		out.grow(len(text))
	}
	out.bytes = c.appendText(out.bytes, text)
}

// writeLiteral writes an argument as source that gives the same value.
func writeLiteral(t *lua.Thread, out *buffer, arg int) {
	switch v := t.Arg(arg).(type) {
	case lua.String:
		writeQuoted(out, string(v))
	case lua.Int:
		if v == math.MinInt64 { // its decimal digits would read as a float
			out.write("0x8000000000000000")
		} else {
			out.write(strconv.FormatInt(int64(v), 10))
		}
	case lua.Float:
		out.write(floatLiteral(float64(v)))
	default:
		_, isBool := v.(lua.Bool)
		need(t, isBool || lua.IsNil(v), arg, "value has no literal form")
		out.write(t.ToString(v))
	}
}

func floatLiteral(x float64) string {
	switch {
	case math.IsNaN(x):
		return "(0/0)"
	case math.IsInf(x, 1):
		return "1e9999"
	case math.IsInf(x, -1):
		return "-1e9999"
	}
	hex := conversion{verb: 'a', precision: -1}
	return string(hex.appendFloat(nil, x))
}

func writeQuoted(out *buffer, text string) {
	out.write(`"`)
	for i := range len(text) {
		switch b := text[i]; {
		case b == '"' || b == '\\' || b == '\n':
			out.write(`\`)
		case b < ' ' || b == 0x7f:
			code := conversion{verb: 'd', precision: -1}
			if i+1 < len(text) && isDigit(text[i+1]) {
				code.precision = 3
			}
			out.write(`\`)
			out.grow(3)
			out.bytes = code.appendInteger(out.bytes, int64(b))
			continue
		}
		out.write(text[i : i+1])
	}
	out.write(`"`)
}
