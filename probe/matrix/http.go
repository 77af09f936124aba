package matrix

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// largestAnswer is the most that the probe reads of one response.
const largestAnswer = 256 << 20

// request is one that the probe sends by itself, where no CSP or CORS can stop it.
type request struct {
	origin, method string
	// path goes on the wire as it is written.
	path    string
	headers map[string]string
	// secret says that the path or a header holds the token or a launch key.
	secret bool
}

func (r request) String() string { return r.method + " " + r.path }

// answer is a response, or the error that came in its place.
type answer struct {
	request
	status int
	header http.Header
	body   string
	err    error
}

func (a answer) succeeded() bool { return a.status >= 200 && a.status < 300 }

func (a answer) whole() string { return fmt.Sprint(a.header) + a.body }

// grants reports whether CORS lets an origin read the answer.
func (a answer) grants(origin string) bool {
	allowed := a.header.Get("Access-Control-Allow-Origin")
	return allowed == "*" || allowed == origin
}

func get(origin string, headers map[string]string, paths ...string) (requests []request) {
	for _, path := range paths {
		requests = append(requests, request{origin: origin, method: http.MethodGet, path: path, headers: headers})
	}
	return requests
}

// preflight is what a browser asks before it lets a script of another origin send the token.
func preflight(origin, path, from string) request {
	return request{origin: origin, method: http.MethodOptions, path: path, headers: map[string]string{
		"Origin": from, "Access-Control-Request-Method": http.MethodGet, "Access-Control-Request-Headers": strings.ToLower(tokenHeader),
	}}
}

// send follows no redirect and uses no proxy, so it reaches only r.origin.
func (m *matrix) send(ctx context.Context, r request) answer {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	a := answer{request: r}
	var body io.Reader
	if r.method != http.MethodGet && r.method != http.MethodOptions {
		body = strings.NewReader("{}")
	}
	out, err := http.NewRequestWithContext(ctx, r.method, r.origin, body)
	if err != nil {
		a.err = err
		return a
	}
	out.URL.Opaque = r.path
	if body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	for name, value := range r.headers {
		out.Header.Set(name, value)
	}
	if host, set := r.headers["Host"]; set {
		out.Host = host
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(out)
	if err != nil {
		a.err = err
		return a
	}
	defer response.Body.Close()
	a.status, a.header = response.StatusCode, response.Header
	// A stream that an open API starts would never end.
	if !strings.HasPrefix(r.path, "/api/") || r.path == statusPath || !a.succeeded() {
		var content strings.Builder
		n, err := io.Copy(&content, io.LimitReader(response.Body, largestAnswer))
		if a.body, a.err = content.String(), err; n == largestAnswer {
			a.err = errors.New("the answer is too large to search")
		}
	}
	return a
}

// sendAll sends a few requests at a time, as a browser would.
func (m *matrix) sendAll(ctx context.Context, requests []request) []answer {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	answers := make([]answer, len(requests))
	const lanes = 4
	each(make([]struct{}, lanes), func(lane int, _ struct{}) {
		for i := lane; i < len(requests); i += lanes {
			answers[i] = m.send(ctx, requests[i])
		}
	})
	return answers
}

// strangers returns origins that are not the UI's, though most look like it.
func (m *matrix) strangers() []string {
	return []string{"null", m.canary.origin, "http://" + m.alias(), m.ui + "0", m.ui + ".invalid", "https" + strings.TrimPrefix(m.ui, "http")}
}

// alias is the UI listener's address under the machine's other name.
func (m *matrix) alias() string {
	if strings.EqualFold(m.host.URL.Hostname(), "localhost") {
		return "127.0.0.1:" + m.host.URL.Port()
	}
	return "localhost:" + m.host.URL.Port()
}

// fetched returns the requests that the host's own code has made of an origin.
func (m *matrix) fetched(origin string) (requests []request) {
	for _, seen := range m.tab.Seen().Requests {
		if u, err := url.Parse(seen.URL); err == nil && originOf(u) == origin && !strings.Contains(seen.URL, m.marker) {
			requests = append(requests, request{origin: origin, method: seen.Method, path: u.RequestURI()})
		}
	}
	return requests
}
