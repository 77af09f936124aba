// Package luau gives a VM Luau's libraries: package stdlib's with what differs,
// and bit32 and buffer. All are read-only.
package luau

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/stdlib"
	"github.com/vaude-bench/vaude/sandbox/world/datatype"
)

// Open adds the libraries to a Luau VM.
func Open(vm *lua.VM, opts stdlib.Options) {
	stdlib.Open(vm, opts)
	vm.Register("bit32", bit32Library().Table())
	vm.Register("buffer", bufferLibrary().Table())
	library := func(name, removed string) *lua.Table {
		table := vm.Loaded.GetString(name).(*lua.Table)
		for field := range strings.FieldsSeq(removed) {
			table.SetString(field, lua.Nil)
		}
		return table
	}
	library("os", "execute exit getenv remove rename setlocale tmpname")
	library("string", "dump").SetFunc("split", split)
	mathAdditions().AddTo(library("math", "maxinteger mininteger tointeger type ult"))
	vm.Globals.SetString("unpack", tableAdditions().AddTo(library("table", "")).GetString("unpack"))
	for _, table := range vm.Loaded.All() {
		table.(*lua.Table).Frozen = true
	}
	vm.StringMeta.Frozen = true
	lua.Functions{
		{"type", typeName},
		{"typeof", func(t *lua.Thread) int { return t.Return(lua.String(datatype.TypeOf(t.CheckAny(1)))) }},
		{"gcinfo", func(t *lua.Thread) int {
			t.Warn("gc-count", "gcinfo() is always 0 in the bench, so that runs repeat")
			return t.Return(lua.Float(0))
		}},
	}.AddTo(vm.Globals)
}

// typeName is type. A vector or a buffer is userdata here, and says so in __kind.
func typeName(t *lua.Thread) int {
	if u, ok := t.CheckAny(1).(*lua.Userdata); ok && !lua.IsNil(t.Metafield(u, "__kind")) {
		return t.Return(t.Metafield(u, "__kind"))
	}
	return t.Return(lua.String(lua.TypeName(t.Arg(1))))
}

func split(t *lua.Thread) int {
	text, separator, parts := t.CheckString(1), t.OptString(2, ","), lua.NewTable(0, 0)
	for i := 0; separator == "" && i < len(text); i++ {
		t.Meter().Poll()
		parts.Append(lua.String(text[i : i+1]))
	}
	for more := separator != ""; more; {
		t.Meter().Poll()
		var part string
		part, text, more = strings.Cut(text, separator)
		parts.Append(lua.String(part))
	}
	return t.Return(parts)
}
