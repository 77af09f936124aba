package card

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// risuChat reads an export of one chat, or takes the first from one of all chats.
func (f *File) risuChat(root *document.Node) error {
	chat := root.Get("data")
	if all := chat.List(); len(all) > 0 {
		chat = all[0]
		if len(all) > 1 {
			f.warn(WarnFirstChat, nil, "of its %d chats only the first, %.60q, is read; export another by itself to use it", len(all), chat.Get("name").String())
		}
	}
	if chat.Get("message") == nil {
		return fmt.Errorf(`%s is a RisuAI chat export with no "message" list`, f.Name)
	}
	items, err := listOf(chat.Get("message"))
	if err != nil {
		return err
	}
	messages := make([]protocol.ChatMessage, len(items))
	for i, n := range items {
		if n.Get("data") == nil {
			return n.Errorf(`the message has no "data"`)
		}
		sent, _ := n.Get("time").Float() // 0 is unknown
		messages[i] = protocol.ChatMessage{Role: f.role(n.Get("role").String(), n), Data: n.Get("data").String(), Time: int64(sent)}
	}
	vars, lore, note := variables(chat.Get("scriptstate"), "$"), risuLore(chat.Get("localLore")), chat.Get("note").String()
	if index, ok := chat.Get("fmIndex").Float(); ok {
		f.greeting = int(index) + 1
	}
	f.Kind, f.App = KindChat, protocol.Risu
	f.supply = func(s *protocol.State) {
		s.Chat, s.LocalLore, s.Note = slices.Clone(messages), slices.Clone(lore), note
		maps.Copy(s.Vars, vars)
	}
	return nil
}

// tavernChat reads the lines of a chat. Its greeting is message 0, as in the app.
func (f *File) tavernChat(lines []*document.Node) error {
	var metadata *document.Node
	if lines[0].Get("mes") == nil {
		metadata, lines = lines[0].Get("chat_metadata"), lines[1:]
	}
	messages := make([]protocol.ChatMessage, len(lines))
	names := map[string]string{}
	for i, n := range lines {
		if n.Get("mes") == nil {
			return n.Errorf(`the message has no "mes"`)
		}
		m := protocol.ChatMessage{Role: protocol.RoleChar, Data: n.Get("mes").String(), Time: sendDate(n.Get("send_date"))}
		if n.Get("is_user").Truthy() {
			m.Role = protocol.RoleUser
		}
		if n.Get("is_system").Truthy() {
			f.Hidden = append(f.Hidden, i)
		} else if names[m.Role] == "" {
			names[m.Role] = n.Get("name").String()
		}
		messages[i] = m
	}
	vars, note := variables(metadata.Get("variables"), ""), metadata.Get("note_prompt").String()
	f.Kind, f.App = KindChat, protocol.SillyTavern
	f.supply = func(s *protocol.State) {
		s.Chat, s.Note = slices.Clone(messages), note
		maps.Copy(s.Vars, vars)
		s.Persona.Name = cmp.Or(names[protocol.RoleUser], s.Persona.Name)
		if s.Character.Name == protocol.NewState().Character.Name { // a card knows better
			s.Character.Name = cmp.Or(names[protocol.RoleChar], s.Character.Name)
		}
	}
	return nil
}

// sendDate is 0 for the older forms, which are in an unknown time zone.
func sendDate(n *document.Node) int64 {
	if sent, err := time.Parse(time.RFC3339, n.String()); err == nil {
		return sent.UnixMilli()
	}
	milliseconds, _ := n.Float()
	return int64(milliseconds)
}

// variables reads the entries whose keys have the prefix, without it.
func variables(entries *document.Node, prefix string) map[string]string {
	vars := map[string]string{}
	for _, n := range entries.Entries() {
		name, ok := strings.CutPrefix(n.Key, prefix)
		switch {
		case !ok || n.Is(document.Null):
		case n.Is(document.List) || n.Is(document.Map):
			vars[name] = string(n.JSON())
		default:
			vars[name] = n.Text
		}
	}
	return vars
}
