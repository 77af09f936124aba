package cbs

import (
	"math"
	"slices"
	"strconv"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func chatMacros() table {
	return table{
		"char bot":                       func(c *call) string { return c.state.Character.Name },
		"user":                           func(c *call) string { return c.state.Persona.Name },
		"description chardesc":           func(c *call) string { return c.field(c.state.Character.Description) },
		"personality charpersona":        func(c *call) string { return c.field(c.state.Character.Personality) },
		"scenario":                       func(c *call) string { return c.field(c.state.Character.Scenario) },
		"exampledialogue examplemessage": func(c *call) string { return c.field(c.state.Character.Examples) },
		"persona userpersona":            func(c *call) string { return c.field(c.state.Persona.Description) },
		"lorebook worldinfo":             (*call).lorebook,

		"chatindex":                      func(c *call) string { return strconv.Itoa(c.Index) },
		"role":                           (*call).role,
		"isfirstmsg isfirstmessage":      func(c *call) string { return boolean(c.Greeting) },
		"lastmessageid lastmessageindex": func(c *call) string { return strconv.Itoa(len(c.state.Chat) - 1) },
		"lastmessage":                    func(c *call) string { return c.message(len(c.state.Chat) - 1).Data },
		"previouschatlog":                (*call).chatLog,
		"previouscharchat lastcharmessage": func(c *call) string {
			if c.Index == -1 {
				return c.previous(protocol.RoleChar, len(c.state.Chat))
			}
			return c.previous(protocol.RoleChar, c.Index)
		},
		"previoususerchat lastusermessage": func(c *call) string {
			if c.Index == -1 {
				return ""
			}
			return c.previous(protocol.RoleUser, c.Index)
		},

		"history messages":         (*call).history,
		"userhistory usermessages": func(c *call) string { return c.expandedMessages(c.messagesOf(protocol.RoleUser)) },
		"charhistory charmessages": func(c *call) string { return c.expandedMessages(c.messagesOf(protocol.RoleChar)) },
	}
}

// field expands a text of the card or chat in a sub-pass. A failure there is
// one more error inside a macro, so it keeps the tag.
func (c *call) field(text string) string {
	result, err := c.subPass(text, c.Options, &c.fields, map[string]string{})
	if err != nil {
		c.warn("macro-failed", "{{%s}} stays as text: %v", c.name, err)
		return c.keep()
	}
	return result
}

// message returns a stored message. If there is none, the tag is kept.
func (c *call) message(index int) protocol.ChatMessage {
	if index < 0 || index >= len(c.state.Chat) {
		c.keep()
		return protocol.ChatMessage{}
	}
	return c.state.Chat[index]
}

func (c *call) role() string {
	switch {
	case c.Role != "":
		return c.Role
	case c.Index == -1:
		return unset
	}
	return c.message(c.Index).Role
}

func (c *call) chatLog() string {
	if i := c.number(0); i == math.Trunc(i) && i >= 0 && i < float64(len(c.state.Chat)) {
		return c.state.Chat[int(i)].Data
	}
	return "Out of range"
}

// previous is the text of the role's nearest message before an index.
func (c *call) previous(role string, index int) string {
	if index > len(c.state.Chat) {
		return c.keep()
	}
	if i := LastOf(c.state.Chat[:max(index, 0)], role); i >= 0 {
		return c.state.Chat[i].Data
	}
	return c.state.Character.FirstMessage
}

// LastOf returns the index of the last message with the given role, or -1.
func LastOf(chat []protocol.ChatMessage, role string) int {
	i := len(chat) - 1
	for i >= 0 && chat[i].Role != role {
		i--
	}
	return i
}

func (c *call) lorebook() string {
	var entries []js.Value
	for _, e := range slices.Concat(c.state.Lore, c.state.LocalLore) {
		entries = append(entries, c.stringify(js.NewObject(
			"key", e.Key, "comment", e.Comment, "content", e.Content, "mode", "normal", "insertorder", e.InsertOrder,
			"alwaysActive", e.AlwaysActive, "secondkey", e.SecondKey, "selective", e.Selective)))
	}
	return c.array(entries)
}

func (c *call) history() string {
	if len(c.args) == 0 {
		greeting := protocol.ChatMessage{Role: protocol.RoleChar, Data: c.state.Character.FirstMessage}
		return c.expandedMessages(append([]protocol.ChatMessage{greeting}, c.state.Chat...))
	}
	withRole := slices.Contains(c.args, "role")
	texts := make([]js.Value, len(c.state.Chat))
	for i, m := range c.state.Chat {
		if texts[i] = m.Data; withRole {
			texts[i] = m.Role + ": " + m.Data
		}
	}
	return c.array(texts)
}

func (c *call) messagesOf(role string) []protocol.ChatMessage {
	return slices.DeleteFunc(slices.Clone(c.state.Chat), func(m protocol.ChatMessage) bool { return m.Role != role })
}

func (c *call) expandedMessages(messages []protocol.ChatMessage) string {
	items := make([]js.Value, len(messages))
	for i, m := range messages {
		object := js.NewObject("role", m.Role, "data", c.field(m.Data))
		if m.Time != 0 {
			object.Set("time", float64(m.Time))
		}
		items[i] = c.stringify(object)
	}
	return c.array(items)
}
