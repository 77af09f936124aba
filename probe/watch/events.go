package watch

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/inspector"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/probe/devtools"
)

// Kind says what a [Note] is about.
type Kind string

// The kinds of note.
const (
	Message   Kind = "message"    // a message between realms, written out
	Job       Kind = "job"        // a message that a Worker has begun to read
	Console   Kind = "console"    // a console line, the browser's own included
	Spawn     Kind = "spawn"      // a document starts a Worker from this URL
	LoadError Kind = "load-error" // a Worker did not start, or threw
)

// Note is one thing that a realm did.
type Note struct {
	Kind Kind
	// Realm is nil for a console line of the browser's own.
	Realm *Realm
	Text  string
	At    time.Time
}

// Request is one request of any realm.
type Request struct {
	URL, Method string
	// Sent holds the headers that went on the wire. It is nil if none did.
	Sent http.Header
	// Status is 0 until there is a response.
	Status int
}

// Of returns the notes of one kind.
func (s Seen) Of(kind Kind) []Note {
	return slices.DeleteFunc(slices.Clone(s.Notes), func(n Note) bool { return n.Kind != kind })
}

func (t *Tab) hear(from *devtools.Session, event devtools.Event) {
	devtools.On(event, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		go t.enter(t.conn.Session(e.SessionID))
	})
	devtools.On(event, debugger.Paused, func(debugger.EventPaused) { go t.tapWorker(from) })
	// The page may warn of unsaved work when the probe leaves it.
	devtools.On(event, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		go devtools.Post(from, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: e.Type == page.DialogTypeBeforeunload})
	})
	// Only the request of NavigateBlank is ever paused.
	devtools.On(event, fetch.RequestPaused, func(e fetch.EventRequestPaused) {
		go devtools.Post(from, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: e.RequestID, ResponseCode: http.StatusOK, Body: []byte("<!doctype html>"),
			ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})

	t.mu.Lock()
	defer t.mu.Unlock()
	devtools.On(event, inspector.WorkerScriptLoaded, func(inspector.EventWorkerScriptLoaded) { t.running[from] = true })
	devtools.On(event, page.LifecycleEvent, func(e page.EventLifecycleEvent) {
		t.loads[e.LoaderID] = t.loads[e.LoaderID] || e.Name == "load"
	})
	devtools.On(event, runtime.BindingCalled, func(e runtime.EventBindingCalled) { t.hearTap(from, e) })
	devtools.On(event, heapprofiler.AddHeapSnapshotChunk, func(e heapprofiler.EventAddHeapSnapshotChunk) {
		t.heaps[from] = append(t.heaps[from], e.Chunk...)
	})
	devtools.On(event, cdplog.EntryAdded, func(e cdplog.EventEntryAdded) {
		t.seen.Notes = append(t.seen.Notes, Note{Kind: Console, Text: e.Entry.Text})
	})
	devtools.On(event, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		t.seen.Notes = append(t.seen.Notes, Note{Kind: Console, Text: devtools.Thrown(e.ExceptionDetails)})
	})
	t.hearNetwork(event)
}

func (t *Tab) hearTap(from *devtools.Session, call runtime.EventBindingCalled) {
	var report struct {
		Kind   Kind   `json:"kind"`
		Text   string `json:"text"`
		At     int64  `json:"at"`
		Role   Role   `json:"role"`
		Origin string `json:"origin"`
	}
	if json.Unmarshal([]byte(call.Payload), &report, chromedp.DefaultUnmarshalOptions) != nil {
		return
	}
	if report.Kind == "born" {
		t.seen.Realms = append(t.seen.Realms, &Realm{
			Role: report.Role, Origin: report.Origin, URL: report.Text, tab: t, session: from, context: call.ExecutionContextID,
		})
		return
	}
	for _, realm := range slices.Backward(t.seen.Realms) {
		if realm.session == from && realm.context == call.ExecutionContextID {
			t.seen.Notes = append(t.seen.Notes, Note{report.Kind, realm, report.Text, time.UnixMilli(report.At)})
			return
		}
	}
}

// hearNetwork joins a request's events, which come in any order and from any session.
func (t *Tab) hearNetwork(event devtools.Event) {
	devtools.On(event, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if e.RedirectResponse != nil {
			delete(t.requests, e.RequestID) // each hop is a request of its own
		}
		r := t.request(e.RequestID)
		r.URL, r.Method = e.Request.URL+e.Request.URLFragment, e.Request.Method
	})
	devtools.On(event, network.WebSocketCreated, func(e network.EventWebSocketCreated) { t.request(e.RequestID).URL = e.URL })
	devtools.On(event, network.RequestWillBeSentExtraInfo, func(e network.EventRequestWillBeSentExtraInfo) {
		sent := http.Header{}
		for name, value := range e.Headers {
			sent.Add(name, fmt.Sprint(value))
		}
		t.request(e.RequestID).Sent = sent
	})
	devtools.On(event, network.ResponseReceivedExtraInfo, func(e network.EventResponseReceivedExtraInfo) {
		t.request(e.RequestID).Status = int(e.StatusCode)
	})
}

func (t *Tab) request(id network.RequestID) *Request {
	if _, known := t.requests[id]; !known {
		t.requests[id] = len(t.seen.Requests)
		t.seen.Requests = append(t.seen.Requests, Request{})
	}
	return &t.seen.Requests[t.requests[id]]
}
