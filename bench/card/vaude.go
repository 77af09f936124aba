package card

import (
	"cmp"
	"slices"

	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// vaudeMap reads one map of a Vaude file, where a missing or mistyped field
// makes the file unreadable. It keeps the first such fault.
type vaudeMap struct {
	file  *File
	node  *document.Node
	known []string
	err   error
}

// optional returns the value of a key, or nil if it is missing or mistyped.
func (m *vaudeMap) optional(key string, kinds ...document.Kind) *document.Node {
	m.known = append(m.known, key)
	n := m.node.Get(key)
	if n != nil && !slices.Contains(kinds, n.Kind) {
		m.err = cmp.Or(m.err, n.Wrong(kinds[0].String()))
		return nil
	}
	return n
}

func (m *vaudeMap) required(key string, kinds ...document.Kind) *document.Node {
	if m.node.Get(key) == nil && m.err == nil {
		m.err = m.node.Errorf("Vaude needs the key %q here", key)
		if slip := m.node.Find(key); slip != nil {
			m.err = slip.KeyPlace().Errorf("Vaude does not read the key %q; write %q", slip.Key, key)
		}
	}
	return m.optional(key, kinds...)
}

// texts reads a list of strings. It warns of any that is not among those allowed.
func (m *vaudeMap) texts(list *document.Node, allowed ...string) []string {
	for _, item := range list.List() {
		m.oneOf(item, allowed...)
	}
	return textsOf(list)
}

func (m *vaudeMap) oneOf(n *document.Node, allowed ...string) string {
	switch {
	case n == nil:
	case !n.Is(document.String):
		m.err = cmp.Or(m.err, n.Wrong(document.String.String()))
	case len(allowed) > 0 && !slices.Contains(allowed, n.Text):
		m.file.warn(WarnUnknownValue, n, "%.40q means nothing here%s", n.Text, suggest.Hint(n.Text, allowed))
	}
	return n.String()
}

// done warns of the keys that were neither asked for nor ignored.
func (m *vaudeMap) done(ignored ...string) error {
	known := slices.Concat(m.known, ignored)
	for _, n := range m.node.Entries() {
		if !slices.Contains(known, n.Key) {
			m.file.warn(WarnUnknownKey, n, "Vaude would reject the unknown key %.60q%s", n.Key, suggest.Hint(n.Key, known))
		}
	}
	return m.err
}

func (f *File) vaudeRules(root *document.Node, data []byte) error {
	f.Kind, f.App, f.RulesJSON = KindRules, protocol.Vaude, data
	top := vaudeMap{file: f, node: root}
	if version := top.optional("schemaVersion", document.String, document.Number); version != nil && version.Text != "1" {
		return version.Wrong(`"1", the only version that the bench reads`)
	}
	body := vaudeMap{file: f, node: top.required("body", document.Map)}
	if err := top.done("kind", "id", "original", "escrow", "profiles", "notes"); err != nil {
		return err
	}
	list, enabled := body.required("rules", document.List), body.optional("enabled", document.Bool)
	if err := cmp.Or(body.done("name", "description"), f.startSet(list, protocol.Vaude, protocol.ScopeGlobal, "")); err != nil {
		return err
	}
	f.Set.Off = enabled != nil && !enabled.Truthy()
	for _, n := range f.rules {
		rule, err := f.vaudeRule(n)
		if err != nil {
			return err
		}
		f.Set.Vaude = append(f.Set.Vaude, rule)
	}
	return nil
}

func (f *File) vaudeRule(n *document.Node) (protocol.VaudeRule, error) {
	m := vaudeMap{file: f, node: n}
	extras := m.optional("extras", document.Map)
	firstOnly := extras.Get("firstMatchOnly")
	rule := protocol.VaudeRule{
		ID:      m.required("id", document.String).String(),
		Label:   m.required("label", document.String).String(),
		Find:    m.required("find", document.String).String(),
		Flags:   m.required("flags", document.String).String(),
		Replace: m.required("replace", document.String).String(),
		Phases: m.texts(m.required("phases", document.List),
			"input", "output", "prompt", "display", "lorebook", "reasoning", "slash", "request", "memory"),
		Enabled:        m.required("enabled", document.Bool).Truthy(),
		UseFlags:       m.optional("useFlags", document.Bool).Truthy(),
		RunOnEdit:      m.optional("runOnEdit", document.Bool).Truthy(),
		FirstMatchOnly: m.optional("firstMatchOnly", document.Bool).Truthy() || firstOnly.Is(document.Bool) && firstOnly.Truthy(),
		Overlay:        m.optional("overlay", document.Bool).Truthy(),
		MinDepth:       looseNumber(m.optional("minDepth", document.Number, document.Null)),
		MaxDepth:       looseNumber(m.optional("maxDepth", document.Number, document.Null)),
		TrimStrings:    m.texts(m.optional("trimStrings", document.List)),
		Targets:        m.texts(m.optional("targets", document.List)),
		SubstituteFind: m.oneOf(m.optional("substituteFind", document.String), "none", "raw", "escaped", "after"),
		MessageRoles:   textsOf(extras.Get("message_roles")),
	}
	if order := looseNumber(m.required("sortOrder", document.Number)); order != nil {
		rule.SortOrder = *order
	}
	if n := m.optional("condition", document.Map); n != nil {
		c := vaudeMap{file: f, node: n}
		rule.Condition = &protocol.Condition{
			RuleID:  c.required("ruleId", document.String).String(),
			Matched: c.required("matched", document.Bool).Truthy(),
		}
		m.err = cmp.Or(m.err, c.done())
	}
	return rule, m.done("note", "characterIds")
}
