package risu

import (
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/lua"
)

const invalidData = lua.String("Invalid data type")

func cardActions() map[string]action {
	noPicture := func(call) any { return "" }
	return map[string]action{
		"getName":                  func(c call) any { return c.state.Character.Name },
		"getDescription":           func(c call) any { return c.state.Character.Description },
		"getCharacterFirstMessage": func(c call) any { return c.state.Character.FirstMessage },
		"getBackgroundEmbedding":   func(c call) any { return c.state.Character.Background },
		"getAuthorsNote":           func(c call) any { return c.state.Note },
		"getPersonaName":           func(c call) any { return c.state.Persona.Name },
		"getPersonaDescription":    func(c call) any { return c.expand(c.state.Persona.Description) },
		"getCharacterImageMain":    noPicture,
		"getPersonaImageMain":      noPicture,

		"setCharacterFirstMessage": func(c call) any { return c.setString(&c.state.Character.FirstMessage) },
		"setBackgroundEmbedding":   func(c call) any { return c.setString(&c.state.Character.Background) },
		"setName": func(c call) any {
			if !c.setString(&c.state.Character.Name) {
				c.t.Raise(invalidData)
			}
			return none
		},
		"setDescription": func(c call) any {
			if c.event.Name == hostapi.EditRequest {
				c.t.Raise(invalidData)
			}
			c.state.Character.Description = c.textOrEmpty(c.arg(1))
			return none
		},
	}
}

// setString sets a field to argument 1, if that is a string.
func (c call) setString(field *string) bool {
	text, ok := c.arg(1).(string)
	if ok {
		*field = text
	}
	return ok
}
