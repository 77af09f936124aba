package protocol

import "errors"

// ExpandRequest expands an app's macros in texts, outside any regex pass.
// Each text is a step.
type ExpandRequest struct {
	Dialect Dialect `json:"dialect"`
	// Texts need no phases.
	Texts []Text `json:"texts"`
	// SetVars lets variable-setting macros act, as they do in stored messages.
	SetVars bool `json:"setVars,omitzero"`
	// Display makes RisuAI's pass before a message is shown, which removes them.
	Display bool `json:"display,omitzero"`
}

// ExpandResult has an output for each text.
type ExpandResult struct {
	Outputs []string `json:"outputs"`
}

func (r *ExpandRequest) steps() int { return len(r.Texts) }

func (r *ExpandRequest) validate() error {
	for i := range r.Texts {
		if err := r.Texts[i].validate(); err != nil {
			return err
		}
	}
	return oneOf("dialect", r.Dialect, Risu, SillyTavern, Vaude)
}

func (r *ExpandResult) answers(req *ExpandRequest) error {
	if len(r.Outputs) != len(req.Texts) {
		return errors.New("the result does not have one output for each text")
	}
	return nil
}
