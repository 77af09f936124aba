package risu

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

func chatActions() map[string]action {
	return map[string]action{
		"getChatLength": func(c call) any { return float64(len(c.state.Chat)) },
		"getChatData":   func(c call) any { return cmp.Or(c.message(), new(protocol.ChatMessage)).Data },
		"getChatRole":   func(c call) any { return cmp.Or(c.message(), new(protocol.ChatMessage)).Role },
		"getChatMain": func(c call) any {
			if m := c.message(); m != nil {
				return string(appendMessage(make([]byte, 0, len(m.Data)+64), m))
			}
			return "null"
		},
		"getFullChatMain": func(c call) any { return c.chatJSON(c.state.Chat) },
		"getRecentChatsMain": func(c call) any {
			chat := c.state.Chat
			return c.chatJSON(chat[len(chat)-min(max(js.Integer(c.number(1)), 0), len(chat)):])
		},
		"getUserLastMessage":      func(c call) any { return c.lastMessage(protocol.RoleUser, "") },
		"getCharacterLastMessage": func(c call) any { return c.lastMessage(protocol.RoleChar, c.state.Character.FirstMessage) },

		"setChat":         func(c call) any { c.changedMessage().Data = c.textOrEmpty(c.arg(2)); return none },
		"setChatRole":     func(c call) any { c.changedMessage().Role = c.role(2); return none },
		"addChat":         func(c call) any { return c.insert(len(c.state.Chat), 1) },
		"insertChat":      func(c call) any { return c.insert(c.position(1), 2) },
		"removeChat":      removeChat,
		"cutChat":         cutChat,
		"setFullChatMain": setFullChat,
		"stopChat": func(c call) any {
			if c.built {
				c.result.Stopped = true
			} else {
				c.t.Warn("stop-lost", "stopChat did nothing: the app heeds it only the first time that an event runs; return false instead")
			}
			return none
		},
	}
}

func (c call) message() *protocol.ChatMessage { return js.At(c.state.Chat, c.number(1)) }
func (c call) position(n int) int             { return js.SliceIndex(c.number(n), len(c.state.Chat)) }

// changedMessage is [call.message] that gives a spare one out of range.
func (c call) changedMessage() *protocol.ChatMessage {
	m := c.message()
	if m == nil {
		c.warnOfNoMessage()
	}
	return cmp.Or(m, new(protocol.ChatMessage))
}

func (c call) warnOfNoMessage() {
	c.t.Warn("no-message", fmt.Sprintf("%s did nothing: the chat has no message %s (indices start at 0)", c.f.Name, brief(c.raw(1))))
}

func (c call) role(n int) string {
	if c.arg(n) == protocol.RoleUser {
		return protocol.RoleUser
	}
	return protocol.RoleChar
}

func (c call) lastMessage(role, otherwise string) string {
	for _, m := range slices.Backward(c.state.Chat) {
		if m.Role == role {
			return m.Data
		}
	}
	return otherwise
}

func appendMessage(b []byte, m *protocol.ChatMessage) []byte {
	b = js.AppendQuoted(append(b, `{"role":`...), m.Role)
	b = js.AppendQuoted(append(b, `,"data":`...), m.Data)
	return append(strconv.AppendInt(append(b, `,"time":`...), m.Time, 10), '}')
}

func (c call) chatJSON(chat []protocol.ChatMessage) string {
	size := 2
	for _, m := range chat {
		size += len(m.Data) + 64
	}
	c.meter.Reserve(2 * size)
	b := append(make([]byte, 0, size), '[')
	for i := range chat {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendMessage(b, &chat[i])
	}
	return string(append(b, ']'))
}

// insert adds the message whose role is argument n.
func (c call) insert(at, n int) any {
	if len(c.state.Chat) >= protocol.MaxMessages {
		c.meter.Stop(protocol.ChatFailure())
	}
	m := protocol.ChatMessage{Role: c.role(n), Data: c.textOrEmpty(c.arg(n + 1))}
	c.state.Chat = slices.Insert(c.state.Chat, min(at, len(c.state.Chat)), m)
	return none
}

func removeChat(c call) any {
	if at := c.position(1); at < len(c.state.Chat) {
		c.state.Chat = slices.Delete(c.state.Chat, at, at+1)
	} else {
		c.warnOfNoMessage()
	}
	return none
}

func cutChat(c call) any {
	from, to := c.position(1), c.position(2)
	if c.arg(2) == none {
		to = len(c.state.Chat)
	}
	c.state.Chat = c.state.Chat[from:max(from, to)]
	return none
}

// listArgument parses argument 1, a JSON array of objects.
func (c call) listArgument() []js.Value {
	items, ok := parseJSON(c.t, c.text(1)).([]js.Value)
	if !ok || slices.Contains(items, nil) {
		bridge.Throw(c.t, "TypeError", "the argument is not a list of messages")
	}
	return items
}

func textField(item js.Value, key string) string {
	return js.WellFormed(js.Strings([]js.Value{js.Property(item, key)})[0])
}

func setFullChat(c call) any {
	items := c.listArgument()
	if len(items) > protocol.MaxMessages {
		c.meter.Stop(protocol.ChatFailure())
	}
	c.state.Chat = make([]protocol.ChatMessage, len(items))
	for i, item := range items {
		c.state.Chat[i] = protocol.ChatMessage{Role: textField(item, "role"), Data: textField(item, "data")}
	}
	return none
}
