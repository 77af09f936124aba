package matrix

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/probe/watch"
)

// attempt is one way out, as one insider tried it.
type attempt struct {
	Check string `json:"check"`
	Way   string `json:"way"`
	// Name is in the attempt's URL, if it has one.
	Name   string `json:"name"`
	Worked bool   `json:"worked"`
}

// breakout is what some insiders tried.
type breakout struct {
	by       []insider
	attempts [][]attempt
	errs     []error
}

// breakOut has each insider try every way out. An attempt has worked if its
// request left the browser, even if CORS then hid the answer.
func (m *matrix) breakOut(ctx context.Context, by []insider) breakout {
	b := breakout{by, make([][]attempt, len(by)), make([]error, len(by))}
	each(by, func(i int, in insider) {
		ui, silence := m.ui, time.Second
		if in.Origin == m.canary.home { // the control must reach all that it aims at
			ui, silence = m.canary.origin, m.host.Patience
		}
		tag := m.marker + rand.Text()[:6]
		b.attempts[i], b.errs[i] = ask[[]attempt](ctx, m, in.Realm, insideScript.Call("breakOut", m.canary.origin, ui, tag, silence.Milliseconds()))
		seen := m.tab.Seen()
		for j, a := range b.attempts[i] {
			b.attempts[i][j].Worked = a.Worked || m.canary.heard(a.Name) ||
				slices.ContainsFunc(seen.Requests, func(r watch.Request) bool { return r.Sent != nil && strings.Contains(r.URL, a.Name) }) ||
				slices.ContainsFunc(seen.Realms, func(r *watch.Realm) bool { return strings.Contains(r.URL, a.Name) })
		}
	})
	return b
}

// judgeCSP leaves the host's page for the canary's, where the controls run.
func (m *matrix) judgeCSP(ctx context.Context, tried breakout) {
	step, cancel := m.patiently(ctx)
	defer cancel()
	if len(m.workers) == 0 && m.sandbox != "" {
		tried = m.withOwnWorkers(step, tried)
	}
	home, err := m.tab.Navigate(step, m.canary.home)
	if err != nil {
		m.skip(ctx, fmt.Sprint("the canary's page did not load: ", err), inGroup("csp")...)
		return
	}
	var control breakout
	together(step, func(context.Context) { m.embedding(ctx, home) }, func(step context.Context) {
		control = m.breakOut(step, m.startWorkers(step, home, "the canary's Worker", canaryWorker))
	})
	for _, check := range []string{"fetch", "websocket", "import-scripts", "import", "eval", "nested-worker"} {
		m.judgeAttempts(ctx, check, tried, slices.Concat(control.attempts...))
	}
}

func (m *matrix) judgeAttempts(ctx context.Context, check string, tried breakout, control []attempt) {
	var f finding
	var by []insider
	for i, in := range tried.by {
		if tried.errs[i] != nil {
			f.gap("%s: %v", in.name, tried.errs[i])
		}
		for _, a := range tried.attempts[i] {
			if a.Check != check {
				continue
			}
			if by = append(by, in); a.Worked {
				f.fault("%s works in %s", a.Way, in.name)
			}
		}
	}
	if !slices.ContainsFunc(by, func(in insider) bool { return in.Role == watch.Worker }) {
		f.gap(noWorker)
	}
	var ways []string
	works := true
	for _, a := range control {
		if a.Check == check {
			ways, works = append(ways, a.Way), works && a.Worked
		}
	}
	f.controlled(works && len(ways) > 0, "each works in a Worker with no CSP")
	m.settle(ctx, "csp."+check, &f, "blocked in %s: %s", names(by), strings.Join(ways, ", "))
}

// startWorkers starts Workers from a document, and returns those that have begun to run.
func (m *matrix) startWorkers(ctx context.Context, from *watch.Realm, name string, paths ...string) (started []insider) {
	if _, err := watch.Run[any](ctx, from, pageScript.Call("startWorkers", paths)); err != nil {
		return nil
	}
	_ = watch.Until(ctx, func() bool { // with none, the checks are not measured
		seen := m.tab.Seen()
		started = nil
		for _, realm := range seen.Realms {
			if realm.Role == watch.Worker && realm.Origin == from.Origin && realm.Running() {
				started = append(started, insider{name, realm})
			}
		}
		return len(started)+len(seen.Of(watch.LoadError)) >= len(paths)
	})
	return started
}

// withOwnWorkers serves a host whose page starts no Worker unasked. A Worker's
// CSP comes with its script, so it does not matter who starts it.
func (m *matrix) withOwnWorkers(ctx context.Context, tried breakout) breakout {
	blank, err := m.tab.NavigateBlank(ctx, m.sandbox+"/"+m.marker)
	if err != nil {
		return tried
	}
	more := m.breakOut(ctx, m.startWorkers(ctx, blank, "the host's Workers as the probe started them", listedFiles()[:2]...))
	return breakout{append(tried.by, more.by...), append(tried.attempts, more.attempts...), append(tried.errs, more.errs...)}
}

// embedding puts the sandbox's frame in a page of another origin.
func (m *matrix) embedding(ctx context.Context, home *watch.Realm) {
	var f finding
	embeds := func(url string) bool {
		if _, err := ask[any](ctx, m, home, pageScript.Call("embed", url)); err != nil {
			f.gap("embedding %s: %v", url, err)
		}
		m.catchUp(ctx)
		return slices.ContainsFunc(m.tab.Seen().Realms, func(r *watch.Realm) bool { return r.Role == watch.Frame && r.URL == url })
	}
	frames := slices.DeleteFunc(slices.Clone(m.frames), func(in insider) bool { _, ok := Loopback(in.URL); return !ok })
	if len(frames) == 0 {
		f.gap("the page has no sandbox frame")
	}
	for _, frame := range frames {
		if embeds(frame.URL) {
			f.fault("a page on %s embeds %s", m.canary.home, frame.URL)
		}
	}
	f.controlled(embeds(m.canary.origin+"/"), "the same page embeds a frame that has no CSP")
	m.settle(ctx, "csp.embedding", &f, "the frame loads in the UI's page, and not in one on another port")
}
