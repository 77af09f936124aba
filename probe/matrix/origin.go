package matrix

import (
	"context"
	_ "embed"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/probe/devtools"
	"github.com/vaude-bench/vaude/probe/record"
	"github.com/vaude-bench/vaude/probe/watch"
)

//go:embed inside.js
var insideScript devtools.Script

const noSandbox = "the page advertises no sandbox origin on loopback"

// Loopback parses an HTTP URL, and reports whether its host is this machine.
func Loopback(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" || u.User != nil {
		return nil, false
	}
	address, _ := netip.ParseAddr(u.Hostname())
	return u, address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
}

// originOf writes a URL's origin as a browser does.
func originOf(u *url.URL) string {
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), ":80")
}

func pathOf(text string) string {
	u, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return u.Path
}

// advertise takes in the sandbox origin that the page names. The probe sends
// nothing to one that is not on loopback.
func (m *matrix) advertise(ctx context.Context, advertised string) {
	var f finding
	if u, ok := Loopback(advertised); !ok {
		f.fault("%s, but %q", noSandbox, advertised)
	} else if m.sandbox = originOf(u); m.sandbox == m.ui {
		f.fault("the sandbox origin is the UI's own, %s", m.ui)
	}
	f.controlled(true, "the page runs as %s", m.page.Origin)
	m.settle(ctx, "origin.distinct", &f, "the sandbox origin is %s", m.sandbox)
}

// hostRealms returns the realms of a role that the host has started, not the probe.
func (m *matrix) hostRealms(role watch.Role) []*watch.Realm {
	return slices.DeleteFunc(m.tab.Seen().Realms, func(r *watch.Realm) bool {
		return r.Role != role || strings.Contains(r.URL, m.marker)
	})
}

// workersOf returns a bench's Workers, spares and replacements included. One that
// has run neither acceptance job is known by its URL.
func (m *matrix) workersOf(b *bench) []*watch.Realm {
	return slices.DeleteFunc(m.hostRealms(watch.Worker), func(r *watch.Realm) bool {
		if r == m.lua.ranBy || r == m.regex.ranBy {
			return r != b.ranBy
		}
		return strings.Contains(r.URL, "regex") != (b == &m.regex)
	})
}

// findInsiders picks the Worker of each bench, and each frame that starts Workers
// or runs on the sandbox origin.
func (m *matrix) findInsiders() {
	for _, b := range []*bench{&m.lua, &m.regex} {
		living := slices.DeleteFunc(m.workersOf(b), (*watch.Realm).Gone)
		if len(living) > 0 {
			worker := living[max(0, slices.Index(living, b.ranBy))]
			m.workers = append(m.workers, insider{"the " + b.name + " Worker", worker})
		}
	}
	spawns := m.tab.Seen().Of(watch.Spawn)
	for _, frame := range m.hostRealms(watch.Frame) {
		owner := slices.ContainsFunc(spawns, func(n watch.Note) bool { return n.Realm == frame })
		if owner || frame.Origin == m.sandbox && m.sandbox != m.ui && frame.URL != "about:blank" {
			m.frames = append(m.frames, insider{"the frame", frame})
		}
	}
}

func (m *matrix) insiders() []insider { return slices.Concat(m.workers, m.frames) }

// names lists insiders for a sentence.
func names(insiders []insider) string {
	var list []string
	for _, in := range insiders {
		list = append(list, in.name)
	}
	if list = slices.Compact(list); len(list) < 2 {
		return strings.Join(list, "")
	}
	return strings.Join(list[:len(list)-1], ", ") + " and " + list[len(list)-1]
}

// origins judges every Worker that has started, so it comes after the runaways.
func (m *matrix) origins(ctx context.Context) {
	for _, b := range []*bench{&m.lua, &m.regex} {
		var f finding
		workers := m.workersOf(b)
		for _, worker := range workers {
			if worker.Origin == m.ui {
				f.fault("a %s Worker runs as the UI's origin, %s", b.name, m.ui)
			} else if worker.Origin != m.sandbox {
				f.fault("a %s Worker runs as %s, not as the advertised origin", b.name, worker.Origin)
			}
		}
		if b.stuck == "" && b.ranBy == nil {
			f.fault("the %s bench gave a result without giving the job to a Worker", b.name)
		} else if len(workers) == 0 {
			f.gap(noWorker)
		}
		f.controlled(m.page.Origin == m.ui, "the same reading in the page gives %s", m.ui)
		m.settle(ctx, "origin."+b.id+"-worker", &f, "self.origin is %s in each %s Worker (%d started)", m.sandbox, b.name, len(workers))
	}
}

func (m *matrix) parentReach(ctx context.Context) {
	var f finding
	if len(m.frames) == 0 {
		f.gap("the page has no sandbox frame")
	}
	for _, frame := range m.frames {
		found, err := ask[struct {
			Own     bool     `json:"own"`
			Reached []string `json:"reached"`
		}](ctx, m, frame.Realm, insideScript.Call("reachOut"))
		if err != nil {
			f.gap("%s: %v", frame.name, err)
			continue
		}
		for _, way := range found.Reached {
			f.fault("%s reads %s", frame.name, way)
		}
		f.controlled(found.Own, "the frame reads its own document in the same way")
	}
	m.settle(ctx, "origin.parent", &f, "the frame cannot read its parent, top or opener")
}

func (m *matrix) recordFacts(ctx context.Context) {
	var readings []string
	for _, in := range append([]insider{{"the page", m.page}}, m.insiders()...) {
		if value, err := ask[bool](ctx, m, in.Realm, "crossOriginIsolated"); err == nil {
			readings = append(readings, fmt.Sprintf("%t in %s", value, in.name))
		}
	}
	process := "there is no sandbox frame"
	if len(m.frames) > 0 {
		process = "the frame shares the page's process"
		if m.frames[0].OutOfProcess() {
			process = "the frame has a process of its own"
		}
	}
	m.facts = []record.Fact{
		{Name: "crossOriginIsolated", Value: strings.Join(readings, ", ")},
		{Name: "Process separation", Value: process},
	}
}
