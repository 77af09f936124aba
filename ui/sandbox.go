package ui

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"

	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/ui/glue"
)

// All that the sandbox listener serves.
const (
	framePath       = "/sandbox/frame.html"
	luaWorkerPath   = "/sandbox/worker.js"
	regexWorkerPath = "/sandbox/regex-worker.js"
	wasmPath        = "/sandbox/glue.wasm"
)

type sandboxFile struct {
	content []byte
	policy  string
}

// sandboxFiles builds the allowlist. A Worker's CSP is the one that its script
// came with; the frame fetches glue.wasm, so a Worker needs no network at all.
func (s *Server) sandboxFiles(bundle glue.Bundle) map[string]sandboxFile {
	worker := sandboxFile{
		slices.Concat(bundle.Runtime, fill("sandbox/worker.js", "ceiling", strconv.Itoa(protocol.MaxResident))),
		policy("script-src 'wasm-unsafe-eval'", "frame-ancestors 'none'"),
	}
	script := fill("sandbox/frame.js", "ui", s.uiOrigin)
	hash := sha256.Sum256(script)
	frame := sandboxFile{
		fill("sandbox/frame.html", "script", string(script)),
		policy(
			"script-src 'sha256-"+base64.StdEncoding.EncodeToString(hash[:])+"' 'wasm-unsafe-eval'",
			"worker-src "+s.sandboxOrigin+luaWorkerPath+" "+s.sandboxOrigin+regexWorkerPath,
			"connect-src "+s.sandboxOrigin+wasmPath,
			"frame-ancestors "+s.uiOrigin,
		),
	}
	return map[string]sandboxFile{
		framePath:       frame,
		luaWorkerPath:   worker,
		regexWorkerPath: worker,
		wasmPath:        {bundle.Wasm, policy("frame-ancestors 'none'")},
	}
}

// sandboxHandler serves the allowlist. It matches the path as it was sent, so no
// other spelling is cleaned up or redirected.
func (s *Server) sandboxHandler(bundle glue.Bundle) http.Handler {
	files := s.sandboxFiles(bundle)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		file, listed := files[r.URL.EscapedPath()]
		if !listed {
			http.NotFound(w, r)
			return
		}
		h := w.Header()
		h.Set(cspHeader, file.policy)
		h.Set("Vary", "Origin")
		fromUI := r.Header.Get("Origin") == s.uiOrigin
		if fromUI {
			h.Set("Access-Control-Allow-Origin", s.uiOrigin)
		}
		switch {
		case r.Method == http.MethodGet || r.Method == http.MethodHead:
			send(w, r.URL.Path, file.content)
		case r.Method != http.MethodOptions:
			refuseMethod(w)
		case fromUI:
			h.Set("Access-Control-Allow-Methods", http.MethodGet)
			w.WriteHeader(http.StatusNoContent)
		default:
			forbid(w)
		}
	})
}
