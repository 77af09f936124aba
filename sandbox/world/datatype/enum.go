package datatype

import (
	_ "embed"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

//go:embed enums.txt
var enumList string

// EnumItem is one choice of an enum. Each has one value, so it can be a table's key.
type EnumItem struct {
	Name   string
	number int
	enum   *enum
	value  lua.Value
}

type enum struct {
	name  string
	items []*EnumItem
	value lua.Value
}

// enums is the global Enum.
type enums struct{ byName *lua.Table }

// Item returns the item of an enum that a value is, names or numbers. Nil means
// the first. It returns nil if there is none.
func Item(enumName string, v lua.Value) *EnumItem {
	all, _ := lua.DataOf[enums](Globals().GetString("Enum"))
	e, ok := lua.DataOf[*enum](all.byName.GetString(enumName))
	if !ok {
		return nil
	}
	for _, item := range e.items {
		if v == nil || v == item.value || v == lua.String(item.Name) || lua.RawEqual(v, lua.Int(item.number)) {
			return item
		}
	}
	return nil
}

func enumArg(t *lua.Thread, n int, enumName, otherwise string) *EnumItem {
	v := t.Arg(n)
	if lua.IsNil(v) {
		v = lua.String(otherwise)
	}
	item := Item(enumName, v)
	if item == nil {
		t.TypeError(n, "Enum."+enumName)
	}
	return item
}

// named gives a type members that are not known in advance. Each may be missing from the model.
func named(meta *lua.Table, find func(t *lua.Thread, name string) (lua.Value, string)) {
	usual := meta.GetString("__index")
	meta.SetFunc("__index", func(t *lua.Thread) int {
		name := t.CheckString(2)
		if strings.HasPrefix(name, "GetEnum") || name == "FromName" || name == "FromValue" {
			return t.Return(t.Call1(usual, t.Arg(1), t.Arg(2)))
		}
		v, owner := find(t, name)
		if lua.IsNil(v) {
			t.Errorf("%s is not a valid member of \"%s\", or is not modelled in the bench", name, owner)
		}
		return t.Return(v)
	})
}

func itemOrNil(e *enum, v lua.Value) lua.Value {
	if item := Item(e.name, v); item != nil {
		return item.value
	}
	return lua.Nil
}

func (r *registry) addEnums() {
	itemMeta := describe(r, description[*EnumItem]{
		name: "EnumItem", text: func(i *EnumItem) string { return "Enum." + i.enum.name + "." + i.Name },
		fields: map[string]func(*EnumItem) any{
			"Name": func(i *EnumItem) any { return i.Name }, "Value": func(i *EnumItem) any { return i.number },
			"EnumType": func(i *EnumItem) any { return i.enum.value },
		},
		methods: lua.Functions{{"IsA", of2(func(i *EnumItem, name string) bool { return i.enum.name == name })}},
	})
	lookUp := giving(func(t *lua.Thread) lua.Value { return itemOrNil(arg[*enum](t, 1), t.CheckAny(2)) })
	named(describe(r, description[*enum]{
		name: "Enum", text: func(e *enum) string { return e.name },
		methods: lua.Functions{{"FromName", lookUp}, {"FromValue", lookUp}, {"GetEnumItems", of1(func(e *enum) *lua.Table {
			list := lua.NewTable(0, 0)
			for _, item := range e.items {
				list.Append(item.value)
			}
			return list
		})}},
	}), func(t *lua.Thread, name string) (lua.Value, string) {
		e := arg[*enum](t, 1)
		return itemOrNil(e, lua.String(name)), "Enum." + e.name
	})
	all, list := enums{lua.NewTable(0, 32)}, lua.NewTable(0, 0)
	named(describe(r, description[enums]{
		name: "Enums", text: func(enums) string { return "Enums" },
		methods: lua.Functions{{"GetEnums", of1(func(enums) *lua.Table { return list.Clone() })}},
	}), func(_ *lua.Thread, name string) (lua.Value, string) { return all.byName.GetString(name), "Enum" })

	for line := range strings.Lines(enumList) {
		words := strings.Fields(line)
		if words[0] == "#" {
			continue
		}
		e, number := &enum{name: words[0]}, 0
		for _, word := range words[1:] {
			name, given, _ := strings.Cut(word, "=")
			if n, err := strconv.Atoi(given); err == nil {
				number = n
			}
			item := &EnumItem{Name: name, number: number, enum: e}
			item.value, e.items, number = &lua.Userdata{Data: item, Meta: itemMeta}, append(e.items, item), number+1
		}
		e.value = r.box(e)
		all.byName.SetString(e.name, e.value)
		list.Append(e.value)
	}
	r.globals.SetString("Enum", r.box(all))
}
