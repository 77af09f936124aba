package card

import (
	"fmt"
	"math"
	"slices"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

func isRisuRule(n *document.Node) bool {
	return n.Get("in") != nil || n.Get("out") != nil || n.Get("ableFlag") != nil
}

func isTavernRule(n *document.Node) bool {
	return n.Get("findRegex") != nil || n.Get("scriptName") != nil || n.Get("replaceString") != nil
}

// looseRules reads one rule or a bare array of them, for RisuAI or SillyTavern.
func (f *File) looseRules(root *document.Node, data []byte) error {
	list := root
	if root.Is(document.Map) {
		list = &document.Node{Kind: document.List, Items: []*document.Node{root}}
	}
	risu, tavern := slices.ContainsFunc(list.Items, isRisuRule), slices.ContainsFunc(list.Items, isTavernRule)
	f.Kind, f.RulesJSON = KindRules, data
	switch {
	case risu && tavern:
		return root.Errorf("the list mixes rules for RisuAI and for SillyTavern; give each app a file of its own")
	case risu:
		f.App = protocol.Risu
		return f.risuRules(list, protocol.ScopeGlobal)
	case tavern || len(list.Items) == 0:
		f.App = protocol.SillyTavern
		return f.tavernRules(list, protocol.ScopeGlobal)
	}
	return unknownJSON(f.Name, list.Items[0])
}

func (f *File) risuRulesFile(root *document.Node, data []byte) error {
	if root.Get("data") == nil {
		return root.Errorf(`a RisuAI rules file needs its rules under "data"`)
	}
	f.Kind, f.App, f.RulesJSON = KindRules, protocol.Risu, data
	return f.risuRules(root.Get("data"), protocol.ScopeGlobal)
}

// startSet gives the file a set for the rules in list, unless there are none
// and the file has another purpose.
func (f *File) startSet(list *document.Node, dialect protocol.Dialect, scope protocol.Scope, wrapper string) (err error) {
	if f.rules, err = listOf(list); err != nil || len(f.rules) == 0 && f.Kind != KindRules {
		return err
	}
	f.Set = &protocol.RuleSet{Name: f.Name, Dialect: dialect, Scope: scope}
	if f.RulesJSON == nil {
		f.RulesJSON = fmt.Appendf(nil, wrapper, []byte(list.JSON()))
	}
	return nil
}

func (f *File) risuRules(list *document.Node, scope protocol.Scope) error {
	if err := f.startSet(list, protocol.Risu, scope, `{"type":"regex","data":%s}`); err != nil {
		return err
	}
	var outFiles []*document.Node
	for _, n := range f.rules {
		rule := protocol.RisuRule{
			Comment:  n.Get("comment").String(),
			In:       n.Get("in").String(),
			Out:      optionalText(n.Get("out")),
			Type:     n.Get("type").String(),
			Flag:     n.Get("flag").String(),
			AbleFlag: n.Get("ableFlag").Truthy(),
		}
		f.Set.Risu = append(f.Set.Risu, rule)
		f.warnOfSlips(n, "RisuAI", "comment", "in", "out", "type", "flag", "ableFlag")
		if types := []string{"editinput", "editoutput", "editprocess", "editdisplay", "edittrans", "disabled"}; !slices.Contains(types, rule.Type) {
			f.warn(WarnUnknownValue, n, "RisuAI never runs the rule %.60q, whose type is %.40q%s", rule.Comment, rule.Type, suggest.Hint(rule.Type, types))
		}
		if outFile := n.Get("outFile"); outFile.Truthy() {
			outFiles = append(outFiles, outFile)
		}
	}
	if len(outFiles) > 0 {
		f.warn(WarnOutFile, outFiles[0], `"outFile" is an authoring tool's key, which neither RisuAI nor the bench reads: the replacement is "out" as it stands (rules with it: %d)`, len(outFiles))
	}
	return nil
}

func (f *File) tavernRules(list *document.Node, scope protocol.Scope) error {
	if err := f.startSet(list, protocol.SillyTavern, scope, "%s"); err != nil {
		return err
	}
	for _, n := range f.rules {
		rule := protocol.TavernRule{
			ScriptName:    n.Get("scriptName").String(),
			FindRegex:     n.Get("findRegex").String(),
			ReplaceString: optionalText(n.Get("replaceString")),
			Placement:     f.placement(n.Get("placement")),
			Disabled:      n.Get("disabled").Truthy(),
			MarkdownOnly:  n.Get("markdownOnly").Truthy(),
			PromptOnly:    n.Get("promptOnly").Truthy(),
			RunOnEdit:     n.Get("runOnEdit").Truthy(),
			MinDepth:      looseNumber(n.Get("minDepth")),
			MaxDepth:      looseNumber(n.Get("maxDepth")),
		}
		if trim := n.Get("trimStrings"); trim.Is(document.List) {
			rule.TrimStrings = new(textsOf(trim))
		}
		if mode := looseNumber(n.Get("substituteRegex")); mode != nil && (*mode == 1 || *mode == 2) {
			rule.SubstituteRegex = int(*mode)
		}
		f.Set.SillyTavern = append(f.Set.SillyTavern, rule)
		f.warnOfSlips(n, "SillyTavern", "id", "scriptName", "findRegex", "replaceString", "trimStrings", "placement",
			"disabled", "markdownOnly", "promptOnly", "runOnEdit", "substituteRegex", "minDepth", "maxDepth")
	}
	return nil
}

// placement keeps the items that can equal one of the app's numbers.
func (f *File) placement(list *document.Node) *[]int {
	if !list.Is(document.List) {
		if !list.Is(document.Null) {
			f.warn(WarnUnknownValue, list, `SillyTavern reads "placement" only as a list, such as [2]`)
		}
		return nil
	}
	places := []int{}
	for _, item := range list.Items {
		if place, ok := item.Float(); ok && item.Is(document.Number) && place == float64(int8(place)) {
			places = append(places, int(place))
		} else {
			f.warn(WarnUnknownValue, item, "SillyTavern ignores the placement %.40s; it takes numbers, such as 2", item.JSON())
		}
	}
	return &places
}

// warnOfSlips names the keys that an app ignores although they are nearly its own.
func (f *File) warnOfSlips(rule *document.Node, app string, keys ...string) {
	for _, n := range rule.Items {
		if slices.Contains(keys, n.Key) {
			continue
		}
		if meant := suggest.Closest(n.Key, keys); meant != "" && rule.Get(meant) == nil {
			f.warn(WarnUnknownKey, n, "%s ignores the key %.60q; did you mean %q?", app, n.Key, meant)
		}
	}
}

func optionalText(n *document.Node) *string {
	if n.Is(document.Null) {
		return nil
	}
	return &n.Text
}

// looseNumber is JavaScript's Number of a scalar, or nil for null and NaN.
func looseNumber(n *document.Node) *float64 {
	switch {
	case n.Is(document.Bool) && n.Truthy():
		return new(1.0)
	case n.Is(document.Bool):
		return new(0.0)
	case n.Is(document.Number) || n.Is(document.String):
		if number := js.Number(n.Text); !math.IsNaN(number) {
			return new(max(-math.MaxFloat64, min(number, math.MaxFloat64))) // JSON has no infinity
		}
	}
	return nil
}
