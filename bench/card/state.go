package card

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// StateFile is the format of a state file.
type StateFile struct {
	Schema string `json:"$schema" doc:"The JSON Schema that an editor checks this file with."`
	protocol.State
}

// Overlay is the keys of a state that someone typed, in a state file or in a
// scene or test. The zero value sets none.
type Overlay struct{ node *document.Node }

// DecodeNode implements [document.Decoder].
func (o *Overlay) DecodeNode(n *document.Node) error {
	o.node = n
	return decodeState(n, protocol.NewState())
}

// Apply sets the overlay's keys. Maps are merged, and lists replaced.
func (o Overlay) Apply(state *protocol.State) {
	_ = decodeState(o.node, state) // DecodeNode has seen it succeed
}

// Has reports whether the overlay sets a top-level key.
func (o Overlay) Has(key string) bool { return !o.node.Find(key).Is(document.Null) }

// JSON returns the keys as they were typed, or null.
func (o Overlay) JSON() jsontext.Value { return o.node.JSON() }

// File returns a state file that has the overlay's keys.
func (o Overlay) File(name string) *File {
	f := &File{Name: name, Kind: KindState, overlay: o, supply: o.Apply}
	for _, message := range o.node.Find("chat").List() {
		f.role(foldRole(cmp.Or(message.Find("role").String(), protocol.RoleChar)), message)
	}
	return f
}

// Overlay returns a state file's keys, and none for a file of another kind.
func (f *File) Overlay() Overlay { return f.overlay }

func (f *File) state(root *document.Node) error {
	if !root.Is(document.Map) && !root.Is(document.Null) {
		return root.Errorf("a state file is a map with keys such as vars and chat, not %s", root.Kind)
	}
	var overlay Overlay
	err := overlay.DecodeNode(root)
	*f = *overlay.File(f.Name)
	return err
}

// role returns the role after warning of a strange one. It is no error,
// because a script can store any.
func (f *File) role(role string, message *document.Node) string {
	if role != protocol.RoleUser && role != protocol.RoleChar {
		f.warn(WarnUnknownValue, message, `the message's role is %.40q, not "user" or "char"%s`,
			role, suggest.Hint(role, []string{protocol.RoleUser, protocol.RoleChar}))
	}
	return role
}

func foldRole(role string) string {
	for _, known := range []string{protocol.RoleUser, protocol.RoleChar} {
		if strings.EqualFold(strings.TrimSpace(role), known) {
			return known
		}
	}
	return role
}

func decodeState(n *document.Node, state *protocol.State) error {
	file := StateFile{State: *state}
	err := document.Decode(n, &file,
		document.For(decodeMessage), document.For(decodeLore), document.For(decodeLLMAnswer), document.For(decodeHTTPAnswer))
	*state = file.State
	if now := n.Find("now"); err == nil && now.String() != "" {
		state.Now, err = clock(now)
	}
	return err
}

func decodeMessage(n *document.Node, m *protocol.ChatMessage) error {
	m.Role = protocol.RoleChar
	err := document.Decode(n, m)
	m.Role = foldRole(m.Role)
	return err
}

func decodeLore(n *document.Node, entry *protocol.LoreEntry) error {
	entry.InsertOrder = protocol.DefaultInsertOrder
	return document.Decode(n, entry)
}

func decodeLLMAnswer(n *document.Node, answer *protocol.LLMAnswer) error {
	if !n.Is(document.Map) {
		return document.Decode(n, &answer.Text)
	}
	var failed struct {
		Fail string `json:"fail"`
	}
	err := document.Decode(n, &failed)
	*answer = protocol.LLMAnswer{Text: failed.Fail, Fail: true}
	return err
}

func decodeHTTPAnswer(n *document.Node, answer *protocol.HTTPAnswer) error {
	answer.Status = http.StatusOK
	return document.Decode(n, answer)
}

// clock returns a time in RFC 3339 form. One with no zone is in UTC.
func clock(n *document.Node) (string, error) {
	text := strings.ToUpper(strings.TrimSpace(n.Text))
	if _, err := time.Parse(time.RFC3339, text); err == nil {
		return text, nil
	}
	text = strings.Replace(text, " ", "T", 1)
	for _, hour := range []string{"T15:4:5", "T15:4", ""} {
		for _, zone := range []string{"", "Z07:00", " Z07:00", "Z0700", " Z0700", "Z07", " Z07", " UTC"} {
			if t, err := time.Parse("2006-1-2"+hour+zone, text); err == nil {
				return t.Format(time.RFC3339Nano), nil
			}
		}
	}
	return "", n.Wrong("a time such as 2026-01-02T03:04:05Z")
}

// Seed returns a state file that sets only the seed.
func Seed(seed string) *File {
	return &File{Name: "--seed", Kind: KindState, supply: func(s *protocol.State) { s.Seed = seed }}
}
