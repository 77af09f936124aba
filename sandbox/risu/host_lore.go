package risu

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lore"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

func loreActions() map[string]action {
	return map[string]action{"getLoreBooksMain": getLore, "upsertLocalLoreBook": upsertLore, "loadLoreBooksMain": loadLore}
}

func getLore(c call) any {
	name, found := c.arg(1), []js.Value{}
	for _, e := range slices.Concat(c.state.LocalLore, c.state.Lore) {
		if name == e.Comment {
			found = append(found, js.NewObject(
				"comment", e.Comment, "content", c.expand(e.Content), "mode", "normal", "alwaysActive", e.AlwaysActive,
				"insertorder", e.InsertOrder, "key", e.Key, "secondkey", e.SecondKey, "selective", e.Selective, "useRegex", e.UseRegex))
		}
	}
	return c.stringify(found)
}

func (c call) stringify(v js.Value) string {
	c.meter.Reserve(2 * js.Size(v))
	return js.Stringify(v)
}

func upsertLore(c call) any {
	options := c.arg(3)
	if bridge.Missing(options) {
		bridge.Throw(c.t, "TypeError", "upsertLocalLoreBook needs a table of options, even an empty one")
	}
	if !c.event.KeepsLore {
		c.t.Warn("lore-lost", "upsertLocalLoreBook did nothing: the app keeps the entry only in button and edit events")
		return none
	}
	option := func(name string) bridge.Value { return bridge.Field(options, name) }
	entry := protocol.LoreEntry{
		Comment: c.text(1), Content: c.textOrEmpty(c.arg(2)), InsertOrder: protocol.DefaultInsertOrder,
		Key: c.textOrEmpty(option("key")), SecondKey: c.textOrEmpty(option("secondKey")), Selective: bridge.Truthy(option("secondKey")),
		AlwaysActive: bridge.Truthy(option("alwaysActive")), UseRegex: bridge.Truthy(option("regex")),
	}
	if order := bridge.Number(c.t, option("insertOrder")); order-order == 0 { // JSON holds only finite numbers
		entry.InsertOrder = order
	}
	sameName := func(e protocol.LoreEntry) bool { return e.Comment == entry.Comment }
	c.state.LocalLore = append(slices.DeleteFunc(c.state.LocalLore, sameName), entry)
	return none
}

func loadLore(c call) any {
	active, warnings := lore.Active(c.state, c.meter.Poll)
	for _, w := range warnings {
		c.t.Warn(w.ID, w.Message)
	}
	found := []js.Value{}
	for _, e := range active {
		if text := js.Trim(c.expand(e.Content)); text != "" {
			found = append(found, js.NewObject("data", text, "role", "system"))
		}
	}
	return c.stringify(found)
}
