package card

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// json reads any JSON file. One that no app wrote is a state file if wantState
// is set or it has a state's key.
func (r Reader) json(f *File, data []byte, wantState bool) error {
	values, err := document.ParseJSONLines(f.Name, data)
	if err != nil {
		return err
	}
	root := values[0]
	has := func(path ...string) bool { return root.Get(path...) != nil }
	switch kind := root.Get("type").String(); {
	case has("chat_metadata") || has("user_name") || has("mes"):
		return f.tavernChat(values)
	case len(values) > 1:
		return values[1].Errorf("bad JSON: there is more after the end of the first value")
	case root.Is(document.List):
		return f.looseRules(root, data)
	case has("spec") || has("first_mes") || has("data", "first_mes") || has("data", "extensions"):
		return r.card(f, root, nil)
	case kind == "risuModule" && has("module"):
		return f.module(root.Get("module"))
	case kind == "risuModule":
		return f.module(root)
	case kind == "risuChat" || kind == "risuAllChats":
		return f.risuChat(root)
	case kind == "risu" && root.Get("data").Is(document.List):
		f.lorebook(root.Get("data"))
		return nil
	case kind == "regex" || isRisuRule(firstOf(root.Get("data"))):
		return f.risuRulesFile(root, data)
	case root.Get("kind").String() == "regex" || has("body", "rules"):
		return f.vaudeRules(root, data)
	case isTavernRule(root) || isRisuRule(root):
		return f.looseRules(root, data)
	case has("extensions", "regex_scripts") || has("prompts") || has("temperature"):
		f.Kind, f.App = KindPreset, protocol.SillyTavern
		return f.tavernRules(root.Get("extensions", "regex_scripts"), protocol.ScopePreset)
	case wantState || looksLikeState(root):
		return f.state(root)
	}
	return unknownJSON(f.Name, root)
}

func firstOf(list *document.Node) *document.Node {
	if items := list.List(); len(items) > 0 {
		return items[0]
	}
	return nil
}

func looksLikeState(root *document.Node) bool {
	keys := document.Fields(reflect.TypeFor[protocol.State]()).Keys()
	return slices.ContainsFunc(keys, func(key string) bool { return root.Find(key) != nil })
}

func unknownJSON(name string, root *document.Node) error {
	for _, key := range []string{"spec", "type", "data", "kind", "body", "findRegex", "in", "extensions", "chat_metadata"} {
		if n := root.Find(key); n != nil && root.Get(key) == nil {
			return n.KeyPlace().Errorf("the apps do not read the key %.60q; write %q", n.Key, key)
		}
	}
	return fmt.Errorf("%s is JSON, but not a card, module, preset, rules file, chat or state file", name)
}

// unpackedJSON parses the JSON that a container held.
func unpackedJSON(name string, data []byte) (*document.Node, error) {
	data, err := toText(name, data)
	if err != nil {
		return nil, err
	}
	return document.ParseJSON(name, data)
}

// listOf returns the items of a list of maps that may be missing.
func listOf(n *document.Node) ([]*document.Node, error) {
	if !n.Is(document.List) && !n.Is(document.Null) {
		return nil, n.Wrong(document.List.String())
	}
	for _, item := range n.List() {
		if !item.Is(document.Map) {
			return nil, item.Wrong(document.Map.String())
		}
	}
	return n.List(), nil
}

// textsOf returns the text of each item of a list.
func textsOf(list *document.Node) []string {
	texts := make([]string, len(list.List()))
	for i, item := range list.List() {
		texts[i] = item.String()
	}
	return texts
}
