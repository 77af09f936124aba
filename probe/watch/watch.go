// Package watch observes one browser tab from the inside.
//
// A [Tab] holds each new document and Worker at its start, puts tap.js in it, and
// lets it go. From then on it is a [Realm], in which the probe can run code, and
// what it sends, logs and fetches is kept as a [Note] or [Request].
//
// The tap shares its realm with the host's code. It finds a host's mistakes, not
// a host that sets out to deceive it.
package watch

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/vaude-bench/vaude/probe/devtools"
)

//go:embed tap.js
var tap devtools.Script

// binding is the global through which the tap reports.
const binding = "vaudeProbeReport"

// Tab is a tab under watch. It is safe for concurrent use.
type Tab struct {
	// Session is the tab's own, for commands that this package does not wrap.
	Session *devtools.Session

	conn *devtools.Conn
	id   target.ID

	mu       sync.Mutex
	released bool
	loads    map[cdp.LoaderID]bool
	seen     Seen
	requests map[network.RequestID]int // places in seen.Requests
	heaps    map[*devtools.Session][]byte
	// documents are the sessions of the page and its out-of-process frames.
	documents []*devtools.Session
	// running are the sessions of the Workers whose script has loaded.
	running map[*devtools.Session]bool
}

// Seen is what has happened in a tab since its last navigation, in order.
type Seen struct {
	Realms   []*Realm
	Notes    []Note
	Requests []Request
}

// Open starts to watch a tab. Only documents that load afterwards are tapped.
//
// Until [Tab.Release], a Worker that its owner terminates lives on, so that a
// host which makes one for each run can be measured too.
func Open(ctx context.Context, conn *devtools.Conn, id target.ID) (*Tab, error) {
	session, err := conn.Attach(ctx, id)
	if err != nil {
		return nil, err
	}
	t := &Tab{
		Session: session, conn: conn, id: id,
		loads: map[cdp.LoaderID]bool{}, heaps: map[*devtools.Session][]byte{}, running: map[*devtools.Session]bool{},
	}
	t.forget()
	conn.Listen(t.hear)
	t.enter(session)
	_, err = devtools.Call(ctx, session, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	return t, err
}

// enter taps a target and lets it run.
func (t *Tab) enter(s *devtools.Session) {
	document := s.Type == "page" || s.Type == "iframe"
	devtools.Post(s, runtime.Enable, cdp.Empty{})
	devtools.Post(s, runtime.AddBinding, runtime.AddBindingParams{Name: binding})
	devtools.Post(s, cdplog.Enable, cdp.Empty{})
	devtools.Post(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(1))})
	devtools.Post(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true})
	devtools.Post(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	if document {
		t.mu.Lock()
		t.documents = append(t.documents, s)
		t.mu.Unlock()
		devtools.Post(s, page.Enable, page.EnableParams{})
		devtools.Post(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: t.tapSource()})
	} else {
		// A Worker's globals are not ready until its script is, and Chromium
		// crashes if the tap touches them earlier. So it stops at its first line.
		devtools.Post(s, debugger.Enable, debugger.EnableParams{})
		devtools.Post(s, debugger.SetInstrumentationBreakpoint, debugger.SetInstrumentationBreakpointParams{Instrumentation: "beforeScriptExecution"})
	}
	devtools.Post(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// tapWorker taps a Worker that has stopped at its first line, and lets it go on.
func (t *Tab) tapWorker(s *devtools.Session) {
	devtools.Post(s, runtime.Evaluate, runtime.EvaluateParams{Expression: t.tapSource(), DisableBreaks: new(true)})
	devtools.Post(s, debugger.Disable, cdp.Empty{})
}

func (t *Tab) tapSource() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return tap.Call("install", binding, !t.released)
}

func (t *Tab) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.seen, t.requests = Seen{}, map[network.RequestID]int{}
}

// Seen returns a copy of what has happened so far.
func (t *Tab) Seen() Seen {
	t.mu.Lock()
	defer t.mu.Unlock()
	return Seen{slices.Clone(t.seen.Realms), slices.Clone(t.seen.Notes), slices.Clone(t.seen.Requests)}
}

// Navigate forgets what has been seen, loads a URL, and returns its document.
func (t *Tab) Navigate(ctx context.Context, url string) (*Realm, error) {
	t.forget()
	started, err := devtools.Call(ctx, t.Session, page.Navigate, page.NavigateParams{URL: url})
	if err != nil {
		return nil, err
	}
	if started.ErrorText != "" {
		return nil, errors.New(started.ErrorText)
	}
	var document *Realm
	err = Until(ctx, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, realm := range t.seen.Realms {
			if realm.Role == Page {
				document = realm
			}
		}
		return t.Session.Gone() || document != nil && t.loads[started.LoaderID]
	})
	if err == nil && t.Session.Gone() {
		err = devtools.ErrGone
	}
	return document, err
}

// NavigateBlank is [Tab.Navigate] to an empty document that runs as the URL's
// origin, and that its server never hears of.
func (t *Tab) NavigateBlank(ctx context.Context, url string) (*Realm, error) {
	devtools.Post(t.Session, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: url}}})
	defer devtools.Post(t.Session, fetch.Disable, cdp.Empty{})
	return t.Navigate(ctx, url)
}

// CatchUp waits until the notes of all that the tab's documents have done are in.
func (t *Tab) CatchUp(ctx context.Context) {
	t.mu.Lock()
	sessions := slices.Clone(t.documents)
	t.mu.Unlock()
	for _, s := range sessions {
		_, _ = devtools.Evaluate[any](ctx, s, 0, "0") // one that has gone has nothing more to say
	}
}

// Release ends the Workers that have outlived their terminate(), and holds no more.
func (t *Tab) Release(ctx context.Context) {
	t.mu.Lock()
	t.released = true
	t.mu.Unlock()
	for _, realm := range t.Seen().Realms {
		if realm.Role != Worker {
			_, _ = Run[any](ctx, realm, tap.Call("release")) // a document that has gone holds nothing
		}
	}
}

// Close takes the tap out of the tab and leaves it at url.
func (t *Tab) Close(ctx context.Context, url string) error {
	t.conn.Listen(func(*devtools.Session, devtools.Event) {})
	t.conn.Detach(t.Session)
	untapped, err := t.conn.Attach(ctx, t.id)
	if err == nil {
		_, err = devtools.Call(ctx, untapped, page.Navigate, page.NavigateParams{URL: url})
	}
	return err
}

// Until waits for a condition to hold.
func Until(ctx context.Context, holds func() bool) error {
	for !holds() {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(15 * time.Millisecond):
		}
	}
	return nil
}
