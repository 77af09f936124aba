package protocol

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Encode returns m, with the version, as one line of text: JSON, and perhaps an
// annex. Bytes that are not UTF-8 become U+FFFD. Past a budget the error is a [*Failure].
func Encode(m *Message) ([]byte, error) {
	m = new(*m)
	m.Version = Version
	annex, size := detach(m.chatTexts())
	// Growing a buffer to the largest state would take most of a worker's memory. The
	// encoder wants a quarter to spare, and escapes take some.
	const jsonEach = 160
	data := bytes.NewBuffer(make([]byte, 0, size+jsonEach*len(annex)+m.patch().size()*3/2))
	if err := json.MarshalWrite(data, m, jsontext.AllowInvalidUTF8(true)); err != nil {
		return nil, fmt.Errorf("encoding a %s message: %w", m.Type, err)
	}
	message := appendAnnex(data.Bytes(), annex)
	return message, withinBudget(message)
}

// Decode reads and validates a message from a peer that is not trusted.
func Decode(data []byte) (*Message, error) {
	if err := withinBudget(data); err != nil {
		return nil, err
	}
	m := new(Message)
	data, annex, hasAnnex := bytes.Cut(data, []byte{separator})
	if err := json.Unmarshal(data, m, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("malformed message: %.300s", err.Error())
	}
	if hasAnnex {
		if err := attach(annex, m.chatTexts()); err != nil {
			return nil, err
		}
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
	data, _, _ = bytes.Cut(data, []byte{separator})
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
