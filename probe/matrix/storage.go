package matrix

import (
	"context"
	_ "embed"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/vaude-bench/vaude/probe/devtools"
	"github.com/vaude-bench/vaude/probe/watch"
)

//go:embed storage.js
var storageScript devtools.Script

// plantCookie comes before the page loads, so that the frame's first request could carry it.
func (m *matrix) plantCookie(ctx context.Context) error {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	_, err := devtools.Call(ctx, m.tab.Session, network.SetCookie, network.SetCookieParams{Name: m.marker, Value: "1", URL: m.ui + "/"})
	return err
}

// removeMarkers does what it can: a page that has hung or gone cannot be cleaned.
func (m *matrix) removeMarkers(ctx context.Context) {
	_, _ = devtools.Call(ctx, m.tab.Session, network.DeleteCookies, network.DeleteCookiesParams{Name: m.marker, URL: m.ui + "/"})
	if m.page != nil {
		_, _ = watch.Run[any](ctx, m.page, storageScript.Call("inEachStore", "remove", m.marker))
	}
}

// cookies returns the Cookie header that the browser would send to the UI listener's API.
func (m *matrix) cookies(ctx context.Context) string {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	// The planted cookie is the control for an empty answer.
	jar, _ := devtools.Call(ctx, m.tab.Session, network.GetCookies, network.GetCookiesParams{URLs: []string{m.ui + statusPath}})
	var pairs []string
	for _, cookie := range jar.Cookies {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return strings.Join(pairs, "; ")
}

// storage plants a marker in each of the page's stores, and looks for it from inside.
func (m *matrix) storage(ctx context.Context) {
	inside := m.insiders()
	all := append(m.insiders(), insider{"the page", m.page})
	errs := make([]error, len(all))
	sights := make([]map[string]bool, len(all))
	each(all, func(i int, in insider) {
		_, errs[i] = ask[any](ctx, m, in.Realm, storageScript.Call("listen", m.marker))
	})
	_, _ = ask[any](ctx, m, m.page, storageScript.Call("inEachStore", "plant", m.marker)) // the controls say if that worked
	each(all, func(i int, in insider) {
		if errs[i] == nil {
			sights[i], errs[i] = ask[map[string]bool](ctx, m, in.Realm, storageScript.Call("inEachStore", "has", m.marker))
		}
	})

	for store, name := range map[string]string{
		"cookie": "cookies", "local": "localStorage", "session": "sessionStorage", "indexeddb": "IndexedDB",
		"cache": "Cache Storage", "opfs": "private file system", "broadcast": "BroadcastChannel",
	} {
		var f finding
		if len(inside) == 0 {
			f.gap(noWorker)
		}
		for i, in := range inside {
			if errs[i] != nil {
				f.gap("%s: %v", in.name, errs[i])
			} else if sights[i][store] {
				f.fault("%s sees the marker in the page's %s", in.name, name)
			}
		}
		f.controlled(sights[len(inside)][store], "the page sees the marker")
		m.settle(ctx, "storage."+store, &f, "the marker in the page's %s is hidden from %s", name, names(inside))
	}
}

// sentTo returns the requests that went on the wire to an origin.
func (m *matrix) sentTo(origin string) (requests []watch.Request) {
	for _, request := range m.tab.Seen().Requests {
		if request.Sent != nil && "http://"+request.Sent.Get("Host") == origin {
			requests = append(requests, request)
		}
	}
	return requests
}

func (m *matrix) cookiesSent(ctx context.Context) {
	var f finding
	requests := m.sentTo(m.sandbox)
	if len(requests) == 0 {
		f.gap("the page made no request of the sandbox listener")
	}
	for _, request := range requests {
		if request.Sent.Get("Cookie") != "" {
			f.fault("the request for %s carried a cookie", pathOf(request.URL))
		}
	}
	carried := false
	for _, request := range m.sentTo(m.ui) {
		carried = carried || strings.Contains(request.Sent.Get("Cookie"), m.marker)
	}
	f.controlled(carried, "the request for the page carried the marker cookie")
	m.settle(ctx, "storage.cookie-sent", &f, "none of %d requests to the sandbox listener carried a cookie", len(requests))
}
