package bridge

import (
	"strconv"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
)

// metatableSet has the metatables of the host's userdata. No script can reach
// them, so all VMs share them.
type metatableSet struct{ view, promise, null *lua.Table }

// Their functions make userdata, so a [sync.OnceValue] would be an initialization cycle.
var (
	sharedMetatables metatableSet
	metatablesMade   sync.Once
)

func metatables() *metatableSet {
	metatablesMade.Do(func() { sharedMetatables = metatableSet{viewMetatable(), promiseMetatable(), nullMetatable()} })
	return &sharedMetatables
}

func newMetatable(name string) *lua.Table {
	meta := lua.NewTable(0, 8)
	meta.SetString("__name", lua.String(name))
	meta.SetString("__metatable", lua.String("protected metatable"))
	meta.SetFunc("__eq", func(t *lua.Thread) int { return t.Return(lua.Bool(Arg(t, 1) == Arg(t, 2))) })
	return meta
}

func nullMetatable() *lua.Table {
	meta := newMetatable("js_null")
	meta.SetFunc("__index", func(t *lua.Thread) int { return t.Return(ToLua(t, nil)) })
	meta.SetFunc("__tostring", func(t *lua.Thread) int { return t.Return(lua.String("null")) })
	return meta
}

func viewMetatable() *lua.Table {
	meta := newMetatable("js_proxy")
	meta.SetFunc("__index", func(t *lua.Thread) int { return t.Return(ToLua(t, Field(viewed(t), viewKey(t)))) })
	meta.SetFunc("__newindex", setField)
	meta.SetFunc("__tostring", func(t *lua.Thread) int { return t.Return(Send(Text(t, viewed(t)))) })
	meta.SetFunc("__len", func(t *lua.Thread) int {
		if length := Field(viewed(t), "length"); Truthy(length) {
			return t.Return(ToLua(t, length))
		}
		return t.Return(lua.Int(0))
	})
	meta.SetFunc("__pairs", viewPairs)
	return meta
}

func viewed(t *lua.Thread) *Object { return lua.CheckData[*Object](t, 1, "view") }

// viewKey reads the key that a view is indexed with. Lua's 1 is the host's 0.
func viewKey(t *lua.Thread) string {
	switch key := Arg(t, 2).(type) {
	case string:
		return key
	case float64:
		return js.FormatNumber(key - 1)
	}
	Throw(t, "Error", "Only strings or numbers can index js objects")
	return ""
}

func setField(t *lua.Thread) int {
	o, key, v := viewed(t), viewKey(t), Arg(t, 3)
	index, isIndex := js.ArrayIndex(key)
	if o.Items == nil || !isIndex {
		o.fields.Set(key, v)
		return 0
	}
	for int64(len(o.Items)) <= index {
		t.Meter().Poll()
		o.Items = append(o.Items, Undefined{})
	}
	o.Items[index] = v
	return 0
}

// viewPairs goes over the host's own keys, which for an array are "0", "1" and
// so on, and then "length".
func viewPairs(t *lua.Thread) int {
	o := viewed(t)
	var keys []string
	if o.Items != nil {
		t.Warn("view-pairs", `this list came through the app, so pairs gives it the keys "0", "1" and so on, and "length"; use ipairs`)
		for i := range o.Items {
			keys = append(keys, strconv.Itoa(i))
		}
		keys = append(keys, "length")
	}
	keys = append(keys, o.fields.Keys()...)
	next := lua.NewFunction(func(t *lua.Thread) int {
		if len(keys) == 0 {
			return t.Return(lua.Nil, lua.Nil)
		}
		key := keys[0]
		keys = keys[1:]
		return t.Return(Send(key), ToLua(t, Field(o, key)))
	})
	return t.Return(next, t.Arg(1), ToLua(t, nil))
}
