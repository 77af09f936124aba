package ui

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// The kinds of piece. Each has an editor in the page.
const (
	kindLua   = "lua"
	kindLuau  = "luau"
	kindRules = "rules"
	kindState = "state"
	kindWorld = "world"
)

// piece is one text of a file, as the page edits it and sends it back.
type piece struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Text has line feeds, as a textarea does. CRLF says that the file's lines end otherwise.
	Text string `json:"text"`
	CRLF bool   `json:"crlf,omitzero"`
	// Scope is where an app keeps a piece that came out of a card, module or preset.
	Scope protocol.Scope `json:"scope,omitzero"`
	// Whole says that the piece is all of its file, and can be saved over it.
	Whole bool `json:"whole,omitzero"`
}

func lineFeeds(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}

func wholePiece(kind, name, text string) piece {
	return piece{Kind: kind, Name: name, Text: lineFeeds(text), CRLF: strings.Contains(text, "\r\n"), Whole: true}
}

// editedWhole reports whether the page edits all of a file.
func editedWhole(file *card.File) bool {
	return file.Kind == card.KindScript || file.Kind == card.KindRules || file.Kind == card.KindState
}

// piecesOf cuts a file into the texts that the page edits.
func (s *studio) piecesOf(file *card.File, text, openState string) ([]piece, error) {
	switch {
	case file.Kind == card.KindScript && hasExtension(file.Name, ".luau"):
		return []piece{wholePiece(kindLuau, file.Name, text)}, nil
	case file.Kind == card.KindScript:
		return []piece{wholePiece(kindLua, file.Name, text)}, nil
	case file.Kind == card.KindRules:
		return []piece{wholePiece(kindRules, file.Name, string(file.RulesJSON))}, nil
	case file.Kind == card.KindState && text == "" && file.Overlay() != card.Overlay{}:
		return nil, protocol.TooLarge(file.Name, maxSave)
	case file.Kind == card.KindState:
		return []piece{wholePiece(kindState, file.Name, text)}, nil
	}
	pieces := exported(file)
	if file.Kind == card.KindPreset {
		return pieces, file.NeedRules()
	}
	state, err := s.stateWith(openState, file)
	return append(pieces, piece{Kind: kindState, Name: stem(file.Name) + "-state.json", Text: state}), err
}

// exported returns the scripts and rules of a card, module or preset as files of their own.
func exported(file *card.File) (pieces []piece) {
	scope := map[card.Kind]protocol.Scope{card.KindCard: protocol.ScopeCard, card.KindModule: protocol.ScopeModule}[file.Kind]
	for i, script := range file.Scripts {
		pieces = append(pieces, piece{Kind: kindLua, Name: numbered(stem(file.Name)+".lua", i+1), Text: lineFeeds(script.Source), Scope: scope})
	}
	if file.Set != nil {
		rules := jsontext.Value(file.RulesJSON).Clone()
		_ = rules.Indent(jsontext.WithIndent("  ")) // it has been parsed
		pieces = append(pieces, piece{Kind: kindRules, Name: stem(file.Name) + "-rules.json", Text: string(rules) + "\n", Scope: file.Set.Scope})
	}
	return pieces
}

// stem is a file's name up to its extensions.
func stem(name string) string {
	base, _, _ := strings.Cut(path.Base(name), ".")
	return path.Join(path.Dir(name), cmp.Or(base, "card"))
}

// numbered returns the nth name of a series that starts with name.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d%s", stem(name), n, strings.TrimPrefix(name, stem(name)))
}

// script returns a Lua or Luau piece as a bench takes it.
func (p *piece) script() *protocol.Script { return &protocol.Script{Name: p.Name, Source: p.Text} }

// rules reads a rules piece.
func (s *studio) rules(p piece) (*card.File, error) {
	if strings.TrimSpace(p.Text) == "" {
		return nil, fmt.Errorf("%s is empty: add a rule, or paste a rules file", p.Name)
	}
	file, err := s.reader.Parse(p.Name, p.Text)
	if err == nil {
		err = file.NeedRules()
	}
	if err != nil {
		return nil, err
	}
	file.Set.Scope = cmp.Or(p.Scope, file.Set.Scope)
	return file, nil
}
