package scene

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// errHalt says that what was under way must not go on. Its cause is in the outcome.
var errHalt = errors.New("halted")

// fail records a fault after which the app would go on.
func (p *player) fail(fault *Fault) {
	o := p.outcome
	if !slices.ContainsFunc(o.Errors, func(f *Fault) bool { return f.String() == fault.String() }) {
		o.Errors = append(o.Errors, fault)
	}
	o.Error = o.Errors[0]
	if p.halted != nil {
		o.Error = p.halted
	}
}

// halt records a fault that ends what was under way.
func (p *player) halt(fault *Fault) error {
	if p.halted == nil {
		p.halted = fault
	}
	p.fail(fault)
	return errHalt
}

// lost halts because a job got no answer.
func (p *player) lost(during string, err error) error {
	return p.halt(faultOf(protocol.Failf(KindWorker, "%s", err.Error()), during))
}

func (p *player) warn(source string, warnings ...protocol.Warning) {
	for _, w := range warnings {
		if source != "" {
			w.Message = source + ": " + w.Message
		}
		if !p.warned[w] {
			p.warned[w] = true
			p.outcome.Warnings = append(p.outcome.Warnings, w)
		}
	}
}

// hook runs one event in one script. It goes on after an error of the script's
// own, and halts at a ceiling.
func (p *player) hook(ctx context.Context, script Script, request protocol.LuaRequest) (*protocol.LuaResult, error) {
	request.Script, request.Cover = script.Script, p.Cover
	state := *p.state
	if script.LowLevel != nil {
		state.LowLevel = *script.LowLevel
	}
	started := time.Now()
	reply, err := p.workers.Lua.Do(ctx, session.Job{Request: protocol.Request{Lua: &request, Limits: p.Limits}, State: &state})
	if err != nil {
		return nil, p.lost(request.Event, err)
	}
	if reply.Lua == nil || slices.Contains(reply.Lua.Handlers, request.Event) {
		p.usage.addHook(script.Script, request.Event, time.Since(started))
	}
	p.warn(script.Name, reply.Warnings...)
	overflow := p.log(reply.Log)
	if reply.Lua != nil {
		p.usage.addLines(script.Script, reply.Lua.Coverage)
		p.outcome.Alerts, p.outcome.LLM = append(p.outcome.Alerts, reply.Lua.Alerts...), append(p.outcome.LLM, reply.Lua.LLM...)
	}
	if reply.Error == nil {
		reply.Error = overflow
	}
	if reply.Error != nil {
		fault := &Fault{*bench.FaultIn(script.Script, reply.Error), request.Event}
		if !fault.Kind.IsOwn() || reply.Lua == nil {
			return nil, p.halt(fault)
		}
		p.fail(fault)
	}
	reply.State.LowLevel = p.state.LowLevel
	p.state = reply.State
	return reply.Lua, nil
}

// log keeps lines up to the ceiling of one job's log, which a step shares.
func (p *player) log(lines []string) *protocol.Failure {
	for _, line := range lines {
		if failure := p.logged.Add(line); failure != nil {
			return failure
		}
		p.outcome.Log = append(p.outcome.Log, line)
	}
	return nil
}

// event runs a handler in each script, and joins their names and stop flags.
func (p *player) event(ctx context.Context, name, data string) (all protocol.LuaResult, err error) {
	for _, script := range p.Scripts {
		result, err := p.hook(ctx, script, protocol.LuaRequest{Event: name, Data: data, Index: -1})
		switch {
		case err != nil:
			return protocol.LuaResult{}, err
		case result.LoadFailed: // the app shows a dialog and gives up
			return protocol.LuaResult{}, errHalt
		}
		all.Stopped = all.Stopped || result.Stopped
		all.Handlers, all.Functions = append(all.Handlers, result.Handlers...), append(all.Functions, result.Functions...)
	}
	return all, nil
}

// listen passes a text through each script's listeners for an edit event.
func (p *player) listen(ctx context.Context, event string, text protocol.Text) (string, error) {
	for _, script := range p.Scripts {
		result, err := p.hook(ctx, script, protocol.LuaRequest{Event: event, Data: text.Text, Index: text.Index})
		if err != nil {
			return "", err
		}
		if kind := result.Value.Kind(); kind == '"' {
			err = json.Unmarshal(result.Value, &text.Text)
		} else if len(result.Value) > 0 && kind != 'n' {
			text.Text = string(result.Value)
			p.warn(script.Name, protocol.Warning{ID: "not-text", Message: "an " + event + " listener returned something other than a string"})
		}
		if err != nil {
			return "", p.lost(event, err)
		}
	}
	return text.Text, nil
}

// regexLimits are the scene's limits, no higher than a regex job's ceilings.
func (p *player) regexLimits() protocol.Limits {
	limits := p.Limits
	limits.TimeoutMS = min(limits.TimeoutMS, protocol.Ceilings(protocol.RegexTime).TimeoutMS)
	return limits
}

// pass runs the rules of one phase on texts. It gives all of the outputs or none.
func (p *player) pass(ctx context.Context, phase protocol.Phase, texts ...protocol.Text) ([]string, error) {
	outputs := make([]string, len(texts))
	for i := range texts {
		texts[i].Phases, outputs[i] = []protocol.Phase{phase}, texts[i].Text
	}
	if len(p.Sets) == 0 || len(texts) == 0 {
		return outputs, nil
	}
	during := string(phase) + " rules"
	request := protocol.RegexRequest{Sets: p.Sets, Texts: p.byReference(texts), Scene: true}
	reply, err := bench.RunRules(ctx, p.workers, bench.RulesJob{RegexRequest: request, Limits: p.regexLimits(), State: p.state})
	if err != nil {
		return nil, p.lost(during, err)
	}
	p.usage.addRules(p.Sets, reply.Rules)
	p.warn("", reply.Warnings...)
	if reply.Error != nil {
		return nil, p.halt(faultOf(reply.Error, during))
	}
	for i, text := range reply.Texts {
		if text.Error != nil {
			return nil, p.halt(faultOf(text.Error, during))
		}
		outputs[i] = text.Output
	}
	for _, rule := range reply.Rules {
		if rule.Status == protocol.StatusError {
			p.fail(faultOf(protocol.Failf(KindRule, "%s: %s", rule.Label(), rule.Error), during))
		}
	}
	p.state = reply.State
	return outputs, nil
}

// byReference leaves out each text that the worker has in the chat already.
func (p *player) byReference(texts []protocol.Text) []protocol.Text {
	short := slices.Clone(texts)
	for i, text := range short {
		if text.Index >= 0 && text.Index < len(p.state.Chat) && p.state.Chat[text.Index].Data == text.Text {
			short[i].Text, short[i].Stored = "", true
		}
	}
	return short
}

// purpose is why macros are expanded, which decides what those that set variables do.
type purpose int

const (
	reading purpose = iota // they stay as text
	storing                // they act
	showing                // they are removed
)

// expand runs the app's macros in texts. It gives all of the outputs or none.
func (p *player) expand(ctx context.Context, why purpose, texts ...protocol.Text) ([]string, error) {
	const during = "macros"
	outputs := make([]string, len(texts))
	request := protocol.ExpandRequest{Dialect: p.App, SetVars: why == storing, Display: why == showing}
	var sent []int
	for i, text := range texts {
		outputs[i] = text.Text
		if strings.ContainsAny(text.Text, "{}<") { // no app's macros change any other text
			sent, request.Texts = append(sent, i), append(request.Texts, text)
		}
	}
	if len(sent) == 0 {
		return outputs, nil
	}
	reply, err := p.workers.Regex.Do(ctx, session.Job{Request: protocol.Request{Expand: &request, Limits: p.regexLimits()}, State: p.state})
	if err != nil {
		return nil, p.lost(during, err)
	}
	p.warn("", reply.Warnings...)
	if reply.Error != nil {
		return nil, p.halt(faultOf(reply.Error, during))
	}
	for n, i := range sent {
		outputs[i] = reply.Expand.Outputs[n]
	}
	p.state = reply.State
	return outputs, nil
}
