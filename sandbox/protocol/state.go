package protocol

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// State is all that a script or rule can see of a chat. Its JSON form is the
// users' state file, so a key here is a stored format.
type State struct {
	Vars      map[string]string `json:"vars"`
	Globals   map[string]string `json:"globals"`
	Chat      []ChatMessage     `json:"chat"`
	Character Character         `json:"character"`
	Persona   Persona           `json:"persona"`
	Note      string            `json:"note"`
	Lore      []LoreEntry       `json:"lore"`
	LocalLore []LoreEntry       `json:"localLore"`
	LowLevel  bool              `json:"lowLevel"`
	// Now is the clock, in RFC 3339 form. Empty means the real one.
	Now     string  `json:"now,omitzero"`
	Seed    string  `json:"seed"`
	Answers Answers `json:"answers"`
}

// The roles of a [ChatMessage]. A script can store others.
const (
	RoleUser = "user"
	RoleChar = "char"
)

// ChatMessage is one stored message. The greeting is not one.
type ChatMessage struct {
	Role string `json:"role"`
	Data string `json:"data"`
	// Time is in Unix milliseconds; 0 is unknown.
	Time int64 `json:"time,omitzero"`
}

// Character holds the fields of a card that scripts and macros read.
type Character struct {
	Name         string `json:"name"`
	Description  string `json:"description"`
	Personality  string `json:"personality"`
	Scenario     string `json:"scenario"`
	Examples     string `json:"examples"`
	FirstMessage string `json:"firstMessage"`
	Background   string `json:"background"`
	DefaultVars  string `json:"defaultVars"`
}

// Persona is the user's side of a chat.
type Persona struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// LoreEntry is one lorebook entry, under RisuAI's names.
type LoreEntry struct {
	Comment      string  `json:"comment"`
	Content      string  `json:"content"`
	Key          string  `json:"key"`
	SecondKey    string  `json:"secondkey"`
	AlwaysActive bool    `json:"alwaysActive"`
	InsertOrder  float64 `json:"insertorder"`
	Selective    bool    `json:"selective,omitzero"`
	UseRegex     bool    `json:"useRegex,omitzero"`
}

// DefaultInsertOrder is the order of a lore entry that states none.
const DefaultInsertOrder = 100

// Answers stand in for the model, the person and the network. A job takes
// list items from the front, so its resulting state holds those not yet used.
type Answers struct {
	LLM     []LLMAnswer           `json:"llm,omitempty"`
	Input   []string              `json:"input,omitempty"`
	Select  []int                 `json:"select,omitempty"`
	Confirm []bool                `json:"confirm,omitempty"`
	Request map[string]HTTPAnswer `json:"request,omitempty"`
}

// HTTPAnswer is the scripted response to one URL.
type HTTPAnswer struct {
	Status int    `json:"status"`
	Data   string `json:"data"`
}

// NewState returns the state of a chat about which nothing was said.
func NewState() *State {
	return &State{
		Vars:      map[string]string{},
		Globals:   map[string]string{},
		Character: Character{Name: "Character"},
		Persona:   Persona{Name: "User"},
	}
}

// Clone returns a copy that shares nothing mutable with s. Its Vars and
// Globals are never nil.
func (s *State) Clone() *State {
	c := *s
	c.Vars, c.Globals = make(map[string]string, len(s.Vars)), make(map[string]string, len(s.Globals))
	maps.Copy(c.Vars, s.Vars)
	maps.Copy(c.Globals, s.Globals)
	c.Chat, c.Lore, c.LocalLore = slices.Clone(s.Chat), slices.Clone(s.Lore), slices.Clone(s.LocalLore)
	c.Answers = s.Answers.clone()
	return &c
}

func (a Answers) clone() Answers {
	return Answers{slices.Clone(a.LLM), slices.Clone(a.Input), slices.Clone(a.Select), slices.Clone(a.Confirm), maps.Clone(a.Request)}
}

func (a Answers) equal(b Answers) bool {
	return slices.Equal(a.LLM, b.LLM) && slices.Equal(a.Input, b.Input) && slices.Equal(a.Select, b.Select) &&
		slices.Equal(a.Confirm, b.Confirm) && maps.Equal(a.Request, b.Request)
}

// Clock returns Now, or the real time if that is empty, in UTC.
func (s *State) Clock() time.Time {
	now, err := time.Parse(time.RFC3339, s.Now)
	if err != nil {
		now = time.Now()
	}
	return now.UTC()
}

// Size is the number of bytes of text in the state, which [MaxState] limits.
func (s *State) Size() int {
	c := &s.Character
	size := len(c.Name) + len(c.Description) + len(c.Personality) + len(c.Scenario) + len(c.Examples) +
		len(c.FirstMessage) + len(c.Background) + len(c.DefaultVars) +
		len(s.Persona.Name) + len(s.Persona.Description) + len(s.Note) + len(s.Seed)
	for _, vars := range []map[string]string{s.Vars, s.Globals} {
		for name, value := range vars {
			size += len(name) + len(value)
		}
	}
	for _, m := range s.Chat {
		size += len(m.Role) + len(m.Data)
	}
	for _, book := range [][]LoreEntry{s.Lore, s.LocalLore} {
		for _, e := range book {
			size += len(e.Comment) + len(e.Content) + len(e.Key) + len(e.SecondKey)
		}
	}
	return size + s.Answers.size()
}

func (a Answers) size() int {
	size := 0
	for _, reply := range a.LLM {
		size += len(reply.Text)
	}
	for _, text := range a.Input {
		size += len(text)
	}
	for url, response := range a.Request {
		size += len(url) + len(response.Data)
	}
	return size
}

// Validate reports a malformed clock or, as a [*Failure], a state past a ceiling.
func (s *State) Validate() error {
	if _, err := time.Parse(time.RFC3339, s.Now); s.Now != "" && err != nil {
		return fmt.Errorf("now is %.40q, not a time such as 2026-01-02T03:04:05Z", s.Now)
	}
	if len(s.Chat) > MaxMessages {
		return ChatFailure()
	}
	if s.Size() > MaxState {
		return StateFailure()
	}
	return nil
}

// ChatFailure is the failure of a chat that is past [MaxMessages].
func ChatFailure() *Failure {
	return Failf(KindLimit, "the chat is past the limit of %d messages", MaxMessages)
}

// StateFailure is the failure of a state that is past [MaxState].
func StateFailure() *Failure { return TooLarge("the state", MaxState) }
