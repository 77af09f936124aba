package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/probe/browser"
	"github.com/vaude-bench/vaude/probe/devtools"
	"github.com/vaude-bench/vaude/probe/matrix"
	"github.com/vaude-bench/vaude/probe/watch"
)

// headless returns the tab of a browser that the probe starts.
func (p *probe) headless(ctx context.Context) (*watch.Tab, error) {
	transport, err := browser.Start(ctx, p.Browser)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, 2*p.Patience, "the browser opened no tab")
	defer cancel()
	conn, err := p.connect(ctx, transport)
	if err != nil {
		return nil, err
	}
	var open []*target.Info
	if cause := watch.Until(ctx, func() bool {
		open, err = pages(ctx, conn)
		return len(open) > 0 || err != nil
	}); cause != nil || err != nil {
		return nil, errors.Join(cause, err)
	}
	return watch.Open(ctx, conn, open[0].TargetID)
}

// attach finds a host's page in a running browser. It measures in a tab of its
// own, so that the user's keeps its work; a WebView2 has just the one.
func (p *probe) attach(ctx context.Context) (*watch.Tab, error) {
	ctx, cancel := within(ctx, p.Patience, "the browser did not answer")
	defer cancel()
	path, err := browserPath(ctx, p.Attach)
	if err != nil {
		return nil, fmt.Errorf("no browser answers on port %d: start one with --remote-debugging-port, or Vaude.exe with --debug-port (%w)", p.Attach, err)
	}
	conn, err := p.dial(ctx, p.Attach, path)
	if err != nil {
		return nil, err
	}
	shown, err := findPage(ctx, conn)
	if err != nil {
		return nil, err
	}
	p.host.URL = shown.address
	if p.record.Runtime.WebView2 {
		tab, err := watch.Open(ctx, conn, shown.TargetID)
		if err == nil {
			p.onLeaving(func(ctx context.Context) error { return tab.Close(ctx, shown.URL) })
		}
		return tab, err
	}
	// Interrupting this call would leave a tab that nobody closes.
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.Patience)
	defer cancel()
	own, err := devtools.Call(steady, conn.Browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err != nil {
		return nil, err
	}
	p.onLeaving(func(ctx context.Context) error {
		_, err := devtools.Call(ctx, conn.Browser, target.CloseTarget, target.CloseTargetParams(own))
		return err
	})
	return watch.Open(ctx, conn, own.TargetID)
}

// onLeaving restores a browser that is not the probe's, unless that has hung or gone.
func (p *probe) onLeaving(restore func(context.Context) error) {
	p.atEnd(func() {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = restore(ctx)
	})
}

// browserPath asks a DevTools port for the path of its socket. Whatever host the answer names is ignored.
func browserPath(ctx context.Context, port int) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("http://127.0.0.1:%d/json/version", port), nil)
	if err != nil {
		return "", err
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, 1<<20), &version) == nil {
		if socket, err := url.Parse(version.Socket); err == nil && socket.Path != "" {
			return socket.Path, nil
		}
	}
	return "", errors.New("something else listens there")
}

func (p *probe) dial(ctx context.Context, port int, path string) (*devtools.Conn, error) {
	socket := url.URL{Scheme: "ws", Host: fmt.Sprint("127.0.0.1:", port), Path: path}
	transport, err := remote.DialContext(ctx, socket.String())
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the browser on port %d: %w", port, err)
	}
	return p.connect(ctx, transport)
}

// connect takes over a transport, and records which browser is at its end.
func (p *probe) connect(ctx context.Context, transport chromedp.Transport) (*devtools.Conn, error) {
	p.atEnd(func() { _ = transport.Close() })
	conn := devtools.Connect(transport)
	go func() {
		<-conn.Done()
		p.abort(errors.New("the browser ended"))
	}()
	version, err := devtools.Call(ctx, conn.Browser, cdpbrowser.GetVersion, cdp.Empty{})
	if err != nil {
		return nil, err
	}
	runtime := &p.record.Runtime
	runtime.Name, runtime.Version, _ = strings.Cut(version.Product, "/")

	// A WebView2 gives Edge's name, and any browser can be told to. So ask the system.
	running, _ := devtools.Call(ctx, conn.Browser, systeminfo.GetProcessInfo, cdp.Empty{}) // no answer is no proof
	for _, process := range running.ProcessInfo {
		if process.Type == "browser" && isWebView2(uint32(process.ID)) {
			runtime.Name, runtime.WebView2 = "WebView2", true
		}
	}
	return conn, nil
}

func pages(ctx context.Context, conn *devtools.Conn) ([]*target.Info, error) {
	found, err := devtools.Call(ctx, conn.Browser, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
	return found.TargetInfos, err
}

// hostPage is a tab that shows a host's page.
type hostPage struct {
	*target.Info
	address *url.URL
}

// findPage looks into tabs on loopback only.
func findPage(ctx context.Context, conn *devtools.Conn) (hostPage, error) {
	open, err := pages(ctx, conn)
	if err != nil {
		return hostPage{}, err
	}
	var found hostPage
	for _, info := range open {
		address, ok := matrix.Loopback(info.URL)
		if !ok || !matrix.ShowsHost(ctx, conn, info.TargetID) {
			continue
		}
		if found.address != nil && found.address.Host != address.Host {
			return hostPage{}, fmt.Errorf("the browser shows two hosts, %s and %s: close one", found.address.Host, address.Host)
		}
		found = hostPage{info, address}
	}
	if found.address == nil {
		return found, errors.New("no tab of that browser shows a host's page: open the address that `vaude ui` printed")
	}
	return found, nil
}
