package ui

import (
	"crypto/subtle"
	"net/http"
	"path"
	"slices"
	"strings"
)

const (
	tokenHeader = "X-Vaude-Token"
	cspHeader   = "Content-Security-Policy"
)

// policy writes a CSP that allows nothing but the given directives.
func policy(directives ...string) string {
	return strings.Join(slices.Concat([]string{"default-src 'none'"}, directives, []string{"base-uri 'none'", "form-action 'none'"}), "; ")
}

// guarded gives each response of a listener its headers, and refuses every other
// name for the listener, as a page that rebinds its DNS name would use.
func guarded(origin string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set(cspHeader, policy("frame-ancestors 'none'"))
		h.Set("Cache-Control", "no-store")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Origin-Agent-Cluster", "?1") // a renderer process for each origin
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("X-Content-Type-Options", "nosniff")
		if "http://"+r.Host != origin {
			forbid(w)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// uiHandler routes the UI listener. Requests below /sandbox go to workers.
func (s *Server) uiHandler(workers http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		first, _, _ := strings.Cut(path.Clean("/" + r.URL.Path)[1:], "/")
		switch {
		case first == "api" && s.fromPage(r):
			s.api.ServeHTTP(w, r)
		case first == "api":
			forbid(w)
		case first == "sandbox":
			workers.ServeHTTP(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			refuseMethod(w)
		case r.URL.Path != "/":
			serveStatic(w, r)
		case sameSecret(r.URL.Query().Get("key"), s.key):
			s.servePage(w)
		default:
			forbid(w)
		}
	})
}

// fromPage reports whether a request has the token and names no other origin.
// A browser leaves Origin out of the page's own GETs.
func (s *Server) fromPage(r *http.Request) bool {
	foreign := slices.ContainsFunc(r.Header.Values("Origin"), func(origin string) bool { return origin != s.uiOrigin })
	return sameSecret(r.Header.Get(tokenHeader), s.token) && !foreign
}

func sameSecret(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func forbid(w http.ResponseWriter) {
	http.Error(w, "Open the exact address that `vaude ui` printed. It changes at every launch.", http.StatusForbidden)
}

func refuseMethod(w http.ResponseWriter) {
	w.Header().Set("Allow", "GET, HEAD")
	http.Error(w, "Method not allowed.", http.StatusMethodNotAllowed)
}
