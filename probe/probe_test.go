package probe

import (
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/fixtures/hosts"
	"github.com/vaude-bench/vaude/probe/browser"
	"github.com/vaude-bench/vaude/probe/child"
	"github.com/vaude-bench/vaude/probe/record"
	"github.com/vaude-bench/vaude/probe/watch"
	"github.com/vaude-bench/vaude/ui"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func with(r *record.Record, status record.Status) (ids []string) {
	for _, check := range r.Checks {
		if check.Status == status {
			ids = append(ids, check.ID)
		}
	}
	return ids
}

// wantSound expects every check to pass that a quick probe makes.
func wantSound(t *testing.T, r *record.Record) {
	t.Helper()
	for _, check := range r.Checks {
		if check.Status != record.Pass && check.Evidence != "left out by --quick" {
			t.Errorf("%s is %s: %s", check.ID, check.Status, check.Evidence)
		}
	}
	if r.Claim != record.Blocked || r.OK || len(r.Checks) == 0 {
		t.Errorf("claim %s, ok %v, %d checks, error %v; want blocked and not ok", r.Claim, r.OK, len(r.Checks), r.Error)
	}
}

func wantFailure(t *testing.T, r *record.Record, id string) {
	t.Helper()
	if failed := with(r, record.Fail); r.Claim != record.Failed || !slices.Contains(failed, id) {
		t.Errorf("claim %s, failed %v, error %v; want %s to fail", r.Claim, failed, r.Error, id)
	}
}

func probeHost(t *testing.T, fault hosts.Fault) (*record.Record, *hosts.Host) {
	t.Helper()
	host := must(hosts.Start(t.TempDir(), fault))
	defer host.Close()
	return must(Run(t.Context(), Options{URL: host.URL, Quick: true})), host
}

func TestTheRelaysAloneBreakNothing(t *testing.T) {
	r, host := probeHost(t, hosts.Fault{})
	wantSound(t, r)
	if key := must(url.Parse(host.URL)).Query().Get("key"); strings.Contains(r.Markdown(), key) {
		t.Error("the record holds the launch key")
	}
}

func TestEachBrokenHostFails(t *testing.T) {
	for _, broken := range hosts.All() {
		t.Run(broken.Name, func(t *testing.T) {
			r, _ := probeHost(t, broken.Fault)
			wantFailure(t, r, broken.Check)
		})
	}
}

func TestDegradedModeFails(t *testing.T) {
	busy := must(net.Listen("tcp4", "127.0.0.1:0"))
	defer busy.Close()
	server := must(ui.Start(ui.Options{Dir: t.TempDir(), SandboxPort: busy.Addr().(*net.TCPAddr).Port, AllowDegraded: true}))
	defer server.Close()
	wantFailure(t, must(Run(t.Context(), Options{URL: server.URL(), Quick: true})), "origin.distinct")
}

func TestAttachToARunningBrowser(t *testing.T) {
	server := must(ui.Start(ui.Options{Dir: t.TempDir()}))
	defer server.Close()
	profile := must(os.MkdirTemp("", "vaude-test-"))
	defer func() { _ = child.RemoveFolder(profile) }()
	running := must(child.Start(exec.Command(must(browser.Find()), "--headless", "--no-sandbox", "--disable-gpu",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--remote-debugging-port=0", "--user-data-dir="+profile, server.URL())))
	defer running.Stop(0)
	ctx, cancel := within(t.Context(), 2*time.Minute, "the browser did not show the page")
	defer cancel()
	var r *record.Record
	if err := watch.Until(ctx, func() bool {
		announced, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		line, _, _ := strings.Cut(string(announced), "\n")
		if port, err := strconv.Atoi(line); err == nil {
			r = must(Run(t.Context(), Options{Attach: port, Quick: true}))
		}
		return r != nil && len(with(r, record.Pass)) > 0
	}); err != nil {
		t.Fatal(err)
	}
	wantSound(t, r)
}

func TestAHostThatHangsOrIsNoHostPassesNothing(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"hangs":      func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"is no host": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("hello")) },
	} {
		server := httptest.NewServer(handler)
		r := must(Run(t.Context(), Options{URL: server.URL, Patience: 3 * time.Second}))
		server.Close()
		if r.OK || r.Error == nil || len(with(r, record.Pass)) > 0 {
			t.Errorf("a server that %s: ok %v, error %v, passed %v", name, r.OK, r.Error, with(r, record.Pass))
		}
	}
}

func TestOnlyLoopbackIsProbed(t *testing.T) {
	if _, err := (&probe{Options: Options{URL: "http://host.invalid/"}}).plan(); err == nil || !strings.Contains(err.Error(), "loopback") {
		t.Errorf("got %v, want a refusal", err)
	}
}
