package scene

import (
	"errors"
	"fmt"
)

// Step is one thing that a person does. With no field set it only looks at the chat.
type Step struct {
	User    *string `json:"user,omitzero" doc:"Send this message."`
	Reroll  bool    `json:"reroll,omitzero" doc:"Drop the last reply and ask for another."`
	Reply   *string `json:"reply,omitzero" doc:"The model's scripted reply. Without one, the turn ends once the prompt is sent."`
	Button  *string `json:"button,omitzero" doc:"Press a risu-btn button that carries this data."`
	Trigger *string `json:"trigger,omitzero" doc:"Run the global function of this name, as a risu-trigger button does."`
	Edit    *Edit   `json:"edit,omitzero" doc:"Rewrite a stored message."`
}

// Edit rewrites a stored message.
type Edit struct {
	Index *int   `json:"index,omitzero" doc:"The message, from 0; negative numbers count from the end. The default is the newest."`
	Text  string `json:"text" doc:"Its new text."`
}

// IsTurn reports whether the step asks the model for a reply.
func (s Step) IsTurn() bool { return s.User != nil || s.Reroll || s.Reply != nil }

// Validate reports a step that does more than one thing.
func (s Step) Validate() error {
	actions := 0
	for _, set := range []bool{s.IsTurn(), s.User != nil && s.Reroll, s.Button != nil, s.Trigger != nil, s.Edit != nil} {
		if set {
			actions++
		}
	}
	switch {
	case actions > 1:
		return errors.New(`a step does one thing: user or reroll (each with its reply), button, trigger or edit; start the next step with "- "`)
	case s.Trigger != nil && *s.Trigger == "":
		return errors.New("a trigger needs the name of a function")
	}
	return nil
}

// String says what the step does, in a few words.
func (s Step) String() string {
	switch {
	case s.User != nil:
		return fmt.Sprintf("user %.60q", *s.User)
	case s.Reroll:
		return "reroll"
	case s.Reply != nil:
		return "reply"
	case s.Button != nil:
		return fmt.Sprintf("button %.60q", *s.Button)
	case s.Trigger != nil:
		return fmt.Sprintf("trigger %.60q", *s.Trigger)
	case s.Edit != nil:
		return "edit"
	}
	return "look"
}
