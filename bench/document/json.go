package document

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// ParseJSON reads exactly one JSON value.
func ParseJSON(name string, data []byte) (*Node, error) {
	values, err := ParseJSONLines(name, data)
	switch {
	case err != nil:
		return nil, err
	case len(values) > 1:
		return nil, values[1].Errorf("bad JSON: there is more after the end of the first value")
	}
	return values[0], nil
}

// ParseJSONLines reads one or more JSON values that follow each other. An
// escaped half of a surrogate pair becomes U+FFFD.
func ParseJSONLines(name string, data []byte) ([]*Node, error) {
	p := jsonParser{
		source:  &source{name, data},
		decoder: jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)),
	}
	var values []*Node
	for {
		n, err := p.value(0)
		switch {
		case errors.Is(err, io.EOF) && len(values) > 0:
			return values, nil
		case err != nil:
			return nil, p.explain(err)
		}
		values = append(values, n)
	}
}

type jsonParser struct {
	budget
	source  *source
	decoder *jsontext.Decoder
}

// next marks the start of the token that the decoder will read next.
func (p *jsonParser) next() mark {
	rest := bytes.TrimLeft(p.source.data[p.decoder.InputOffset():], " \t\r\n,:")
	return mark{column: int32(len(p.source.data) - len(rest))}
}

func (p *jsonParser) value(depth int) (*Node, error) {
	n := &Node{source: p.source, at: p.next()}
	token, err := p.decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	if err := p.spend(n, depth); err != nil {
		return nil, err
	}
	switch token.Kind() {
	case 't', 'f':
		n.Kind, n.Text = Bool, token.String()
	case '0':
		n.Kind, n.Text = Number, token.String()
	case '"':
		n.Kind, n.Text = String, token.String()
	case '[':
		n.Kind = List
		err = p.items(n, ']', depth)
	case '{':
		n.Kind = Map
		err = p.items(n, '}', depth)
	}
	n.end = int32(p.decoder.InputOffset())
	return n, err
}

func (p *jsonParser) items(n *Node, closer jsontext.Kind, depth int) error {
	for p.decoder.PeekKind() != closer {
		key, keyAt := "", mark{}
		if n.Kind == Map {
			keyAt = p.next()
			token, err := p.decoder.ReadToken()
			if err != nil {
				return err
			}
			key = token.String()
		}
		item, err := p.value(depth + 1)
		if err != nil {
			return err
		}
		item.Key, item.keyAt = key, keyAt
		n.Items = append(n.Items, item)
	}
	_, err := p.decoder.ReadToken()
	return err
}

// explain gives a decoder's error a place, and words for the usual slips.
func (p *jsonParser) explain(err error) error {
	name, data := p.source.name, p.source.data
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return PlaceOf(name, data, len(data)).Errorf("the JSON is cut off: it ends in the middle of a value")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	offset := min(int(syntax.ByteOffset), len(data))
	cause := syntax.Err.Error()
	switch rest := data[offset:]; {
	case bytes.HasPrefix(rest, []byte(`\`)):
		cause += `; write each backslash twice, as in \\d`
	case bytes.HasPrefix(rest, []byte("/")):
		cause += "; JSON has no comments"
	case bytes.HasPrefix(rest, []byte(",")) && bytes.IndexAny(bytes.TrimSpace(rest[1:]), "]}") == 0:
		cause = "a comma has no item after it"
	}
	return PlaceOf(name, data, offset).Errorf("bad JSON: %s", cause)
}

// JSON returns the value as JSON: the very bytes of the file, if that is JSON.
// The caller must not change them.
func (n *Node) JSON() jsontext.Value {
	if n != nil && n.end > 0 {
		return n.source.data[n.at.column:n.end:n.end]
	}
	return n.appendJSON(nil)
}

func (n *Node) appendJSON(b []byte) []byte {
	switch {
	case n.Is(Null):
		return append(b, "null"...)
	case n.Is(Bool):
		return append(b, strings.ToLower(n.Text)...)
	case n.Is(List):
		return append(n.appendItems(append(b, '[')), ']')
	case n.Is(Map):
		return append(n.appendItems(append(b, '{')), '}')
	case n.Is(Number) && jsontext.Value(n.Text).IsValid():
		return append(b, n.Text...)
	}
	if f, ok := n.Float(); ok && n.Is(Number) {
		return strconv.AppendFloat(b, f, 'g', -1, 64)
	}
	return appendQuoted(b, n.Text)
}

func (n *Node) appendItems(b []byte) []byte {
	for i, item := range n.Items {
		if i > 0 {
			b = append(b, ',')
		}
		if n.Is(Map) {
			b = append(appendQuoted(b, item.Key), ':')
		}
		b = item.appendJSON(b)
	}
	return b
}

func appendQuoted(b []byte, text string) []byte {
	b, _ = jsontext.AppendQuote(b, text) // it fails only to say that it wrote U+FFFD
	return b
}
