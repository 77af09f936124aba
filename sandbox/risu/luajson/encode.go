package luajson

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
)

const badKeys = "invalid table: mixed or invalid key types"

// Encode is json.encode.
func Encode(t *lua.Thread, v lua.Value) string {
	e := encoders.Get().(*encoder)
	e.t, e.out = t, e.out[:0]
	e.value(v)
	t.Meter().Reserve(len(e.out))
	text := string(e.out)
	if e.t = nil; cap(e.out) <= maxPooled {
		encoders.Put(e)
	}
	return text
}

// encoders saves growing a buffer for each call. One that raised is not reused.
var encoders = sync.Pool{New: func() any { return new(encoder) }}

const maxPooled = 1 << 20

type encoder struct {
	t    *lua.Thread
	out  []byte
	open []*lua.Table
}

// room makes space for n bytes, and for a number and punctuation after them.
func (e *encoder) room(n int) {
	if n += 64; n > cap(e.out)-len(e.out) {
		e.grow(n)
	}
}

func (e *encoder) grow(n int) {
	size := len(e.out) + n + min(len(e.out), max(maxPooled, len(e.out)/4))
	e.t.Meter().Reserve(size)
	e.out = append(make([]byte, 0, size), e.out...)
}

func (e *encoder) value(v lua.Value) {
	e.room(0)
	switch v := v.(type) {
	case lua.String:
		e.text(string(v))
	case lua.Int:
		if -plainBelow < v && v < plainBelow {
			e.out = strconv.AppendInt(e.out, int64(v), 10)
		} else {
			e.float(float64(v))
		}
	case lua.Float:
		e.float(float64(v))
	case lua.Bool:
		e.out = strconv.AppendBool(e.out, bool(v))
	case *lua.Table:
		e.table(v)
	default:
		if !lua.IsNil(v) {
			fail(e.t, "unexpected type '%s'", lua.TypeName(v))
		}
		e.out = append(e.out, "null"...)
	}
}

// Numbers are written by "%.14g", which spells an integer out below 1e14.
const (
	digits     = 14
	plainBelow = 1e14
)

func (e *encoder) float(f float64) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		fail(e.t, "unexpected number value '%s'", lua.Float(f))
	}
	e.out = strconv.AppendFloat(e.out, f, 'g', digits, 64)
}

func (e *encoder) text(s string) {
	e.room(len(s))
	e.out = append(e.out, '"')
	for {
		plain := js.PlainPrefix(s)
		if e.out = append(e.out, s[:plain]...); plain == len(s) {
			break
		}
		e.room(len(s) - plain)
		e.out, s = js.AppendEscape(e.out, rune(s[plain])), s[plain+1:]
	}
	e.out = append(e.out, '"')
}

func (e *encoder) table(table *lua.Table) {
	e.t.Meter().Poll()
	if slices.Contains(e.open, table) {
		fail(e.t, "circular reference")
	}
	e.open = append(e.open, table)
	checkDepth(e.t, len(e.open))
	fields := table
	if table.Meta != nil {
		fields = e.visible(table)
	}
	if !lua.IsNil(table.GetInt(1)) || isEmpty(table) {
		e.array(table, fields)
	} else {
		e.object(fields)
	}
	last := len(e.open) - 1
	e.open[last], e.open = nil, e.open[:last]
}

func isEmpty(table *lua.Table) bool {
	for range table.All() {
		return false
	}
	return true
}

// visible returns what pairs finds in a table that has a metatable.
func (e *encoder) visible(table *lua.Table) *lua.Table {
	handler := e.t.Metafield(table, "__pairs")
	if lua.IsNil(handler) {
		return table
	}
	fields := new(lua.Table)
	loop := append(e.t.Call(handler, table), lua.Nil, lua.Nil, lua.Nil)
	for key := loop[2]; ; {
		pair := append(e.t.Call(loop[0], loop[1], key), lua.Nil, lua.Nil)
		if key = pair[0]; lua.IsNil(key) {
			return fields
		}
		e.t.RawSet(fields, key, pair[1])
	}
}

func (e *encoder) array(table, fields *lua.Table) {
	count := lua.Int(0)
	for key := range fields.All() {
		switch key.(type) {
		case lua.Int, lua.Float:
			count++
		default:
			fail(e.t, badKeys)
		}
	}
	if !lua.RawEqual(e.t.Len(table), count) {
		fail(e.t, "invalid table: sparse array")
	}
	e.out = append(e.out, '[')
	for i := int64(1); ; i++ {
		item := table.GetInt(i)
		if table.Meta != nil {
			item = e.t.Index(table, lua.Int(i))
		}
		if lua.IsNil(item) {
			break
		}
		if i > 1 {
			e.out = append(e.out, ',')
		}
		e.value(item)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) object(fields *lua.Table) {
	e.out = append(e.out, '{')
	first := true
	for key, v := range fields.All() {
		name, ok := key.(lua.String)
		if !ok {
			fail(e.t, badKeys)
		}
		if !first {
			e.out = append(e.out, ',')
		}
		e.text(string(name))
		e.out, first = append(e.out, ':'), false
		e.value(v)
	}
	e.out = append(e.out, '}')
}
