package scene

import (
	"context"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// redraw draws the greeting, every message and the background. What that does
// to the state is not kept.
func (p *player) redraw(ctx context.Context) *Screen {
	screen := &Screen{}
	p.begin(&screen.Outcome)
	p.usage = &screen.Usage
	texts := slices.Concat(p.greeting(), p.messages())
	shown := len(texts)
	if background := p.state.Character.Background; p.App == protocol.Risu && background != "" {
		texts = append(texts, protocol.Text{Text: background, Role: protocol.RoleChar, Index: -1})
	}
	for i, display := range p.draw(ctx, texts...) {
		if i == shown {
			screen.Background = display
			break
		}
		screen.Messages = append(screen.Messages, Shown{Index: texts[i].Index, Role: texts[i].Role, Display: display})
	}
	return screen
}

// draw returns texts as the reader sees them. If any cannot be finished, all
// are as they were written, and the state is as it was.
func (p *player) draw(ctx context.Context, texts ...protocol.Text) []string {
	state := p.state
	displays, err := p.display(ctx, slices.Clone(texts))
	if err == nil {
		return displays
	}
	p.state, displays = state, make([]string, len(texts))
	for i, text := range texts {
		displays[i] = text.Text
	}
	return displays
}

func (p *player) display(ctx context.Context, texts []protocol.Text) ([]string, error) {
	if err := p.expandGreeting(ctx, texts); err != nil {
		return nil, err
	}
	if len(p.Scripts) > 0 {
		if err := p.editDisplay(ctx, texts); err != nil {
			return nil, err
		}
	}
	return p.pass(ctx, protocol.PhaseDisplay, texts...)
}

// editDisplay makes the macro pass that comes before the listeners, and runs them.
func (p *player) editDisplay(ctx context.Context, texts []protocol.Text) error {
	for i := range texts {
		texts[i].Phases, texts[i].Prepared = []protocol.Phase{protocol.PhaseDisplay}, true
	}
	expanded, err := p.expand(ctx, showing, texts...)
	for i := 0; i < len(texts) && err == nil; i++ {
		texts[i].Text = expanded[i]
		texts[i].Text, err = p.listen(ctx, hostapi.EditDisplay, texts[i])
	}
	return err
}
