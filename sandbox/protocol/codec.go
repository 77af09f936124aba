package protocol

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode stamps m with the version and returns it as JSON on one line. Bytes
// that are not UTF-8 become U+FFFD. Past a budget the error is a [*Failure].
func Encode(m *Message) ([]byte, error) {
	m.Version = Version
	var data bytes.Buffer
	data.Grow(m.bulk())
	if err := json.MarshalWrite(&data, m, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("encoding a %s message: %w", m.Type, err)
	}
	return data.Bytes(), withinBudget(data.Bytes())
}

// bulk guesses at the size of a message that carries a chat or its outputs. Room
// that stays unused is never touched, and costs far less than growing.
func (m *Message) bulk() (size int) {
	const overhead = 128
	var patch *Patch
	switch {
	case m.Request != nil:
		patch = m.Request.State
	case m.Result != nil:
		patch = m.Result.State
	case m.Progress != nil:
		for i := range m.Progress.Texts {
			size += overhead + len(m.Progress.Texts[i].Output)
		}
	}
	if patch != nil && patch.Chat != nil {
		for i := range patch.Chat.Insert {
			size += overhead + len(patch.Chat.Insert[i].Data)
		}
	}
	return size + size/2
}

// Decode reads and validates a message from a peer that is not trusted.
func Decode(data []byte) (*Message, error) {
	if err := withinBudget(data); err != nil {
		return nil, err
	}
	m := new(Message)
	if err := json.Unmarshal(data, m, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("malformed message: %.300s", err.Error())
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	return m, nil
}

// Prepare has the JSON library study the usual messages, which it would
// otherwise do at their first use, while the other end waits.
func Prepare() {
	_, _ = Encode(&Message{
		Hello:   &Hello{Confinement: []Layer{{}}},
		Request: &Request{Lua: &LuaRequest{Script: &Script{}}},
		Result:  &Result{Lua: &LuaResult{}, State: &Patch{Vars: &MapPatch{}}},
	})
}

// WireFailure is the failure of a message that is past [MaxWire].
func WireFailure() *Failure { return TooLarge("a message to or from the worker", MaxWire) }

// DepthFailure is the failure of a value that is nested past a limit.
func DepthFailure(limit int) *Failure {
	return Failf(KindLimit, "a value is nested past the limit of %d levels", limit)
}

// withinBudget checks size and depth without building any value.
func withinBudget(data []byte) error {
	if len(data) > MaxWire {
		return WireFailure()
	}
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = closingQuote(data, i)
		case '}', ']':
			depth--
		case '{', '[':
			if depth++; depth > MaxDepth {
				return DepthFailure(MaxDepth)
			}
		}
	}
	return nil
}

// closingQuote finds the end of the JSON string that opens at data[open].
func closingQuote(data []byte, open int) int {
	for i := open; ; {
		next := bytes.IndexByte(data[i+1:], '"')
		if next < 0 {
			return len(data)
		}
		i += 1 + next
		escapes := 0
		for data[i-1-escapes] == '\\' {
			escapes++
		}
		if escapes%2 == 0 {
			return i
		}
	}
}
