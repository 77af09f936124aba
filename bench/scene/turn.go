package scene

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// saysNothing is what RisuAI stores for an empty message.
const saysNothing = "*says nothing*"

// act does what a step says. An error is errHalt.
func (p *player) act(ctx context.Context, step Step, result *StepResult) (err error) {
	switch {
	case step.IsTurn():
		err = p.turn(ctx, step, result)
	case step.Button != nil:
		err = p.press(ctx, hostapi.Button, *step.Button)
	case step.Trigger != nil:
		err = p.press(ctx, *step.Trigger, "")
	case step.Edit != nil:
		err = p.edit(ctx, *step.Edit)
	}
	return err
}

func (p *player) press(ctx context.Context, event, data string) error {
	if len(p.Scripts) == 0 {
		return p.misstep("no script is switched on, so there is nothing to press")
	}
	ran, err := p.event(ctx, event, data)
	if e := hostapi.EventNamed(event); err == nil && !slices.Contains(ran.Handlers, e.Name) {
		p.warn("", bench.NoHandler(e, slices.Concat(ran.Functions, ran.Handlers)))
	}
	return err
}

// misstep halts at a step that a person could not take in this chat.
func (p *player) misstep(format string, args ...any) error {
	return p.halt(faultOf(protocol.Failf(KindStep, format, args...), "step"))
}

func (p *player) turn(ctx context.Context, step Step, result *StepResult) (err error) {
	if step.Reroll {
		err = p.dropReply()
	} else {
		err = p.send(ctx, *cmp.Or(step.User, new("")))
	}
	if err != nil {
		return err
	}
	prompt, stopped, err := p.prompt(ctx)
	if result.Stopped = stopped; stopped || err != nil {
		return err
	}
	result.Sent, result.Prompt = true, prompt
	if step.Reply == nil {
		return nil
	}
	return p.receive(ctx, *step.Reply)
}

// dropReply removes what the character has said since the user last spoke.
func (p *player) dropReply() error {
	first, chat := 0, p.state.Chat
	if p.GreetingInChat {
		first = 1
	}
	if len(chat) <= first {
		return p.misstep("there is no reply to reroll")
	}
	for len(chat) > first && chat[len(chat)-1].Role != protocol.RoleUser {
		chat = chat[:len(chat)-1]
		if p.App != protocol.Risu { // a swipe replaces one message
			break
		}
	}
	p.state.Chat = chat
	return nil
}

// send stores the user's message.
func (p *player) send(ctx context.Context, typed string) error {
	before := p.state.Chat
	if typed == "" {
		if spoke := len(before) > 0 && before[len(before)-1].Role == protocol.RoleUser; p.App == protocol.Risu && !spoke {
			return p.store(protocol.RoleUser, saysNothing)
		}
		return nil
	}
	if _, err := p.event(ctx, hostapi.Input, ""); err != nil {
		return err
	}
	// Listeners see the chat as it was before onInput, and their edits to it are lost.
	after := p.state.Chat
	p.state.Chat = slices.Clone(before)
	text, err := p.rewrite(ctx, protocol.Text{Text: typed, Role: protocol.RoleUser, Index: -1})
	if p.state.Chat = after; err != nil {
		return err
	}
	return p.store(protocol.RoleUser, text)
}

// receive stores the model's reply: as it was written, if it cannot be rewritten.
func (p *player) receive(ctx context.Context, reply string) error {
	if p.App == protocol.Risu {
		reply = js.Trim(reply)
	}
	text, err := p.rewrite(ctx, protocol.Text{Text: reply, Role: protocol.RoleChar, Index: len(p.state.Chat)})
	if err != nil {
		return cmp.Or(p.store(protocol.RoleChar, reply), err)
	}
	if err := p.store(protocol.RoleChar, text); err != nil {
		return err
	}
	if err := p.expandStored(ctx); err != nil {
		return err
	}
	_, err = p.event(ctx, hostapi.Output, "")
	return err
}

func (p *player) edit(ctx context.Context, edit Edit) error {
	asked := *cmp.Or(edit.Index, new(-1))
	index := asked
	if index < 0 {
		index += len(p.state.Chat)
	}
	if index < 0 || index >= len(p.state.Chat) {
		return p.misstep("there is no message %d to edit: the chat has %d", asked, len(p.state.Chat))
	}
	text := edit.Text
	if p.App == protocol.SillyTavern { // the other apps store an edit as it is typed
		var err error
		text, err = p.rewrite(ctx, protocol.Text{Text: text, Role: p.message(index).Role, Index: index, Edit: true})
		if err != nil {
			return err
		}
	}
	if index < len(p.state.Chat) {
		p.state.Chat[index].Data = text
	}
	return nil
}

// rewrite returns a new or edited message as the app would store it.
func (p *player) rewrite(ctx context.Context, text protocol.Text) (_ string, err error) {
	event, phase := hostapi.EditOutput, protocol.PhaseOutput
	if text.Role == protocol.RoleUser {
		event, phase = hostapi.EditInput, protocol.PhaseInput
	}
	if text.Text, err = p.listen(ctx, event, text); err != nil {
		return "", err
	}
	outputs, err := p.pass(ctx, phase, text)
	switch {
	case err != nil:
		return "", err
	case p.App != protocol.SillyTavern:
		return outputs[0], nil
	case phase == protocol.PhaseOutput && !text.Edit:
		return trimLineEnds(outputs[0]), nil
	}
	text.Text = outputs[0]
	if outputs, err = p.expand(ctx, storing, text); err != nil {
		return "", err
	}
	return outputs[0], nil
}

func trimLineEnds(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		line, crlf := strings.CutSuffix(line, "\r")
		if lines[i] = js.TrimEnd(line); crlf {
			lines[i] += "\r"
		}
	}
	return strings.Join(lines, "\n")
}

// store appends a message. It has a time only if the clock is fixed, so that runs repeat.
func (p *player) store(role, text string) error {
	if len(p.state.Chat) >= protocol.MaxMessages {
		return p.halt(faultOf(protocol.ChatFailure(), "step"))
	}
	message := protocol.ChatMessage{Role: role, Data: text}
	if p.state.Now != "" {
		message.Time = p.state.Clock().UnixMilli()
	}
	p.state.Chat = append(p.state.Chat, message)
	return nil
}

// expandStored runs RisuAI's macros in each stored message, for good.
func (p *player) expandStored(ctx context.Context) error {
	if p.App != protocol.Risu {
		return nil
	}
	outputs, err := p.expand(ctx, storing, p.messages()...)
	for i := range min(len(outputs), len(p.state.Chat)) {
		p.state.Chat[i].Data = outputs[i]
	}
	return err
}

// message returns a stored message, or the greeting for -1, as a job takes it.
func (p *player) message(index int) protocol.Text {
	text := protocol.Text{Role: protocol.RoleChar, Index: index, Depth: new(len(p.state.Chat) - 1 - index)}
	switch {
	case index >= 0:
		text.Text = p.state.Chat[index].Data
		if p.state.Chat[index].Role == protocol.RoleUser {
			text.Role = protocol.RoleUser
		}
	case !p.GreetingInChat:
		text.Text = p.state.Character.FirstMessage
	}
	return text
}

func (p *player) messages() []protocol.Text {
	texts := make([]protocol.Text, len(p.state.Chat))
	for i := range texts {
		texts[i] = p.message(i)
	}
	return texts
}

// greeting returns the greeting, or nothing if there is none outside the chat.
func (p *player) greeting() []protocol.Text {
	if text := p.message(-1); text.Text != "" {
		return []protocol.Text{text}
	}
	return nil
}
