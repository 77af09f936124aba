package lua

import (
	"math"
	"slices"
	"strings"
	"sync"
)

// Functions is a library's contents. It is a list, not a map, so that pairs
// visits a library in one order.
type Functions []struct {
	Name string
	Fn   GoFunc
}

// AddTo sets the functions in a table, and returns it.
func (list Functions) AddTo(library *Table) *Table {
	for _, f := range list {
		library.SetFunc(f.Name, f.Fn)
	}
	return library
}

// Table returns a table of the functions, with room for what is added later.
func (list Functions) Table() *Table { return list.AddTo(NewTable(0, len(list)+5)) }

var baseLibrary = sync.OnceValue(func() *Table {
	base := Functions{
		{"assert", assert}, {"error", raise}, {"pcall", pcall}, {"xpcall", xpcall},
		{"getmetatable", getMetatable}, {"setmetatable", setMetatable},
		{"ipairs", ipairs}, {"pairs", pairs}, {"select", selectArgs}, {"print", printLine},
		{"rawequal", func(t *Thread) int { return t.Return(Bool(RawEqual(t.CheckAny(1), t.CheckAny(2)))) }},
		{"rawget", func(t *Thread) int { return t.Return(t.CheckTable(1).Get(t.CheckAny(2))) }},
		{"rawlen", rawLen}, {"rawset", rawSet}, {"tonumber", toNumber}, {"tostring", toString},
		{"type", func(t *Thread) int { return t.Return(typeNames[t.CheckAny(1).Type()]) }},
	}.AddTo(NewTable(0, 128))
	base.SetString("next", nextFunction)
	return base
})

// typeNames is in the order of gopher-lua's types.
var typeNames = [...]Value{
	String("nil"), String("boolean"), String("number"), String("string"),
	String("function"), String("userdata"), String("thread"), String("table"),
}

func (vm *VM) openBase() {
	vm.Globals = baseLibrary().Clone()
	vm.Register("coroutine", coroutineLibrary().Clone())
	if vm.dialect == Luau {
		vm.Globals.SetString("_VERSION", String("Luau"))
		return
	}
	vm.Register("_G", vm.Globals)
	vm.Globals.SetString("_VERSION", String("Lua 5.4"))
	Functions{{"collectgarbage", collectGarbage}, {"load", load}, {"warn", warn}}.AddTo(vm.Globals)
	vm.openPackage()
}

func printLine(t *Thread) int {
	parts, size := make([]string, t.NumArgs()), 0
	for i := range parts {
		parts[i] = t.ToString(t.Arg(i + 1))
		size += len(parts[i])
	}
	t.vm.meter.Reserve(size)
	t.vm.meter.Log(strings.Join(parts, "\t"))
	return 0
}

// warn only checks its arguments: the app leaves Lua's warnings off.
func warn(t *Thread) int {
	for n := range max(t.NumArgs(), 1) {
		t.CheckString(n + 1)
	}
	return 0
}

func getMetatable(t *Thread) int {
	meta := t.Metatable(t.CheckAny(1))
	if meta == nil {
		return t.Return(Nil)
	}
	if mask := meta.GetString("__metatable"); !IsNil(mask) {
		return t.Return(mask)
	}
	return t.Return(meta)
}

func setMetatable(t *Thread) int {
	table := t.CheckTable(1)
	meta, ok := t.Arg(2).(*Table)
	if !ok && (!IsNil(t.Arg(2)) || t.NumArgs() < 2) {
		t.TypeError(2, "nil or table")
	}
	if !IsNil(t.Metafield(table, "__metatable")) {
		t.Errorf("cannot change a protected metatable")
	}
	t.CheckWritable(table)
	if table.Meta = meta; meta != nil {
		if isString(meta.GetString("__mode")) {
			t.Warn("weak-table", "this table is weak in the app, but the bench never removes its entries")
		}
		if !IsNil(meta.GetString("__gc")) && !t.IsLuau() {
			t.Warn("gc-metamethod", "the app may call __gc, but the bench never does")
		}
	}
	return t.Return(table)
}

func collectGarbage(t *Thread) int {
	switch option := t.OptString(1, "collect"); option {
	case "count":
		t.Warn("gc-count", `collectgarbage("count") is always 0 in the bench, so that runs repeat`)
		return t.Return(Float(0))
	case "step", "isrunning":
		return t.Return(True)
	case "incremental", "generational":
		return t.Return(String("incremental"))
	default:
		if !slices.Contains([]string{"collect", "stop", "restart", "setpause", "setstepmul"}, option) {
			t.ArgError(1, "invalid option '"+option+"'")
		}
		return t.Return(Int(0))
	}
}

// A generic for knows these two, and does their work itself.
var nextFunction, nextIndexFunction = new(Function), new(Function)

func init() { nextFunction.inGo, nextIndexFunction.inGo = next, nextIndex }

func next(t *Thread) int {
	table := t.CheckTable(1)
	at, ok := table.positionAfter(t.arg(2))
	if !ok {
		t.fail("invalid key to 'next'")
	}
	if key, v, _ := table.pairFrom(at); !v.isNil() {
		t.stage(key)
		t.stage(v)
		return 2
	}
	return t.Return(Nil)
}

func pairs(t *Thread) int {
	object := t.CheckAny(1)
	if t.IsLuau() {
		t.CheckTable(1)
	} else if handler := t.Metafield(object, "__pairs"); !IsNil(handler) {
		return t.Return(append(t.CallYieldable(handler, object), Nil, Nil, Nil)[:3]...)
	}
	return t.Return(nextFunction, object, Nil)
}

func ipairs(t *Thread) int {
	if t.IsLuau() {
		t.CheckTable(1)
	}
	return t.Return(nextIndexFunction, t.CheckAny(1), Int(0))
}

func nextIndex(t *Thread) int {
	i := Int(t.CheckInt(2) + 1)
	if v := t.Index(t.Arg(1), i); !IsNil(v) {
		return t.Return(i, v)
	}
	return t.Return(Nil)
}

func rawLen(t *Thread) int {
	switch v := t.Arg(1).(type) {
	case *Table:
		return t.Return(Int(v.Len()))
	case String:
		return t.Return(Int(len(v)))
	}
	t.TypeError(1, "table or string")
	return 0
}

func rawSet(t *Thread) int {
	t.RawSet(t.CheckTable(1), t.CheckAny(2), t.CheckAny(3))
	return t.Return(t.Arg(1))
}

func selectArgs(t *Thread) int {
	count := int64(t.NumArgs() - 1)
	if s, ok := t.Arg(1).(String); ok && strings.HasPrefix(string(s), "#") {
		return t.Return(Int(count))
	}
	n := t.CheckInt(1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		t.ArgError(1, "index out of range")
	}
	return int(max(count-n+1, 0))
}

func toString(t *Thread) int { return t.Return(String(t.ToString(t.CheckAny(1)))) }

func toNumber(t *Thread) int {
	if IsNil(t.Arg(2)) {
		n, _ := ToNumber(t.CheckAny(1))
		return t.Return(n)
	}
	base := t.CheckInt(2)
	if !isString(t.Arg(1)) && !t.IsLuau() {
		t.TypeError(1, "string")
	}
	if base < 2 || base > 36 {
		t.ArgError(2, "base out of range")
	}
	return t.Return(parseInBase(trimSpace(t.CheckString(1)), base))
}

// parseInBase reads an integer, which wraps around as in Lua.
func parseInBase(text string, base int64) Value {
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(text, "+")
	}
	if digits == "" {
		return Nil
	}
	var n int64
	for _, c := range []byte(digits) {
		digit := int64(math.MaxInt8)
		if lower := c | 0x20; '0' <= c && c <= '9' {
			digit = int64(c - '0')
		} else if 'a' <= lower && lower <= 'z' {
			digit = int64(lower-'a') + 10
		}
		if digit >= base {
			return Nil
		}
		n = n*base + digit
	}
	if negative {
		n = -n
	}
	return Int(n)
}
