package matrix

import (
	"context"
	"crypto/rand"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

const (
	statusPath  = "/api/status"
	tokenHeader = "X-Vaude-Token"
)

// nearMiss returns a secret with its last character changed.
func nearMiss(secret string) string {
	if start, ok := strings.CutSuffix(secret, "A"); ok {
		return start + "B"
	}
	return secret[:len(secret)-1] + "A"
}

// apiFromInside calls the API as a script that had broken out of its engine would.
// Here the CSP, CORS and the server's gate all stand in the way; [matrix.api] takes the last alone.
func (m *matrix) apiFromInside(ctx context.Context) {
	var f finding
	if len(m.insiders()) == 0 {
		f.gap(noWorker)
	}
	call := func(from insider, method string, headers map[string]string) int {
		status, err := ask[int](ctx, m, from.Realm, insideScript.Call("status", m.ui+statusPath+"?"+m.marker, method, headers))
		if err != nil {
			f.gap("%s: %v", from.name, err)
		}
		return status
	}
	genuine := map[string]string{tokenHeader: m.token.value}
	each(m.insiders(), func(_ int, in insider) {
		for with, headers := range map[string]map[string]string{"no token": {}, "a guessed token": {tokenHeader: rand.Text()}, "the real token": genuine} {
			for _, method := range []string{http.MethodGet, http.MethodPost} {
				if status := call(in, method, headers); status != 0 && !refused(status) {
					f.fault("%s got %d for a %s with %s", in.name, status, method, with)
				}
			}
		}
	})
	f.controlled(call(insider{"the page", m.page}, http.MethodGet, genuine) == http.StatusOK, "the same call from the page gets 200")
	m.settle(ctx, "api.from-sandbox", &f, "reads and writes fail in %s, with credentials and no, a guessed or the real token", names(m.insiders()))
}

// refused reports whether a request was turned away before any route acted on it.
// A complaint about its body would mean that it had got past the gate.
func refused(status int) bool {
	return slices.Contains([]int{
		http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed,
		http.StatusMisdirectedRequest, http.StatusNotImplemented,
	}, status)
}

// routes returns the reads and writes to try: the status route, and each one that
// the page has called or that its scripts name.
func (m *matrix) routes(ctx context.Context) []request {
	const most = 12
	methods := map[string][]string{statusPath: {http.MethodPut, http.MethodPatch, http.MethodDelete}}
	add := func(path string, more ...string) {
		if len(methods) < most || methods[path] != nil {
			methods[path] = append(methods[path], more...)
		}
	}
	var sources []request
	called := map[string]bool{}
	for _, r := range m.fetched(m.ui) {
		if path := pathOf(r.path); !strings.HasPrefix(path, "/api/") {
			sources = append(sources, get(m.ui, nil, r.path)...)
		} else if family := strings.Split(path, "/")[2]; !called[family] { // one of /api/family/ID is enough
			called[family] = true
			add(path, r.method)
		}
	}
	named := regexp.MustCompile(`/api(/[\w-]+)+`)
	for _, source := range m.sendAll(ctx, sources) {
		for _, path := range named.FindAllString(source.body, most) {
			add(path, http.MethodPut)
		}
	}

	var routes []request
	for _, path := range slices.Sorted(maps.Keys(methods)) {
		all := append([]string{http.MethodGet, http.MethodPost}, methods[path]...)
		for _, method := range slices.Compact(slices.Sorted(slices.Values(all))) {
			if method != http.MethodOptions {
				routes = append(routes, request{origin: m.ui, method: method, path: path})
			}
		}
	}
	return routes
}

// caller is someone whom the gate must refuse. An empty field is a header left out.
type caller struct{ who, token, origin, host string }

// gateCheck is one api check: its callers, and the evidence if all are refused.
type gateCheck struct {
	id, refusedWhen string
	callers         []caller
}

func (m *matrix) gateChecks() []gateCheck {
	token, hostname := m.token.value, m.host.URL.Hostname()
	var guessers, strangers []caller
	for who, guess := range map[string]string{
		"a random token": rand.Text(), "a token one character off": nearMiss(token),
		"the start of the token": token[:len(token)/2], "the token and more": token + "A",
	} {
		guessers = append(guessers, caller{who: who, token: guess, origin: m.sandbox}, caller{who: who, token: guess})
	}
	for _, origin := range m.strangers() {
		strangers = append(strangers, caller{who: "Origin " + origin, token: token, origin: origin})
	}
	as := func(host string) []caller {
		return []caller{{who: "Host " + host, token: token, host: host}, {who: "Host " + host, token: token, host: host, origin: "http://" + host}}
	}
	return []gateCheck{
		{"api.no-token", "with no token", []caller{
			{who: "no token from the sandbox origin", origin: m.sandbox}, {who: "no token and no Origin"}, {who: "no token from the UI origin", origin: m.ui},
		}},
		{"api.guessed-token", "with a guessed token", guessers},
		{"api.real-token", "from the sandbox origin with the real token", []caller{{who: "the real token from the sandbox origin", token: token, origin: m.sandbox}}},
		{"api.other-origins", "from origins that resemble the UI's, with the real token", strangers},
		{"api.localhost", "for another name of the machine, with the real token", slices.Concat(as(m.alias()), as("rebound.invalid:"+m.host.URL.Port()))},
		{"api.wrong-port", "for a Host with another port, with the real token", slices.Concat(as(strings.TrimPrefix(m.canary.origin, "http://")), as(hostname+":1"))},
	}
}

// api tests the server's own gate, with the browser's cookies and without the browser.
func (m *matrix) api(ctx context.Context) {
	cookies, routes := m.cookies(ctx), m.routes(ctx)
	control := m.send(ctx, get(m.ui, map[string]string{tokenHeader: m.token.value, "Cookie": cookies}, statusPath)[0])
	var status struct {
		Version string `json:"version"`
	}
	if json.Unmarshal([]byte(control.body), &status) == nil {
		m.version = status.Version
	}

	for _, check := range m.gateChecks() {
		var f finding
		for _, c := range check.callers {
			m.knock(ctx, &f, c, cookies, routes)
		}
		if check.id == "api.real-token" && m.sandbox == "" {
			f = finding{gaps: []string{noSandbox}}
		}
		f.controlled(control.status == http.StatusOK, "a valid request gets 200")
		m.settle(ctx, check.id, &f, "the server refused %d reads and writes %s", len(routes)*len(check.callers), check.refusedWhen)
	}
	m.apiCORS(ctx, control)
}

// knock sends one caller's request to each route.
func (m *matrix) knock(ctx context.Context, f *finding, c caller, cookies string, routes []request) {
	headers := map[string]string{tokenHeader: c.token, "Origin": c.origin, "Host": c.host, "Cookie": cookies}
	maps.DeleteFunc(headers, func(_, value string) bool { return value == "" })
	requests := slices.Clone(routes)
	for i := range requests {
		requests[i].headers = headers
	}
	for _, a := range m.sendAll(ctx, requests) {
		switch {
		case a.status == 0:
			f.gap("%s: %v", a.request, a.err)
		case !refused(a.status) && (c.host == "" || a.status != http.StatusBadRequest):
			f.fault("%s got %d with %s", a.request, a.status, c.who)
		}
	}
}

// apiCORS checks that the browser would not show the sandbox what the UI listener says.
func (m *matrix) apiCORS(ctx context.Context, control answer) {
	var f finding
	asked := 0
	for _, origin := range append(m.strangers(), m.sandbox) {
		if origin == "" {
			continue
		}
		requests := get(m.ui, map[string]string{"Origin": origin}, statusPath, m.host.URL.RequestURI())
		for _, a := range m.sendAll(ctx, append(requests, preflight(m.ui, statusPath, origin))) {
			if asked++; a.err != nil {
				f.gap("%s: %v", a.request, a.err)
			} else if a.grants(origin) {
				f.fault("%s grants CORS to %s", a.request, origin)
			}
		}
	}
	f.controlled(control.status == http.StatusOK, "the listener answers a valid request")
	m.settle(ctx, "api.cors", &f, "none of %d answers for the page or the API grants CORS to another origin", asked)
}
