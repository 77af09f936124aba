package bridge

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Send returns a text of the host as a script gets it: up to its first NUL.
func Send(text string) lua.Value {
	if end := strings.IndexByte(text, 0); end >= 0 {
		text = text[:end]
	}
	return lua.String(text)
}

// Receive returns a script's string as the host gets it, and warns of any damage.
func Receive(t *lua.Thread, bytes string) string {
	const (
		bom = "\uFEFF"
		// Longer strings go to the browser's decoder, which also drops a BOM.
		short = 16
	)
	if end := strings.IndexByte(bytes, 0); end >= 0 {
		t.Warn("text-cut", "the app cuts a string at its first NUL byte")
		bytes = bytes[:end]
	}
	long := len(bytes) > short
	if long {
		bytes = strings.TrimPrefix(bytes, bom)
	}
	if utf8.ValidString(bytes) {
		return bytes
	}
	t.Warn("text-garbled", "the app garbles a string that is not valid UTF-8; string.sub counts bytes, so cut at utf8.offset")
	if long {
		t.Meter().Reserve(3 * len(bytes))
		return js.DecodeUTF8(bytes)
	}
	return decodeUnchecked(bytes)
}

// decodeUnchecked trusts each leading byte for the length of its sequence.
func decodeUnchecked(bytes string) string {
	var text []byte
	for bytes != "" {
		code, length := rune(bytes[0]), 4
		switch {
		case code < 0x80:
			length = 1
		case code&0xE0 == 0xC0:
			code, length = code&0x1F, 2
		case code&0xF0 == 0xE0:
			code, length = code&0x0F, 3
		default:
			code &= 0x07
		}
		for _, next := range []byte((bytes + "\x00\x00\x00")[1:length]) {
			code = code<<6 | rune(next&0x3F)
		}
		text, bytes = js.AppendRune(text, code), bytes[min(length, len(bytes)):]
	}
	return js.WellFormed(string(text))
}

// ArgText is the [Text] of an [Arg].
func ArgText(t *lua.Thread, n int) string {
	switch v := t.Arg(n).(type) {
	case lua.String:
		return Receive(t, string(v))
	case lua.Int:
		if -1<<53 <= v && v <= 1<<53 {
			return v.String()
		}
	}
	return Text(t, Arg(t, n))
}

// Text is String(v).
func Text(t *lua.Thread, v Value) string {
	w := walk{t: t}
	return w.text(v)
}

// Number is Number(v).
func Number(t *lua.Thread, v Value) float64 {
	switch v.(type) {
	case Undefined:
		return math.NaN()
	case nil, bool, float64:
		return js.ToNumber(v)
	}
	return js.Number(Text(t, v))
}

// JSON is JSON.stringify(v), but "null" where that is undefined. It writes a
// mark in place of a cycle, or of what lies too deep for a result.
func JSON(t *lua.Thread, v Value) string {
	w := walk{t: t}
	plain, _ := w.plain(v)
	t.Meter().Reserve(3 * w.size)
	return js.Stringify(plain)
}

// walk is one pass over a value, which may have cycles, and shared parts that
// make it far larger than its memory.
type walk struct {
	t    *lua.Thread
	open []*Object
	size int
}

func (w *walk) count(bytes int) {
	if w.size += bytes; w.size > protocol.MaxWire {
		w.t.Meter().Stop(protocol.TooLarge("a value", protocol.MaxWire))
	}
	w.t.Meter().Poll()
}

// enter reports whether the walk may go into o, which it then has to leave.
func (w *walk) enter(o *Object, maxDepth int) bool {
	if len(w.open) >= maxDepth || slices.Contains(w.open, o) {
		return false
	}
	w.open = append(w.open, o)
	return true
}

func (w *walk) leave() { w.open = w.open[:len(w.open)-1] }

func (w *walk) text(v Value) string {
	switch v := v.(type) {
	case Undefined:
		return "undefined"
	case *Promise:
		return "[object Promise]"
	case *lua.Function:
		return "function" // the app has the source of a wrapper here
	case *Object:
		if v.isError || v.Items != nil {
			return w.joined(v)
		}
	}
	return js.ToString(v)
}

func (w *walk) joined(o *Object) string {
	if !w.enter(o, js.MaxDepth) {
		return ""
	}
	defer w.leave()
	items, separator := o.Items, ","
	if o.isError {
		items, separator = []Value{Field(o, "name"), Field(o, "message")}, ": "
	}
	before := w.size
	texts := make([]string, len(items))
	for i, item := range items {
		if !Missing(item) {
			texts[i] = w.text(item)
		}
		w.count(len(texts[i]) + 1)
	}
	w.t.Meter().Reserve(w.size - before)
	return strings.Join(texts, separator)
}

// plain returns what JSON can hold of v. It reports false for what JSON leaves out.
func (w *walk) plain(v Value) (js.Value, bool) {
	switch v := v.(type) {
	case Undefined, *lua.Function:
		return nil, false
	case *Promise, *lua.Coroutine:
		return new(js.Object), true
	case *Object:
		return w.plainObject(v), true
	}
	w.count(js.Size(v))
	return v, true
}

func (w *walk) plainObject(o *Object) js.Value {
	const envelope = 4 // levels of the message around a result's value
	if w.count(len("[],")); !w.enter(o, protocol.MaxDepth-envelope) {
		return "[circular or too deep]"
	}
	defer w.leave()
	if o.Items != nil {
		items := make([]js.Value, len(o.Items))
		for i, item := range o.Items {
			items[i], _ = w.plain(item)
		}
		return items
	}
	fields := new(js.Object)
	for _, key := range o.fields.Keys() {
		if field, ok := w.plain(o.fields.Get(key)); ok && !o.isError {
			w.count(len(key))
			fields.Set(key, field)
		}
	}
	return fields
}
