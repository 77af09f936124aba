// Package document reads JSON and YAML into one tree that knows where each
// value stands, so that every message can name a line and a column.
//
// [Parse] and [ParseJSON] build the tree of [Node]s. A file that an app wrote is
// then picked apart with [Node.Get], which matches keys exactly as the app
// does. A file that a person typed goes through [Decode], which forgives what
// has only one meaning and refuses a key that it does not know.
//
// [Node.YAML] writes a tree, and [Replace] changes some values of a file and no
// other byte.
package document

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on one document.
const (
	MaxYAML   = 8 << 20   // bytes; its parser needs far more memory than JSON's
	MaxValues = 2_000_000 // with YAML's aliases written out
	MaxDepth  = 2_500     // a world 1,000 objects deep fits
)

// Kind is the type of a [Node].
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// String names the kind as a message would.
func (k Kind) String() string {
	return [...]string{"nothing", "true or false", "a number", "text", "a list", "a map of keys"}[k]
}

// Node is one value. A nil *Node is a missing one: the methods that only read
// a value take it as null.
type Node struct {
	Kind Kind
	// Blank marks a null for which YAML has no text at all, as in "key:".
	Blank  bool
	inFlow bool // the value of a key inside YAML's braces
	// Key is set if the node is a value in a map.
	Key string
	// Text is a string's content, or a number or boolean as it is spelt.
	Text string
	// Items are a list's or a map's values, in file order.
	Items []*Node

	source    *source
	at, keyAt mark
	end       int32 // the offset after a JSON value
}

type source struct {
	name string
	data []byte
}

// mark is a line and column in YAML. In JSON the line is 0, and the other
// number is a byte offset, turned into a place only if a message needs one.
type mark struct{ line, column int32 }

// Place is a point in a file. Lines and columns count from 1, columns in characters.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String writes file:line:column, as far as they are known.
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Errorf returns an [*Error] at p.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{Place: p, Message: fmt.Sprintf(format, args...)}
}

// PlaceOf returns the place of a byte offset in data.
func PlaceOf(name string, data []byte, offset int) Place {
	before := data[:min(offset, len(data))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return Place{name, 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(line)}
}

// Error is a fault at a place in a file.
type Error struct {
	Place   Place
	Message string
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Message }

func (s *source) place(m mark) Place {
	if m.line == 0 {
		return PlaceOf(s.name, s.data, int(m.column))
	}
	return Place{s.name, int(m.line), int(m.column)}
}

// Place is where the value starts.
func (n *Node) Place() Place { return n.source.place(n.at) }

// KeyPlace is where the value's key starts, or else the value.
func (n *Node) KeyPlace() Place {
	if n.keyAt == (mark{}) {
		return n.Place()
	}
	return n.source.place(n.keyAt)
}

// Errorf returns an [*Error] at the value.
func (n *Node) Errorf(format string, args ...any) error { return n.Place().Errorf(format, args...) }

// Is reports whether the node is of the kind. A missing node is null.
func (n *Node) Is(kind Kind) bool {
	return n == nil && kind == Null || n != nil && n.Kind == kind
}

// Get follows a path of exact keys, and returns nil if one is missing. Of two
// equal keys the last counts, as in JavaScript.
func (n *Node) Get(path ...string) *Node {
	for _, key := range path {
		n = n.last(func(k string) bool { return k == key })
	}
	return n
}

// Find returns the value of a key as [Decode] matches it, or nil.
func (n *Node) Find(key string) *Node {
	return n.last(func(k string) bool { return SameKey(k, key) })
}

// At follows a JSON pointer (RFC 6901) as far as the file goes, so that a fault
// found later, in a decoded value, can be given a place.
func (n *Node) At(pointer jsontext.Pointer) *Node {
	for token := range pointer.Tokens() {
		next := cmp.Or(n.Get(token), n.Find(token))
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(n.List()) {
			next = n.Items[i]
		}
		if next == nil {
			break
		}
		n = next
	}
	return n
}

func (n *Node) last(match func(key string) bool) *Node {
	for _, item := range slices.Backward(n.Entries()) {
		if match(item.Key) {
			return item
		}
	}
	return nil
}

// SameKey reports whether two keys differ only in letter case, "_" and "-".
func SameKey(a, b string) bool {
	return strings.EqualFold(bare(a), bare(b))
}

func bare(key string) string {
	return strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", "")
}

// List returns a list's items, and nil for any other value.
func (n *Node) List() []*Node {
	if n.Is(List) {
		return n.Items
	}
	return nil
}

// Entries returns a map's values, and nil for any other value.
func (n *Node) Entries() []*Node {
	if n.Is(Map) {
		return n.Items
	}
	return nil
}

// String returns a scalar's text, and "" for any other value.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// Float reads a finite number, or text that spells one.
func (n *Node) Float() (float64, bool) {
	text := strings.TrimSpace(n.String())
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		whole, err := strconv.ParseInt(text, 0, 64) // YAML has 0x1F and 1_000
		return float64(whole), err == nil
	}
	return f, !math.IsNaN(f) && !math.IsInf(f, 0)
}

// Truthy reports whether JavaScript would take the value as true.
func (n *Node) Truthy() bool {
	switch {
	case n.Is(Null):
		return false
	case n.Is(Bool):
		return strings.EqualFold(n.Text, "true")
	case n.Is(Number):
		f, _ := n.Float()
		return f != 0
	case n.Is(String):
		return n.Text != ""
	}
	return true
}

// budget counts the values of one document.
type budget struct{ values int }

func (b *budget) spend(n *Node, depth int) error {
	b.values++
	switch {
	case b.values > MaxValues:
		return n.Errorf("the file is past the limit of %d values", MaxValues)
	case depth > MaxDepth:
		return n.Errorf("values are nested past the limit of %d levels", MaxDepth)
	}
	return nil
}

// Parse reads one JSON or YAML value from UTF-8 text. An empty file is null.
func Parse(name string, data []byte) (*Node, error) {
	if IsJSON(data) {
		return ParseJSON(name, data)
	}
	return parseYAML(name, data)
}

// IsJSON reports whether text opens as a JSON object or array does. YAML can
// open with a brace too, but people do not quote its first key.
func IsJSON(data []byte) bool {
	const space = " \t\r\n"
	data = bytes.TrimLeft(data, space)
	if rest, object := bytes.CutPrefix(data, []byte("{")); object {
		rest = bytes.TrimLeft(rest, space)
		return len(rest) == 0 || rest[0] == '"' || rest[0] == '}' || rest[0] == '/'
	}
	return bytes.HasPrefix(data, []byte("["))
}
