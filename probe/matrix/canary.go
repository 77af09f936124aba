package matrix

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// canary is a server on two loopback ports that answers anything and remembers
// it. It sets no CSP, so what the sandbox must not do works in its pages.
type canary struct {
	// origin is what the sandbox is made to aim at, and home hosts the controls.
	origin, home string
	server       http.Server

	mu   sync.Mutex
	hits []string
}

func startCanary() (*canary, error) {
	c := new(canary)
	c.server = http.Server{Handler: c, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	for _, origin := range []*string{&c.origin, &c.home} {
		listener, err := net.Listen("tcp4", "127.0.0.1:0")
		if err != nil {
			return nil, errors.Join(err, c.server.Close())
		}
		*origin = "http://" + listener.Addr().String()
		go func() { _ = c.server.Serve(listener) }() // a canary that stops fails its controls
	}
	return c, nil
}

func (c *canary) close() { _ = c.server.Close() }

// ServeHTTP answers "/" with a page and all else with a script. As a Worker's own, that script speaks.
func (c *canary) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	c.hits = append(c.hits, r.RequestURI)
	c.mu.Unlock()
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	kind, content := "text/javascript", ""
	switch r.URL.Path {
	case "/":
		kind, content = "text/html", "<!doctype html><title>vaude probe</title>"
	case canaryWorker:
		content = "postMessage(1)"
	}
	w.Header().Set("Content-Type", kind)
	_, _ = io.WriteString(w, content) // the request is what counts
}

const canaryWorker = "/worker.js"

// heard reports whether a request's URL held the name.
func (c *canary) heard(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.hits, func(hit string) bool { return strings.Contains(hit, name) })
}
