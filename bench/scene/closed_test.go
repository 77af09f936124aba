package scene

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/process"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// doomed is a real worker that is killed with a request in hand. Its progress
// still arrives, as far as it was sent; its result never does.
type doomed struct {
	session.Conn
	due   func(*protocol.Request) bool
	dying bool
}

func killedAt(due func(*protocol.Request) bool) session.Dial {
	return func() (session.Conn, error) {
		conn, err := process.Dial()
		return &doomed{Conn: conn, due: due}, err
	}
}

func (d *doomed) Send(message []byte) error {
	m, err := protocol.Decode(message)
	if err != nil {
		return err
	}
	d.dying = d.due(m.Request)
	return d.Conn.Send(message)
}

func (d *doomed) Receive() ([]byte, error) {
	message, err := d.Conn.Receive()
	if err != nil || !d.dying {
		return message, err
	}
	if m, err := protocol.Decode(message); err != nil || m.Result == nil {
		return message, err
	}
	return nil, errors.Join(errors.New("it died"), d.Close())
}

func inPhase(phase protocol.Phase) func(*protocol.Request) bool {
	return func(r *protocol.Request) bool {
		return r.Regex != nil && len(r.Regex.Texts) > 0 && r.Regex.Texts[0].Phases[0] == phase
	}
}

func inEvent(event string) func(*protocol.Request) bool {
	return func(r *protocol.Request) bool { return r.Lua != nil && r.Lua.Event == event }
}

func cannotStart() (session.Conn, error) { return nil, errors.New("permission denied") }

// stalling takes the rule "(a+)+$" far longer than any limit.
var stalling = "secret " + strings.Repeat("a", 64) + "!"

// failure is one way in which a job gets no answer, and what the fault must say.
type failure struct {
	dial   session.Dial
	script string
	rules  []protocol.RisuRule
	kind   protocol.Kind
	says   string
}

// play plays in a chat whose every message the first rule would change.
func (f failure) play(t *testing.T, phase string, opts Options) *Result {
	t.Helper()
	opts.State = chat("secret one", "secret two", "secret three", stalling)
	opts.Sets = []*protocol.RuleSet{risuSet(protocol.ScopeCard, append([]protocol.RisuRule{rule(phase, "secret", "***")}, f.rules...)...)}
	if f.script != "" {
		opts.Scripts = scripts(f.script)
	}
	if f.kind == protocol.KindTimeout { // spares a wait for Lua's own ceiling
		opts.Limits = protocol.Ceilings(protocol.RegexTime)
	}
	result := playOver(t, f.dial, opts)
	if result.OK || result.Error.Kind != f.kind || !strings.Contains(result.Error.String(), f.says) {
		t.Fatalf("the error is %v, want a %s that says %q", result.Error, f.kind, f.says)
	}
	same(t, "blames the worker", errors.Is(result.Lost(), session.ErrWorker), f.kind == KindWorker)
	return result
}

func TestPromptPassFailsClosed(t *testing.T) {
	for name, f := range map[string]failure{
		"a rule stalls": {dial: process.Dial, rules: []protocol.RisuRule{rule("editprocess", "(a+)+$", "")},
			kind: protocol.KindTimeout, says: `rule "(a+)+$" of rules.json: stopped at the time limit of 750ms (prompt rules)`},
		"a listener stalls": {dial: process.Dial, script: `listenEdit("editRequest", function() while true do end end)`,
			kind: protocol.KindTimeout, says: "time limit of 750ms (editRequest)"},
		"killed in the rules": {dial: killedAt(inPhase(protocol.PhasePrompt)),
			kind: KindWorker, says: "the worker failed: it died (prompt rules)"},
		"killed in a listener": {dial: killedAt(inEvent("editRequest")), script: witness,
			kind: KindWorker, says: "the worker failed: it died (editRequest)"},
		"cannot start": {dial: cannotStart, kind: KindWorker, says: "the worker failed to start: permission denied (prompt rules)"},
	} {
		t.Run(name, func(t *testing.T) {
			step := f.play(t, "editprocess", Options{Steps: []Step{{Reply: new("unasked")}}}).Steps[0]
			same(t, "sent", step.Sent, false)
			same(t, "prompt", step.Prompt, nil)
			same(t, "the reply is stored", slices.Contains(stored(step.State), "unasked"), false)
		})
	}
}

func TestDisplayPassFailsClosed(t *testing.T) {
	const counts = `listenEdit("editDisplay", function(id, text) setChatVar(id, "drawn", "yes") return "half " .. text end)`
	for name, f := range map[string]failure{
		"a rule stalls": {dial: process.Dial, script: counts, rules: []protocol.RisuRule{rule("editdisplay", "(a+)+$", "")},
			kind: protocol.KindTimeout, says: `rule "(a+)+$" of rules.json: stopped at the time limit of 750ms (display rules)`},
		"a listener stalls": {dial: process.Dial, script: counts + ` listenEdit("editDisplay", function(_, text) while #text > 64 do end return text end)`,
			kind: protocol.KindTimeout, says: "time limit of 750ms (editDisplay)"},
		"killed in the rules": {dial: killedAt(inPhase(protocol.PhaseDisplay)), script: counts,
			kind: KindWorker, says: "the worker failed: it died (display rules)"},
		"killed in a listener": {dial: killedAt(func(r *protocol.Request) bool { return r.Lua != nil && r.Lua.Index == 3 }), script: counts,
			kind: KindWorker, says: "the worker failed: it died (editDisplay)"},
		"cannot start": {dial: cannotStart, kind: KindWorker, says: "the worker failed to start: permission denied (display rules)"},
	} {
		t.Run(name, func(t *testing.T) {
			result := f.play(t, "editdisplay", Options{Steps: []Step{{}}, Redraw: true})
			same(t, "newest message", result.Steps[0].Display, stalling)
			same(t, "changes", len(result.Steps[0].Changes), 0)
			var screen []string
			for _, message := range result.Screen.Messages {
				screen = append(screen, message.Display)
			}
			same(t, "screen", screen, stored(result.State))
			same(t, "screen's error", result.Screen.Error, result.Error)
		})
	}
}

// TestKillAtEveryJob kills the worker at each job of a turn in turn. Whatever
// then reaches the model, the chat or the screen is whole or as it was written.
func TestKillAtEveryJob(t *testing.T) {
	jobs := 0
	play := func(fatal int) []StepResult {
		jobs = 0
		dial := killedAt(func(*protocol.Request) bool { jobs++; return jobs == fatal })
		return playOver(t, dial, Options{Setup: witnessed(), Steps: []Step{say("Hello", "Hi")}}).Steps
	}
	whole := play(0)[0]
	beforeSending := []string{"input", "editInput", "input rules", "macros", "prompt rules", "start", "editRequest"}
	var seen []string
	for n := range jobs {
		step := play(n + 1)[0]
		if step.OK || step.Error.Kind != KindWorker {
			t.Fatalf("job %d: the error is %v", n+1, step.Error)
		}
		during := step.Error.During
		what := fmt.Sprintf("job %d (%s)", n+1, during)
		seen = append(seen, during)
		if same(t, what+": sent", step.Sent, !slices.Contains(beforeSending, during)); step.Sent {
			same(t, what+": prompt", step.Prompt, whole.Prompt)
		} else {
			same(t, what+": prompt", step.Prompt, nil)
		}
		for _, text := range stored(step.State) {
			if text != "Hi" && !slices.Contains(stored(whole.State), text) {
				t.Errorf("%s: %q is stored", what, text)
			}
		}
		if during == "editDisplay" || during == "display rules" {
			same(t, what+": display", step.Display, step.Stored)
		} else {
			same(t, what+": display from the next worker", step.Display, step.Stored+" editDisplay display")
		}
	}
	want := slices.Concat(beforeSending, []string{"editOutput", "output rules", "output", "editDisplay", "display rules"})
	same(t, "jobs killed", slices.Compact(slices.Sorted(slices.Values(seen))), slices.Sorted(slices.Values(want)))
}
