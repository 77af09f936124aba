package protocol

import (
	"cmp"
	"errors"
	"maps"
	"slices"
)

// Patch is the difference between two states. Sending it in place of the state
// keeps the cost of a redraw, one request a message, in line with the chat.
type Patch struct {
	Vars      *MapPatch            `json:"vars,omitzero"`
	Globals   *MapPatch            `json:"globals,omitzero"`
	Chat      *Splice[ChatMessage] `json:"chat,omitzero"`
	Lore      *Splice[LoreEntry]   `json:"lore,omitzero"`
	LocalLore *Splice[LoreEntry]   `json:"localLore,omitzero"`
	Character *Character           `json:"character,omitzero"`
	Persona   *Persona             `json:"persona,omitzero"`
	Note      *string              `json:"note,omitzero"`
	LowLevel  *bool                `json:"lowLevel,omitzero"`
	Now       *string              `json:"now,omitzero"`
	Seed      *string              `json:"seed,omitzero"`
	Answers   *Answers             `json:"answers,omitzero"`
}

// MapPatch sets and removes variables.
type MapPatch struct {
	Set   map[string]string `json:"set,omitempty"`
	Unset []string          `json:"unset,omitempty"`
}

// Splice replaces Remove items of a list, starting at At.
type Splice[T comparable] struct {
	At     int `json:"at"`
	Remove int `json:"remove"`
	Insert []T `json:"insert,omitempty"`
}

// Diff returns the patch that turns from into to, or nil if they are equal.
// The patch may share memory with to.
func Diff(from, to *State) *Patch {
	p := Patch{
		Vars:      diffMap(from.Vars, to.Vars),
		Globals:   diffMap(from.Globals, to.Globals),
		Chat:      diffList(from.Chat, to.Chat),
		Lore:      diffList(from.Lore, to.Lore),
		LocalLore: diffList(from.LocalLore, to.LocalLore),
		Character: diffValue(from.Character, to.Character),
		Persona:   diffValue(from.Persona, to.Persona),
		Note:      diffValue(from.Note, to.Note),
		LowLevel:  diffValue(from.LowLevel, to.LowLevel),
		Now:       diffValue(from.Now, to.Now),
		Seed:      diffValue(from.Seed, to.Seed),
	}
	if !from.Answers.equal(to.Answers) {
		p.Answers = &to.Answers
	}
	if p == (Patch{}) {
		return nil
	}
	return &p
}

// Apply returns a patched and validated copy of s. A nil patch changes nothing.
func (p *Patch) Apply(s *State) (*State, error) {
	s = s.Clone()
	if p == nil {
		return s, nil
	}
	if !p.Chat.apply(&s.Chat) || !p.Lore.apply(&s.Lore) || !p.LocalLore.apply(&s.LocalLore) {
		return nil, errors.New("the state patch reaches past the end of a list")
	}
	p.Vars.apply(s.Vars)
	p.Globals.apply(s.Globals)
	p.applyValues(s)
	return s, s.Validate()
}

func (p *Patch) applyValues(s *State) {
	applyValue(p.Character, &s.Character)
	applyValue(p.Persona, &s.Persona)
	applyValue(p.Note, &s.Note)
	applyValue(p.LowLevel, &s.LowLevel)
	applyValue(p.Now, &s.Now)
	applyValue(p.Seed, &s.Seed)
	if p.Answers != nil {
		s.Answers = p.Answers.clone()
	}
}

// size is the [State.Size] of what a patch, which may be nil, sets.
func (p *Patch) size() int {
	if p == nil {
		return 0
	}
	s := State{Vars: p.Vars.set(), Globals: p.Globals.set(), Chat: p.Chat.inserted(), Lore: p.Lore.inserted(), LocalLore: p.LocalLore.inserted()}
	p.applyValues(&s)
	return s.Size()
}

func (p *MapPatch) set() map[string]string { return cmp.Or(p, new(MapPatch)).Set }
func (s *Splice[T]) inserted() []T         { return cmp.Or(s, new(Splice[T])).Insert }

func diffValue[T comparable](from, to T) *T {
	if from == to {
		return nil
	}
	return &to
}

func applyValue[T any](patch, field *T) {
	if patch != nil {
		*field = *patch
	}
}

func diffMap(from, to map[string]string) *MapPatch {
	if maps.Equal(from, to) {
		return nil
	}
	p := &MapPatch{Set: map[string]string{}}
	for name, value := range to {
		if old, had := from[name]; !had || old != value {
			p.Set[name] = value
		}
	}
	for name := range from {
		if _, kept := to[name]; !kept {
			p.Unset = append(p.Unset, name)
		}
	}
	return p
}

func (p *MapPatch) apply(vars map[string]string) {
	if p == nil {
		return
	}
	for _, name := range p.Unset {
		delete(vars, name)
	}
	maps.Copy(vars, p.Set)
}

func diffList[T comparable](from, to []T) *Splice[T] {
	at := 0
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to, at = from[1:], to[1:], at+1
	}
	for len(from) > 0 && len(to) > 0 && from[len(from)-1] == to[len(to)-1] {
		from, to = from[:len(from)-1], to[:len(to)-1]
	}
	if len(from)+len(to) == 0 {
		return nil
	}
	return &Splice[T]{At: at, Remove: len(from), Insert: to}
}

func (s *Splice[T]) apply(list *[]T) (fits bool) {
	if s == nil {
		return true
	}
	if s.At < 0 || s.Remove < 0 || s.At > len(*list) || s.Remove > len(*list)-s.At {
		return false
	}
	*list = slices.Replace(*list, s.At, s.At+s.Remove, s.Insert...)
	return true
}
