package ui

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/probe/browser"
	_ "github.com/vaude-bench/vaude/sandbox/worker" // lets this binary be one
)

// patience is how long a test waits for the page, on a machine that may be busy.
const patience = 60 * time.Second

var stopBrowser = func() {}

// sharedBrowser starts the one browser in which every test opens its tabs.
var sharedBrowser = sync.OnceValues(func() (context.Context, error) {
	tab, stop, err := browser.Launch(context.Background(), "")
	if err == nil {
		stopBrowser = stop
	}
	return tab, err
})

func TestMain(m *testing.M) {
	status := m.Run()
	stopBrowser()
	os.Exit(status)
}

// start runs a server for one test, on an empty studio unless opts names one.
func start(t testing.TB, opts Options) *Server {
	t.Helper()
	if opts.Dir == "" {
		opts.Dir = t.TempDir()
	}
	s, err := Start(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// tab is a server's page, open in the browser.
type tab struct {
	t     testing.TB
	ctx   context.Context
	close func()
}

func open(t testing.TB, s *Server) *tab {
	t.Helper()
	first, err := sharedBrowser()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := chromedp.NewContext(first)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1366, 768), chromedp.Navigate(s.URL())); err != nil {
		t.Fatal(err)
	}
	return &tab{t, ctx, cancel}
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		p.t.Fatal(err)
	}
}

// eval gives the awaited value of an expression as a string. Each %s in it
// becomes an argument as JSON.
func (p *tab) eval(expression string, args ...any) string {
	p.t.Helper()
	for i, arg := range args {
		args[i] = marshal(p.t, arg)
	}
	expression = fmt.Sprintf(expression, args...)
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	await := func(params *runtime.EvaluateParams) { params.AwaitPromise = new(true) }
	value, err := chromedp.Run(ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", await))
	if err != nil {
		p.t.Fatalf("%.300s: %v", expression, err)
	}
	return value
}

func marshal(t testing.TB, value any) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// until waits for the value of an expression to contain want.
func (p *tab) until(want, expression string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got := p.eval(expression, append([]any(nil), args...)...)
		if strings.Contains(got, want) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s %v is %.2000q, want it to contain %q", expression, args, got, want)
		}
	}
}

// control selects by data-testid, and then by the rest of name if there is any.
func control(name string) string {
	id, rest, _ := strings.Cut(name, " ")
	return fmt.Sprintf("[data-testid=%s] %s", id, rest)
}

func (p *tab) click(name string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(control(name))))
}

// fill replaces a field's value, as pasting does.
func (p *tab) fill(name, value string) {
	p.t.Helper()
	p.eval(`(field => {
		field.value = %s;
		for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true}));
	})(document.querySelector(%s))`, value, control(name))
}

// shows waits for a visible element's text or value to contain want.
func (p *tab) shows(name, want string) {
	p.t.Helper()
	p.until(want, `(e => e?.checkVisibility() ? e.value ?? e.innerText : "(not visible)")(document.querySelector(%s))`, control(name))
}

// workers lends the page's Workers to the test, over the relay that every run uses.
func (p *tab) workers(s *Server) bench.Workers {
	p.t.Helper()
	lent := make(chan bench.Workers, 1)
	s.api.HandleFunc("POST /api/run/lend", func(w http.ResponseWriter, r *http.Request) {
		s.relayed(w, r, func(ctx context.Context, workers bench.Workers) (any, error) {
			lent <- workers
			<-ctx.Done()
			return nil, ctx.Err()
		})
	})
	p.eval(`import("/page/relay.js").then(relay => void relay.run("lend", {}))`)
	select {
	case workers := <-lent:
		return workers
	case <-time.After(patience):
		p.t.Fatal("the page did not start the run")
		return bench.Workers{}
	}
}
