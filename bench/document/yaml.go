package document

import (
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxYAMLText bounds the text of a document with its aliases written out.
const maxYAMLText = 32 * MaxYAML

func parseYAML(name string, data []byte) (*Node, error) {
	if len(data) > MaxYAML {
		return nil, Place{File: name}.Errorf("the file is past the limit of %d MiB for YAML; write it as JSON", MaxYAML>>20)
	}
	c := yamlConverter{source: &source{name, data}}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return &Node{source: c.source}, nil
	} else if err != nil {
		return nil, yamlError(name, err)
	}
	if err := decoder.Decode(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, yamlError(name, err)
	} else if err == nil && second.Content[0].ShortTag() != "!!null" {
		return nil, Place{name, second.Line, second.Column}.Errorf("a second YAML document starts here; a file holds one")
	}
	return c.convert(first.Content[0], 0)
}

// yamlError takes the line out of the parser's message, which is all it offers.
func yamlError(name string, err error) error {
	place, cause := Place{File: name}, strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		var line string
		line, cause, _ = strings.Cut(rest, ": ")
		place.Line, _ = strconv.Atoi(line) // 0 is an unknown line
	}
	return place.Errorf("bad YAML: %.200s", cause)
}

type yamlConverter struct {
	budget
	source *source
	text   int
}

func markOf(y *yaml.Node) mark { return mark{int32(y.Line), int32(y.Column)} }

func (c *yamlConverter) convert(y *yaml.Node, depth int) (*Node, error) {
	n := &Node{source: c.source, at: markOf(y)}
	if err := c.spend(n, depth); err != nil {
		return nil, err
	}
	if c.text += len(y.Value); c.text > maxYAMLText {
		return nil, n.Errorf("with its aliases written out, the file is past the limit of %d MiB", maxYAMLText>>20)
	}
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!") {
		return nil, n.Errorf(`YAML reads a leading "!" as a tag; put the text in quotes`)
	}
	switch y.Kind {
	case yaml.AliasNode:
		return c.convert(y.Alias, depth+1)
	case yaml.MappingNode:
		n.Kind = Map
		return n, c.entries(n, y, depth)
	case yaml.SequenceNode:
		n.Kind = List
		for _, child := range y.Content {
			item, err := c.convert(child, depth+1)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
		return n, nil
	}
	switch y.ShortTag() {
	case "!!null":
		n.Blank = y.Value == ""
	case "!!bool":
		n.Kind, n.Text = Bool, strconv.FormatBool(strings.EqualFold(y.Value, "true"))
		if strings.EqualFold(y.Value, n.Text) {
			n.Text = y.Value
		}
	case "!!int", "!!float":
		n.Kind, n.Text = Number, y.Value
	default:
		n.Kind, n.Text = String, y.Value
	}
	return n, nil
}

func (c *yamlConverter) entries(n *Node, y *yaml.Node, depth int) error {
	var merged []*Node
	for i := 0; i+1 < len(y.Content); i += 2 {
		key := y.Content[i]
		if key.Kind != yaml.ScalarNode {
			return n.Errorf(`YAML reads a leading "{" as a map; put text such as {{char}} in quotes`)
		}
		item, err := c.convert(y.Content[i+1], depth+1)
		if err != nil {
			return err
		}
		item.Key, item.keyAt, item.inFlow = key.Value, markOf(key), y.Style&yaml.FlowStyle != 0
		if key.ShortTag() != "!!merge" {
			n.Items = append(n.Items, item)
			continue
		}
		if !item.Is(Map) && !item.Is(List) {
			return item.Errorf("<< takes a map, or a list of maps")
		}
		for _, from := range append([]*Node{item}, item.List()...) {
			merged = append(merged, from.Entries()...)
		}
	}
	n.addMissing(merged)
	return nil
}

// addMissing appends the entries whose keys the map does not have yet.
func (n *Node) addMissing(entries []*Node) {
	if len(entries) == 0 {
		return
	}
	has := map[string]bool{}
	for _, item := range n.Items {
		has[item.Key] = true
	}
	for _, item := range entries {
		if !has[item.Key] {
			has[item.Key] = true
			n.Items = append(n.Items, item)
		}
	}
}
