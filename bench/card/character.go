package card

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// card reads a card's JSON. If module is not nil, it is the one that RisuAI
// packed beside the card, and replaces its rules, triggers and lore.
func (r Reader) card(f *File, root, module *document.Node) error {
	data := root.Get("data")
	if !data.Is(document.Map) {
		if root.Get("spec") != nil || root.Get("name") == nil && root.Get("first_mes") == nil {
			return root.Errorf(`this is not a card: it has no "data"`)
		}
		data = root // an old flat card
	}
	risu := data.Get("extensions", "risuai")
	rules, triggers, lore := risu.Get("customScripts"), risu.Get("triggerscript"), cardLore(data.Get("character_book", "entries"))
	if module != nil {
		rules, triggers = module.Get("regex"), module.Get("trigger")
		if book := module.Get("lorebook"); !book.Is(document.Null) {
			lore = risuLore(book)
		}
	}
	character := protocol.Character{
		Name:         data.Get("name").String(),
		Description:  data.Get("description").String(),
		Personality:  data.Get("personality").String(),
		Scenario:     data.Get("scenario").String(),
		Examples:     data.Get("mes_example").String(),
		FirstMessage: data.Get("first_mes").String(),
		Background:   risu.Get("backgroundHTML").String(),
		DefaultVars:  risu.Get("defaultVariables").String(),
	}
	f.Kind, f.LowLevel, f.greetings = KindCard, risu.Get("lowLevelAccess").Truthy(), textsOf(data.Get("alternate_greetings"))
	f.supply = func(s *protocol.State) {
		s.Character, s.LowLevel = character, f.LowLevel
		s.Lore = append(s.Lore, lore...)
	}
	if r.App != protocol.SillyTavern {
		if err := f.triggers(triggers); err != nil {
			return err
		}
	}
	return r.cardRules(f, rules, data.Get("extensions", "regex_scripts"), risu != nil)
}

// cardRules takes the rules of one app, since neither runs the other's.
func (r Reader) cardRules(f *File, risu, tavern *document.Node, savedByRisu bool) error {
	hasTavern := !tavern.Is(document.Null) && (!tavern.Is(document.List) || len(tavern.Items) > 0)
	if r.App == protocol.SillyTavern || r.App == "" && hasTavern && len(risu.List()) == 0 {
		f.App = protocol.SillyTavern
		return f.tavernRules(tavern, protocol.ScopeCard)
	}
	if savedByRisu {
		f.App = protocol.Risu
	}
	if hasTavern && r.App == "" {
		f.warn(WarnOtherApp, tavern, "the card also has rules for SillyTavern, which RisuAI does not run; choose the app sillytavern to run those instead")
	}
	return f.risuRules(risu, protocol.ScopeCard)
}

func (f *File) module(module *document.Node) error {
	if !module.Is(document.Map) {
		return fmt.Errorf("%s holds no module", f.Name)
	}
	lore := risuLore(module.Get("lorebook"))
	f.Kind, f.App, f.LowLevel = KindModule, protocol.Risu, module.Get("lowLevelAccess").Truthy()
	f.supply = func(s *protocol.State) {
		s.Lore = append(s.Lore, lore...)
		s.LowLevel = s.LowLevel || f.LowLevel
	}
	return cmp.Or(f.triggers(module.Get("trigger")), f.risuRules(module.Get("regex"), protocol.ScopeModule))
}

func (f *File) lorebook(entries *document.Node) {
	lore := risuLore(entries)
	f.Kind, f.App = KindLorebook, protocol.Risu
	f.supply = func(s *protocol.State) { s.Lore = append(s.Lore, lore...) }
}

// triggers takes the Lua out of a list of triggers, and warns of the others.
func (f *File) triggers(list *document.Node) error {
	triggers, err := listOf(list)
	if err != nil {
		return err
	}
	var blocks []*document.Node
	for _, trigger := range triggers {
		effects := trigger.Get("effect")
		if first := firstOf(effects); first.Get("type").String() == "triggerlua" {
			if err := f.addLua(first.Get("code").String()); err != nil {
				return err
			}
		} else if slices.ContainsFunc(effects.List(), acts) {
			blocks = append(blocks, trigger)
		}
	}
	if len(blocks) > 0 {
		f.warn(WarnBlockTriggers, blocks[0], "the %s uses block (V1, V2) or legacy code triggers, which the bench does not run: %d of them, the first named %.60q",
			f.Kind, len(blocks), blocks[0].Get("comment").String())
	}
	return nil
}

// acts reports whether an effect does anything. Every new character has a header.
func acts(effect *document.Node) bool { return effect.Get("type").String() != "v2Header" }

func (f *File) addLua(source string) error {
	if strings.TrimSpace(source) == "" {
		return nil
	}
	name := f.Name + "#lua"
	if len(f.Scripts) > 0 {
		name += strconv.Itoa(len(f.Scripts) + 1)
	}
	return f.addScript(name, source)
}

// cardLore reads lore entries under the card format's names.
func cardLore(entries *document.Node) []protocol.LoreEntry {
	var lore []protocol.LoreEntry
	for _, e := range entries.List() {
		keys := strings.Join(textsOf(e.Get("keys")), ", ")
		lore = append(lore, protocol.LoreEntry{
			Comment:      cmp.Or(e.Get("name").String(), e.Get("comment").String()),
			Content:      e.Get("content").String(),
			Key:          keys,
			SecondKey:    strings.Join(textsOf(e.Get("secondary_keys")), ", "),
			AlwaysActive: e.Get("constant").Truthy(),
			InsertOrder:  insertOrder(e.Get("insertion_order")),
			Selective:    e.Get("selective").Truthy(),
			// SillyTavern sets use_regex on every entry, and marks a regex by its slashes.
			UseRegex: e.Get("use_regex").Truthy() && strings.HasPrefix(keys, "/"),
		})
	}
	return lore
}

// risuLore reads lore entries under RisuAI's names.
func risuLore(entries *document.Node) []protocol.LoreEntry {
	var lore []protocol.LoreEntry
	for _, e := range entries.List() {
		lore = append(lore, protocol.LoreEntry{
			Comment:      e.Get("comment").String(),
			Content:      e.Get("content").String(),
			Key:          e.Get("key").String(),
			SecondKey:    e.Get("secondkey").String(),
			AlwaysActive: e.Get("alwaysActive").Truthy(),
			InsertOrder:  insertOrder(e.Get("insertorder")),
			Selective:    e.Get("selective").Truthy(),
			UseRegex:     e.Get("useRegex").Truthy(),
		})
	}
	return lore
}

func insertOrder(n *document.Node) float64 {
	if order, ok := n.Float(); ok {
		return order
	}
	return protocol.DefaultInsertOrder
}
