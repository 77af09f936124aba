package luau

import "github.com/vaude-bench/vaude/sandbox/lua"

func tableAdditions() lua.Functions {
	return lua.Functions{
		{"create", create}, {"find", find}, {"freeze", freeze}, {"maxn", maxIndex},
		{"clone", func(t *lua.Thread) int { return t.Return(unprotected(t).Clone()) }},
		{"getn", func(t *lua.Thread) int { return t.Return(lua.Int(t.CheckTable(1).Len())) }},
		{"isfrozen", func(t *lua.Thread) int { return t.Return(lua.Bool(t.CheckTable(1).Frozen)) }},
		{"clear", func(t *lua.Thread) int {
			t.CheckWritable(t.CheckTable(1))
			t.CheckTable(1).Clear()
			return 0
		}},
		{"foreach", func(t *lua.Thread) int {
			visit := t.CheckFunction(2)
			for key, v := range t.CheckTable(1).All() {
				if result := t.Call1(visit, key, v); !lua.IsNil(result) {
					return t.Return(result)
				}
			}
			return 0
		}},
		{"foreachi", func(t *lua.Thread) int {
			table, visit := t.CheckTable(1), t.CheckFunction(2)
			for i := range table.Len() {
				if result := t.Call1(visit, lua.Int(i+1), table.GetInt(i+1)); !lua.IsNil(result) {
					return t.Return(result)
				}
			}
			return 0
		}},
	}
}

func unprotected(t *lua.Thread) *lua.Table {
	table := t.CheckTable(1)
	if !lua.IsNil(t.Metafield(table, "__metatable")) {
		t.ArgError(1, "table has a protected metatable")
	}
	return table
}

func freeze(t *lua.Thread) int {
	table := unprotected(t)
	if table.Frozen {
		t.ArgError(1, "table is already frozen")
	}
	table.Frozen = true
	return t.Return(table)
}

func create(t *lua.Thread) int {
	const maxSize, bytesEach = 1 << 26, 16
	size := t.CheckInt(1)
	if size < 0 || size > maxSize {
		t.ArgError(1, "size out of range")
	}
	t.Meter().Reserve(int(size) * bytesEach)
	items := make([]lua.Value, size)
	for i := range items {
		items[i] = t.Arg(2)
	}
	return t.Return(lua.NewList(items))
}

func find(t *lua.Thread) int {
	table, sought, i := t.CheckTable(1), t.CheckAny(2), t.OptInt(3, 1)
	if i < 1 {
		t.ArgError(3, "index out of range")
	}
	for ; !lua.IsNil(table.GetInt(i)); i++ {
		if t.Equal(table.GetInt(i), sought) {
			return t.Return(lua.Int(i))
		}
	}
	return t.Return(lua.Nil)
}

func maxIndex(t *lua.Thread) int {
	highest := 0.0
	for key := range t.CheckTable(1).All() {
		if n, ok := lua.ToFloat(key); ok && lua.TypeName(key) == "number" {
			highest = max(highest, n)
		}
	}
	return t.Return(lua.Float(highest))
}
