package ui

import (
	"embed"
	"net/http"
	"path"
	"strconv"
	"strings"
)

//go:embed web
var web embed.FS

// previewPath is the empty document into which the page puts a card's markup.
const previewPath = "/preview.html"

// fill returns an embedded file with each {{name}} replaced. The values are the
// server's own, and need no escaping.
func fill(file string, namesAndValues ...string) []byte {
	data, err := web.ReadFile("web/" + file)
	if err != nil {
		panic(err)
	}
	for i := 0; i < len(namesAndValues); i += 2 {
		namesAndValues[i] = "{{" + namesAndValues[i] + "}}"
	}
	return []byte(strings.NewReplacer(namesAndValues...).Replace(string(data)))
}

// send answers with a file's content. It does not ask the system for the type,
// since Windows may say that JavaScript is plain text.
func send(w http.ResponseWriter, name string, content []byte) {
	types := map[string]string{
		".css":  "text/css; charset=utf-8",
		".html": "text/html; charset=utf-8",
		".js":   "text/javascript; charset=utf-8",
		".svg":  "image/svg+xml",
		".wasm": "application/wasm",
	}
	w.Header().Set("Content-Type", types[path.Ext(name)])
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content) // a browser that has gone needs no answer
}

func (s *Server) servePage(w http.ResponseWriter) {
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
	w.Header().Set(cspHeader, policy(
		"script-src "+s.uiOrigin+"/page/",
		"style-src 'self'",
		"img-src 'self'",
		"connect-src 'self'",
		"worker-src 'none'",
		"frame-src "+s.sandboxOrigin+framePath+" "+s.uiOrigin+previewPath,
		"frame-ancestors 'none'",
	))
	send(w, "index.html", fill("index.html", "token", s.token, "sandbox", s.sandboxOrigin))
}

// serveStatic serves the page's other files, which hold no secret.
func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path
	content, err := web.ReadFile("web" + name)
	switch {
	case name == previewPath:
		w.Header().Set(cspHeader, policy(
			"style-src 'unsafe-inline'", "img-src data:", "font-src data:", "frame-ancestors 'self'", "sandbox allow-same-origin"))
	case err != nil || !strings.HasPrefix(name, "/page/"):
		http.NotFound(w, r)
		return
	}
	send(w, name, content)
}
