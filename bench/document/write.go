package document

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Of returns the tree of a value's JSON form, with map keys sorted.
func Of(value any) (*Node, error) {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return ParseJSON("", data)
}

// Equal reports whether two values are the same, whatever the order of their
// keys. A number or boolean equals the text that spells it, as in [Decode].
func Equal(a, b *Node) bool {
	switch {
	case a.Is(Null) || b.Is(Null):
		return a.Is(Null) && b.Is(Null)
	case a.Is(List) || b.Is(List):
		return a.Kind == b.Kind && slices.EqualFunc(a.Items, b.Items, Equal)
	case a.Is(Map) || b.Is(Map):
		return a.Kind == b.Kind && slices.EqualFunc(a.sorted(), b.sorted(), func(x, y *Node) bool { return x.Key == y.Key && Equal(x, y) })
	case a.Is(Bool) && b.Is(Bool):
		return a.Truthy() == b.Truthy()
	case a.Is(Number) && b.Is(Number):
		x, finite := a.Float()
		y, _ := b.Float()
		return a.Text == b.Text || finite && x == y
	}
	return a.Text == b.Text
}

func (n *Node) sorted() []*Node {
	return slices.SortedStableFunc(slices.Values(n.Items), func(a, b *Node) int { return strings.Compare(a.Key, b.Key) })
}

// YAML writes the value in block style, as a whole file.
func (n *Node) YAML() string {
	if n == nil || len(n.Items) == 0 {
		return n.flow() + "\n"
	}
	_, body := n.block("")
	return strings.Join(body, "\n") + "\n"
}

// block writes the value as what follows its key on the line, and the lines below.
func (n *Node) block(indent string) (head string, body []string) {
	switch {
	case n.Is(String) && isPlain(n.Text):
		return " " + n.Text, nil
	case n.Is(String) && isLiteral(n.Text):
		return literal(n.Text, indent)
	case len(n.Items) == 0:
		return " " + n.flow(), nil
	}
	for _, item := range n.Items {
		head, lines := item.block(indent + "  ")
		switch {
		case n.Is(Map) && isPlain(item.Key):
			head = item.Key + ":" + head
		case n.Is(Map):
			head = quote(item.Key) + ":" + head
		case head == "": // a collection starts on its dash's line
			head, lines = "- "+strings.TrimLeft(lines[0], " "), lines[1:]
		default:
			head = "-" + head
		}
		body = append(append(body, indent+head), lines...)
	}
	return "", body
}

func literal(text, indent string) (head string, body []string) {
	text, ended := strings.CutSuffix(text, "\n")
	for line := range strings.SplitSeq(text, "\n") {
		if line != "" {
			line = indent + line
		}
		body = append(body, line)
	}
	if ended {
		return " |", body
	}
	return " |-", body
}

// flow writes the value on one line, in a form that is both YAML and JSON.
func (n *Node) flow() string {
	switch {
	case n.Is(String):
		return quote(n.Text)
	case !n.Is(List) && !n.Is(Map):
		return string(n.JSON())
	}
	items := make([]string, len(n.Items))
	for i, item := range n.Items {
		if items[i] = item.flow(); n.Is(Map) {
			items[i] = quote(item.Key) + ": " + items[i]
		}
	}
	if n.Is(Map) {
		return "{" + strings.Join(items, ", ") + "}"
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// isPlain reports whether text needs no quotes, in any version of YAML.
func isPlain(text string) bool {
	for i, r := range text {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune(" .,!?'()/-", r)) {
			return false
		}
	}
	words := []string{"", "null", "true", "false", "yes", "no", "on", "off", "y", "n"}
	return !strings.HasSuffix(text, " ") &&
		!slices.Contains(words, strings.ToLower(text))
}

// isLiteral reports whether text is lines that survive as a "|" block, also in
// an editor that strips trailing spaces.
func isLiteral(text string) bool {
	lines := strings.TrimSuffix(text, "\n")
	return strings.Contains(text, "\n") && lines != "" && lines == strings.TrimSpace(lines) && !strings.Contains(text, " \n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !visible(r) })
}

// visible reports whether a character may stand for itself in a file. YAML and
// JSON share no escape for one above U+FFFF.
func visible(r rune) bool { return unicode.IsPrint(r) || r > 0xFFFF }

func quote(text string) string {
	b := []byte{'"'}
	for _, r := range text {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			b = append(b, '\\', `"\nrt`[i])
		case visible(r):
			b = append(b, string(r)...)
		default:
			b = fmt.Appendf(b, `\u%04x`, r)
		}
	}
	return string(append(b, '"'))
}
