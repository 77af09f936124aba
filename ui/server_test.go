package ui

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// ask sends a request. The headers come as names and values in turn.
func ask(t *testing.T, method, address, body string, headers ...string) (status int, text string, header http.Header) {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body)))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body))), response.Header
}

func TestTheGate(t *testing.T) {
	s := start(t, Options{})
	status, port := s.uiOrigin+"/api/status", must(url.Parse(s.uiOrigin)).Port()
	for _, c := range []struct {
		address string
		headers []string
		want    int
	}{
		{status, []string{tokenHeader, s.token}, 200},
		{status, []string{tokenHeader, s.token, "Origin", s.uiOrigin}, 200},
		{status, nil, 403},
		{status, []string{tokenHeader, s.key}, 403},
		{status, []string{tokenHeader, s.token, "Origin", s.sandboxOrigin}, 403},
		{status, []string{tokenHeader, s.token, "Origin", "null"}, 403},
		{status, []string{tokenHeader, s.token, "Host", "localhost:" + port}, 403},
		{status, []string{tokenHeader, s.token, "Host", "127.0.0.1:1"}, 403},
		{s.URL(), nil, 200},
		{s.uiOrigin + "/", nil, 403},
		{s.uiOrigin + luaWorkerPath, nil, 404},
		{s.sandboxOrigin + luaWorkerPath, nil, 200},
		{s.sandboxOrigin + "/", nil, 404},
		{s.sandboxOrigin + "/api/status", []string{tokenHeader, s.token}, 404},
		{s.sandboxOrigin + "/sandbox/../sandbox/worker.js", nil, 404},
		{s.sandboxOrigin + luaWorkerPath + ".map", nil, 404},
	} {
		got, text, header := ask(t, http.MethodGet, c.address, "", c.headers...)
		if got != c.want || !strings.HasPrefix(header.Get(cspHeader), "default-src 'none'") {
			t.Errorf("%s %v: status %d with CSP %q, want %d", c.address, c.headers, got, header.Get(cspHeader), c.want)
		}
		if strings.Contains(text, s.token) != (c.address == s.URL()) {
			t.Errorf("%s: only the page may hold the token", c.address)
		}
	}
}

func TestABusyPortIsExplained(t *testing.T) {
	busy := must(net.Listen("tcp4", "127.0.0.1:0"))
	defer busy.Close()
	port := busy.Addr().(*net.TCPAddr).Port
	if _, err := Start(Options{Dir: t.TempDir(), Port: port}); err == nil || !strings.Contains(err.Error(), "--port 0") {
		t.Errorf("a busy UI port gave %v", err)
	}
	if _, err := Start(Options{Dir: t.TempDir(), SandboxPort: port}); !errors.Is(err, ErrNoSandbox) {
		t.Errorf("a busy sandbox port gave %v", err)
	}
	open(t, start(t, Options{SandboxPort: port, AllowDegraded: true})).until("not isolated", `document.querySelector("#banners").innerText.toLowerCase()`)
}

func TestSavingStaysInTheStudioAndLosesNothing(t *testing.T) {
	outside := t.TempDir()
	dir := filepath.Join(outside, "studio")
	if err := errors.Join(os.Mkdir(dir, 0o700), os.Symlink(outside, filepath.Join(dir, "out"))); err != nil {
		t.Fatal(err)
	}
	s := start(t, Options{Dir: dir})
	put := func(name, version, text string) (int, entry) {
		status, answer, _ := ask(t, http.MethodPut, s.uiOrigin+"/api/file?"+url.Values{"path": {name}, "version": {version}}.Encode(), text, tokenHeader, s.token)
		var saved entry
		_ = json.Unmarshal([]byte(answer), &saved)
		return status, saved
	}
	for _, name := range []string{"../a.lua", "out/a.lua", filepath.Join(outside, "a.lua"), ".git/a.lua", "a.sh"} {
		if status, _ := put(name, "", "x"); status != http.StatusBadRequest {
			t.Errorf("saving %s gave %d", name, status)
		}
	}
	if len(must(os.ReadDir(outside))) != 1 {
		t.Error("a file was written outside the studio")
	}
	_, first := put("a.lua", "", "one")
	_, second := put("a.lua", first.Version, "two")
	_, card := put("card.json", "", `{"spec": "chara_card_v2", "data": {"name": "Mira"}}`)
	for _, refused := range [][2]string{{"a.lua", ""}, {"a.lua", first.Version}, {"card.json", card.Version}} {
		if status, _ := put(refused[0], refused[1], "three"); status != http.StatusConflict {
			t.Errorf("replacing %v gave %d", refused, status)
		}
	}
	if status, _ := put("a.lua", second.Version, strings.Repeat("x", maxSave+1)); status != http.StatusRequestEntityTooLarge {
		t.Errorf("a file past the limit gave %d", status)
	}
	if text := must(os.ReadFile(filepath.Join(dir, "a.lua"))); string(text) != "two" {
		t.Errorf("the file holds %.20q", text)
	}
}
