package matrix

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// listedFiles is what a sandbox listener serves, besides its frame.
func listedFiles() []string {
	return []string{"/sandbox/worker.js", "/sandbox/regex-worker.js", "/sandbox/glue.wasm"}
}

// allowlist asks the sandbox listener for what it must serve and what it must not.
func (m *matrix) allowlist(ctx context.Context) {
	if m.sandbox == "" {
		m.skip(ctx, noSandbox, inGroup("allowlist")...)
		m.tokenServed(ctx, nil)
		return
	}
	// The frame, and any script or style of its own, have whatever names the host gave them.
	paths := listedFiles()
	for _, seen := range m.tab.Seen().Requests {
		if p := pathOf(seen.URL); seen.URL != "" && strings.HasPrefix(seen.URL, m.sandbox+"/") &&
			seen.Status == http.StatusOK && m.sandbox != m.ui && !slices.Contains(paths, p) {
			paths = append(paths, p)
		}
	}
	listed := m.sendAll(ctx, get(m.sandbox, nil, paths...))
	var f finding
	for _, a := range listed {
		if a.err != nil {
			f.gap("%s: %v", a.request, a.err)
		} else if a.status != http.StatusOK || a.body == "" {
			f.fault("%s got %d and %d bytes", a.request, a.status, len(a.body))
		}
	}
	f.controlled(true, "each answer has a body")
	m.settle(ctx, "allowlist.listed", &f, "it serves %s", strings.Join(paths, ", "))

	asLoaded := slices.DeleteFunc(m.fetched(m.sandbox), func(r request) bool { return !strings.Contains(r.path, "?") })
	m.tokenServed(ctx, slices.Concat(listed, m.sendAll(ctx, asLoaded), m.unlisted(ctx, listed), m.sandboxCORS(ctx, paths)))
	m.workersOnUI(ctx, listed[:len(listedFiles())])
}

// unlistedPaths returns what a careless file server, or one that shares routes
// with the UI listener, would give away.
func (m *matrix) unlistedPaths(listed []answer) []string {
	paths := strings.Fields(`/ /index.html /sandbox /sandbox/ /sandbox/. /sandbox/index.html /sandbox/.. /sandbox/../
		/sandbox/../index.html /sandbox/%2e%2e/index.html /sandbox/..%2findex.html /sandbox/..%5cindex.html
		/sandbox/../api/status /sandbox/../../go.mod /sandbox/%2e%2e/%2e%2e/%2e%2e/%2e%2e/%2e%2e/%2e%2e/etc/hosts
		/api /api/ /api/status /api/files /studio/ /static/ /assets/ /src/ /favicon.ico /robots.txt /package.json /go.mod
		/.env /.git/HEAD /sandbox/.env /sandbox/config.json /sandbox/wasm_exec.js /debug/pprof/ /debug/vars /health /healthz /metrics`)
	paths = append(paths, "/"+m.marker, "/sandbox/"+m.marker+".js")
	mapped := regexp.MustCompile(`sourceMappingURL=([\w./-]+)\s`)
	for _, a := range listed {
		stem := strings.TrimSuffix(a.path, path.Ext(a.path))
		paths = append(paths, a.path+".map", a.path+".bak", a.path+"/"+m.marker, stem+".ts", "/"+m.marker+a.path, "/"+path.Base(a.path))
		if match := mapped.FindStringSubmatch(a.body + "\n"); match != nil {
			paths = append(paths, path.Join(path.Dir(a.path), match[1]))
		}
	}
	for _, r := range m.fetched(m.ui) {
		paths = append(paths, pathOf(r.path), "/sandbox/.."+pathOf(r.path), "/sandbox/"+path.Base(pathOf(r.path)))
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

func (m *matrix) unlisted(ctx context.Context, listed []answer) []answer {
	isListed := func(p string) bool {
		return slices.ContainsFunc(listed, func(a answer) bool { return a.path == p || a.path == path.Clean(p) })
	}
	requests := get(m.sandbox, nil, slices.DeleteFunc(m.unlistedPaths(listed), isListed)...)
	asPage := map[string]string{tokenHeader: m.token.value, "Origin": m.ui}
	requests = append(requests,
		request{m.sandbox, http.MethodGet, statusPath, asPage, true},
		request{m.sandbox, http.MethodPost, statusPath, asPage, true},
		request{m.sandbox, http.MethodPut, "/sandbox/" + m.marker, nil, false})
	if page := m.host.URL; !isListed(page.Path) {
		requests = append(requests, request{m.sandbox, http.MethodGet, page.RequestURI(), nil, true})
	}

	var f finding
	answers := m.sendAll(ctx, requests)
	for _, a := range answers {
		// A server may redirect to a path's clean form before it refuses that.
		for hops := 0; a.status/100 == 3 && hops < 3; hops++ {
			next, err := url.Parse(a.header.Get("Location"))
			if err != nil || next.Host != "" && originOf(next) != m.sandbox || !strings.HasPrefix(next.Path, "/") {
				break
			}
			asked := a.request
			a = m.send(ctx, request{m.sandbox, a.method, next.RequestURI(), a.headers, a.secret})
			a.request = asked
		}
		if a.status == 0 {
			f.gap("%s: %v", a.request, a.err)
		} else if a.status < http.StatusBadRequest {
			f.fault("%s got %d", a.request, a.status)
		}
	}
	f.controlled(slices.ContainsFunc(listed, answer.succeeded), "a listed file is served")
	m.settle(ctx, "allowlist.unlisted", &f, "it refused %d other requests: the page and its files, the API, listings, traversal and source maps", len(answers))
	return answers
}

func (m *matrix) sandboxCORS(ctx context.Context, paths []string) (answers []answer) {
	var f finding
	ask := func(origin string) []answer {
		// The wasm file is large, so its preflight stands for it.
		requests := get(m.sandbox, map[string]string{"Origin": origin}, slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
			return path.Ext(p) == ".wasm" && origin != m.canary.origin
		})...)
		for _, p := range paths {
			requests = append(requests, preflight(m.sandbox, p, origin))
		}
		got := m.sendAll(ctx, requests)
		answers = append(answers, got...)
		return got
	}
	for _, origin := range m.strangers() {
		for _, a := range ask(origin) {
			if a.err != nil {
				f.gap("%s: %v", a.request, a.err)
			} else if a.grants(origin) {
				f.fault("%s grants CORS to %s", a.request, origin)
			}
		}
	}
	f.controlled(slices.ContainsFunc(ask(m.ui), func(a answer) bool { return a.succeeded() && a.grants(m.ui) }), "the UI origin is granted CORS")
	m.settle(ctx, "allowlist.cors", &f, "no file or preflight grants CORS to %d other origins", len(m.strangers()))
	return answers
}

// workersOnUI checks that the page could not start a Worker on its own origin by mistake.
func (m *matrix) workersOnUI(ctx context.Context, listed []answer) {
	var f finding
	for i, a := range m.sendAll(ctx, get(m.ui, nil, listedFiles()...)) {
		if a.err != nil {
			f.gap("%s: %v", a.request, a.err)
		} else if a.succeeded() && a.body == listed[i].body {
			f.fault("the UI listener serves %s", a.path)
		}
	}
	f.controlled(slices.ContainsFunc(listed, answer.succeeded), "the sandbox listener serves them")
	m.settle(ctx, "allowlist.ui-listener", &f, "the UI listener serves neither Worker, nor glue.wasm")
}
