package world

import (
	"math"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// describe returns a value of either side as JSON can hold it, in about that
// many bytes. It runs none of the script's code.
func describe(t *lua.Thread, v lua.Value, room int) js.Value {
	d := describer{t: t, room: room}
	return d.value(v)
}

type describer struct {
	t    *lua.Thread
	room int
	open []*lua.Table
}

func (d *describer) value(v lua.Value) js.Value {
	d.t.Meter().Poll()
	d.room -= 4
	switch v := v.(type) {
	case lua.Bool:
		return bool(v)
	case lua.Int, lua.Float:
		if n, _ := lua.ToFloat(v); !math.IsInf(n, 0) && !math.IsNaN(n) {
			return n
		}
		return d.t.ToString(v)
	case lua.String:
		return d.text(string(v))
	case *lua.Table:
		return d.table(v)
	case *lua.Userdata:
		if i := instanceOf(unwrap(d.t, v)); i != nil {
			return js.NewObject("ref", d.text(i.FullName()))
		}
		return d.text(d.t.ToString(v))
	case *lua.Function, *lua.Coroutine:
		return lua.TypeName(v)
	}
	return nil
}

func (d *describer) text(text string) string {
	if room := max(d.room, 0); len(text) > room {
		text = text[:room] + "…"
	}
	d.room -= len(text)
	return js.DecodeUTF8(text)
}

func (d *describer) table(table *lua.Table) js.Value {
	const envelope = 8 // levels of the message around a result's value
	if slices.Contains(d.open, table) || len(d.open) >= protocol.MaxDepth-envelope {
		return "[circular or too deep]"
	}
	d.open = append(d.open, table)
	defer func() { d.open = d.open[:len(d.open)-1] }()
	var items []js.Value
	fields := new(js.Object)
	for key, v := range table.All() {
		if d.room < 0 {
			fields.Set("…", "the rest is left out")
			break
		}
		if key == lua.Value(lua.Int(len(items)+1)) {
			items = append(items, d.value(v))
		} else if name, ok := d.value(key).(string); ok {
			fields.Set(name, d.value(v))
		} else {
			fields.Set(js.Stringify(d.value(key)), d.value(v))
		}
	}
	if len(items) > 0 && len(fields.Keys()) == 0 {
		return items
	}
	for i, item := range items {
		fields.Set(lua.Int(i+1).String(), item)
	}
	return fields
}
