package luajson

import (
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
)

// Decode is json.decode.
func Decode(t *lua.Thread, text string) lua.Value {
	d := decoder{t: t, text: text}
	v := d.value(0)
	if d.peek(); d.at < len(text) {
		d.fail(d.at, "trailing garbage")
	}
	return v
}

type decoder struct {
	t    *lua.Thread
	text string
	at   int
	// pending holds the items, or keys and values, of the open tables, so that
	// each table is made once at its full size.
	pending []lua.Value
	// keys spares a list of records one allocation for each field.
	keys [64]lua.Value
	// scratch is where a string with escapes is put together.
	scratch []byte
}

// fail raises a message about the byte at an offset, which may lie past the end.
func (d *decoder) fail(at int, message string) {
	before := d.text[:min(at, len(d.text))]
	fail(d.t, "%s at line %d col %d", message, 1+strings.Count(before, "\n"), at-strings.LastIndexByte(before, '\n'))
}

// byteAt returns the byte at an offset as text, which is empty past the end.
func (d *decoder) byteAt(at int) string { return d.text[min(at, len(d.text)):min(at+1, len(d.text))] }

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// peek skips white space, and returns the next byte or 0.
func (d *decoder) peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; !isSpace(c) {
			return c
		}
	}
	return 0
}

func (d *decoder) value(depth int) lua.Value {
	d.t.Meter().Poll()
	switch c := d.peek(); {
	case c == '"':
		return lua.String(d.quoted())
	case c == '-' || '0' <= c && c <= '9':
		return d.number()
	case c == '[':
		return d.array(depth + 1)
	case c == '{':
		return d.object(depth + 1)
	case c == 't' || c == 'f' || c == 'n':
		return d.literal()
	}
	d.fail(d.at, "unexpected character '"+d.byteAt(d.at)+"'")
	return nil
}

// token takes all bytes up to the next delimiter.
func (d *decoder) token() string {
	rest, end := d.text[d.at:], 0
	for ; end < len(rest); end++ {
		if c := rest[end]; c == ',' || c == ']' || c == '}' || isSpace(c) {
			break
		}
	}
	d.at += end
	return rest[:end]
}

func (d *decoder) number() lua.Value {
	token := d.token()
	if n, ok := smallInteger(token); ok {
		return n
	}
	n, ok := lua.ParseNumber(token)
	if !ok {
		d.fail(d.at-len(token), "invalid number '"+token+"'")
	}
	return n
}

// smallInteger is a short cut for the usual number: digits that cannot overflow.
func smallInteger(token string) (n lua.Int, ok bool) {
	for i := range len(token) {
		digit := token[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + lua.Int(digit)
	}
	return n, len(token) <= 18
}

func (d *decoder) literal() lua.Value {
	switch token := d.token(); token {
	case "true":
		return lua.True
	case "false":
		return lua.False
	case "null":
	default:
		d.fail(d.at-len(token), "invalid literal '"+token+"'")
	}
	return lua.Nil
}

// quoted takes a string. Without escapes it shares the text's memory.
func (d *decoder) quoted() string {
	opening := d.at
	var decoded []byte
	for d.at++; ; {
		rest := d.text[d.at:]
		plain := js.PlainPrefix(rest)
		switch d.at += plain; {
		case plain == len(rest):
			d.fail(opening, "expected closing quote for string")
		case rest[plain] < ' ':
			d.fail(d.at, "control character in string")
		case rest[plain] == '"' && decoded == nil:
			d.at++
			return rest[:plain]
		}
		if decoded == nil {
			decoded = d.scratch
		}
		d.t.Meter().Reserve(2 * plain)
		if decoded = append(decoded, rest[:plain]...); rest[plain] == '"' {
			d.at, d.scratch = d.at+1, decoded[:0]
			return string(decoded)
		}
		decoded = d.escape(decoded)
	}
}

// escape takes the escape at a backslash, and appends what it stands for.
func (d *decoder) escape(decoded []byte) []byte {
	letter := d.byteAt(d.at + 1)
	if letter != "u" {
		c, ok := js.Unescape(letter)
		if !ok {
			d.fail(d.at, "invalid escape char '"+letter+"' in string")
		}
		d.at += len(`\n`)
		return append(decoded, c)
	}
	code, ok := d.unit()
	if !ok {
		d.fail(d.at, "invalid unicode escape in string")
	}
	// A high surrogate is joined with any unit that follows, not only a low one.
	if 0xD800 <= code && code < 0xDC00 {
		if low, ok := d.unit(); ok {
			code = 0x10000 + (code-0xD800)<<10 + low - 0xDC00
		}
	}
	if code > 0x10FFFF {
		fail(d.t, "invalid unicode codepoint '%x'", code)
	}
	return js.AppendRune(decoded, code)
}

// unit takes a \uXXXX if one comes next.
func (d *decoder) unit() (rune, bool) {
	const length = len(`\uXXXX`)
	rest := d.text[d.at:]
	if len(rest) < length || rest[:2] != `\u` {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[2:length], 16, 16)
	if err == nil {
		d.at += length
	}
	return rune(code), err == nil
}

// more takes what comes after an item, and reports whether it was a comma.
func (d *decoder) more(closing byte) bool {
	c := d.peek()
	if d.at++; c != ',' && c != closing {
		d.fail(d.at, "expected '"+string(closing)+"' or ','")
	}
	return c == ','
}

// closes takes a closing bracket if one comes next.
func (d *decoder) closes(closing byte) bool {
	if d.peek() != closing {
		return false
	}
	d.at++
	return true
}

// hold adds to the pending values.
func (d *decoder) hold(v lua.Value) {
	if len(d.pending) == cap(d.pending) {
		const valueSize = 16
		d.t.Meter().Reserve(2 * valueSize * len(d.pending))
	}
	d.pending = append(d.pending, v)
}

func (d *decoder) array(depth int) lua.Value {
	checkDepth(d.t, depth)
	start, holes := len(d.pending), false
	for d.at++; !d.closes(']'); {
		item := d.value(depth)
		d.hold(item)
		if holes = holes || lua.IsNil(item); !d.more(']') {
			break
		}
	}
	items := d.pending[start:]
	d.pending = d.pending[:start]
	if !holes {
		return lua.NewList(items)
	}
	// The length of a list with holes depends on how it grew.
	table := new(lua.Table)
	for i, item := range items {
		table.SetInt(int64(i+1), item)
	}
	return table
}

func (d *decoder) object(depth int) lua.Value {
	checkDepth(d.t, depth)
	start := len(d.pending)
	for d.at++; !d.closes('}'); {
		if d.peek() != '"' {
			d.fail(d.at, "expected string for key")
		}
		d.hold(d.key())
		if d.peek() != ':' {
			d.fail(d.at, "expected ':' after key")
		}
		d.at++
		if d.hold(d.value(depth)); !d.more('}') {
			break
		}
	}
	pairs := d.pending[start:]
	d.pending = d.pending[:start]
	table := lua.NewTable(0, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		table.Set(pairs[i], pairs[i+1])
	}
	return table
}

func (d *decoder) key() lua.Value {
	name := d.quoted()
	if name == "" {
		return lua.String("")
	}
	slot := &d.keys[(len(name)+5*int(name[0])+9*int(name[len(name)-1]))%len(d.keys)]
	if known, _ := (*slot).(lua.String); string(known) != name {
		*slot = lua.String(name)
	}
	return *slot
}
