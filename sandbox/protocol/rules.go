package protocol

import (
	"errors"
	"fmt"
)

// Dialect names the app whose rules a set holds.
type Dialect string

// The dialects.
const (
	Risu        Dialect = "risu"
	SillyTavern Dialect = "sillytavern"
	Vaude       Dialect = "vaude"
)

// Scope says where an app keeps a set, which decides when it runs.
type Scope string

// The scopes. A bare rules file is global.
const (
	ScopeGlobal Scope = "global"
	ScopePreset Scope = "preset"
	ScopeCard   Scope = "card"
	ScopeModule Scope = "module"
)

// RuleSet is the rules of one file, in file order. Only the list that Dialect
// names may have items.
type RuleSet struct {
	// Ref stands for an earlier set; see [Definitions].
	Ref int `json:"ref,omitzero"`
	// Name is what messages call the set, such as its file.
	Name    string  `json:"name,omitzero"`
	Dialect Dialect `json:"dialect,omitzero"`
	Scope   Scope   `json:"scope,omitzero"`
	// Off is set for a Vaude set whose body.enabled is false.
	Off bool `json:"off,omitzero"`

	Risu        []RisuRule   `json:"risu,omitempty"`
	SillyTavern []TavernRule `json:"sillytavern,omitempty"`
	Vaude       []VaudeRule  `json:"vaude,omitempty"`
}

// RisuRule is a rule under RisuAI's names. A nil field was missing in the file.
type RisuRule struct {
	Comment  string  `json:"comment"`
	In       string  `json:"in"`
	Out      *string `json:"out,omitzero"`
	Type     string  `json:"type"`
	Flag     string  `json:"flag,omitzero"`
	AbleFlag bool    `json:"ableFlag,omitzero"`
}

// TavernRule is a rule under SillyTavern's names, with its loosely typed fields
// read as the app reads them. A nil field was missing in the file.
type TavernRule struct {
	ScriptName      string    `json:"scriptName"`
	FindRegex       string    `json:"findRegex"`
	ReplaceString   *string   `json:"replaceString,omitzero"`
	TrimStrings     *[]string `json:"trimStrings,omitzero"`
	Placement       *[]int    `json:"placement,omitzero"`
	Disabled        bool      `json:"disabled,omitzero"`
	MarkdownOnly    bool      `json:"markdownOnly,omitzero"`
	PromptOnly      bool      `json:"promptOnly,omitzero"`
	RunOnEdit       bool      `json:"runOnEdit,omitzero"`
	SubstituteRegex int       `json:"substituteRegex,omitzero"`
	MinDepth        *float64  `json:"minDepth,omitzero"`
	MaxDepth        *float64  `json:"maxDepth,omitzero"`
}

// VaudeRule is a rule under Vaude's names. Of its extras it keeps the two that
// have an effect: firstMatchOnly, merged into that field, and message_roles.
type VaudeRule struct {
	ID             string     `json:"id"`
	Label          string     `json:"label"`
	Find           string     `json:"find"`
	Flags          string     `json:"flags"`
	Replace        string     `json:"replace"`
	Phases         []string   `json:"phases"`
	Enabled        bool       `json:"enabled"`
	SortOrder      float64    `json:"sortOrder"`
	UseFlags       bool       `json:"useFlags,omitzero"`
	RunOnEdit      bool       `json:"runOnEdit,omitzero"`
	FirstMatchOnly bool       `json:"firstMatchOnly,omitzero"`
	Overlay        bool       `json:"overlay,omitzero"`
	MinDepth       *float64   `json:"minDepth,omitzero"`
	MaxDepth       *float64   `json:"maxDepth,omitzero"`
	TrimStrings    []string   `json:"trimStrings,omitempty"`
	Targets        []string   `json:"targets,omitempty"`
	SubstituteFind string     `json:"substituteFind,omitzero"`
	Condition      *Condition `json:"condition,omitzero"`
	MessageRoles   []string   `json:"messageRoles,omitempty"`
}

// Condition makes a [VaudeRule] depend on an earlier one.
type Condition struct {
	RuleID  string `json:"ruleId"`
	Matched bool   `json:"matched"`
}

// Len is the number of rules in the set.
func (s *RuleSet) Len() int { return len(s.Risu) + len(s.SillyTavern) + len(s.Vaude) }

// RuleName is what the author calls the rule in that row. It may be empty.
func (s *RuleSet) RuleName(row int) string {
	switch s.Dialect {
	case Risu:
		return s.Risu[row].Comment
	case SillyTavern:
		return s.SillyTavern[row].ScriptName
	default:
		return s.Vaude[row].Label
	}
}

func (s *RuleSet) validate() error {
	if s == nil {
		return errors.New("a rule set is null")
	}
	if s.Ref != 0 {
		return nil
	}
	own, known := map[Dialect]int{Risu: len(s.Risu), SillyTavern: len(s.SillyTavern), Vaude: len(s.Vaude)}[s.Dialect]
	if !known || own != s.Len() {
		return fmt.Errorf("a rule set's rows do not fit its dialect %.40q", s.Dialect)
	}
	return oneOf("scope", s.Scope, ScopeGlobal, ScopePreset, ScopeCard, ScopeModule)
}
