package scene

import (
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// prompt builds what the model is sent, unless onStart stops the turn. The
// card's text and the greeting are settled before onStart, the history after it.
func (p *player) prompt(ctx context.Context) (prompt []protocol.PromptMessage, stopped bool, err error) {
	if err := p.expandStored(ctx); err != nil {
		return nil, false, err
	}
	system, err := p.systemMessages(ctx)
	if err != nil {
		return nil, false, err
	}
	greeting, err := p.chatMessages(ctx, p.greeting())
	if err != nil {
		return nil, false, err
	}
	if ran, err := p.event(ctx, hostapi.Start, ""); ran.Stopped || err != nil {
		return nil, ran.Stopped, err
	}
	history, err := p.chatMessages(ctx, p.messages())
	if err != nil {
		return nil, false, err
	}
	prompt, err = p.editRequest(ctx, slices.Concat(system, greeting, history))
	return prompt, false, err
}

// systemMessages returns the parts of the card that reach the model. The apps'
// presets, which wrap and order them, are not modelled.
func (p *player) systemMessages(ctx context.Context) ([]protocol.PromptMessage, error) {
	var texts []protocol.Text
	c := p.state.Character
	for _, part := range []string{c.Description, c.Personality, c.Scenario, p.state.Persona.Description, p.state.Note} {
		texts = append(texts, protocol.Text{Text: part, Role: protocol.RoleChar, Index: -1})
	}
	outputs, err := p.expand(ctx, reading, texts...)
	var messages []protocol.PromptMessage
	for _, content := range outputs {
		if js.Trim(content) != "" {
			messages = append(messages, protocol.PromptMessage{Role: "system", Content: content})
		}
	}
	return messages, err
}

// chatMessages returns texts after the prompt rules, under the model's roles.
func (p *player) chatMessages(ctx context.Context, texts []protocol.Text) ([]protocol.PromptMessage, error) {
	if err := p.expandGreeting(ctx, texts); err != nil {
		return nil, err
	}
	outputs, err := p.pass(ctx, protocol.PhasePrompt, texts...)
	messages := make([]protocol.PromptMessage, len(outputs))
	for i, content := range outputs {
		messages[i] = protocol.PromptMessage{Role: "assistant", Content: content}
		if texts[i].Role == protocol.RoleUser {
			messages[i].Role = "user"
		}
	}
	return messages, err
}

// expandGreeting runs SillyTavern's macros in the greeting, if texts start with
// it. The other apps' passes expand every text.
func (p *player) expandGreeting(ctx context.Context, texts []protocol.Text) error {
	if p.App != protocol.SillyTavern || len(texts) == 0 || texts[0].Index >= 0 {
		return nil
	}
	// The app did this once, when the chat began, so its variables must not change now.
	state := p.state
	outputs, err := p.expand(ctx, reading, texts[0])
	if p.state = state; err == nil {
		texts[0].Text = outputs[0]
	}
	return err
}

func (p *player) editRequest(ctx context.Context, prompt []protocol.PromptMessage) ([]protocol.PromptMessage, error) {
	const event = hostapi.EditRequest
	for _, script := range p.Scripts {
		data, err := json.Marshal(prompt, jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, p.lost(event, err)
		}
		result, err := p.hook(ctx, script, protocol.LuaRequest{Event: event, Data: string(data), Index: -1})
		if err != nil {
			return nil, err
		}
		if len(result.Value) == 0 || result.Value.Kind() == 'n' {
			continue
		}
		if prompt, err = readPrompt(result.Value); err != nil {
			return nil, p.halt(&Fault{*bench.FaultIn(script.Script, protocol.Failf(protocol.KindRuntime, "%s", err.Error())), event})
		}
	}
	return prompt, nil
}

func readPrompt(value jsontext.Value) (prompt []protocol.PromptMessage, err error) {
	if json.Unmarshal(value, &prompt) != nil || slices.ContainsFunc(prompt, func(m protocol.PromptMessage) bool { return m.Role == "" }) {
		return nil, errors.New("the listener must return a list of {role = text, content = text}")
	}
	return prompt, nil
}
