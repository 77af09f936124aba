// Package matrix measures a host's sandbox, in the Workers and frame that its
// page really starts.
//
// [Measure] is the order of the work, checks.go is the list of checks, and each
// group has a file of its own. A check judges what happens, not what a header
// says, and passes only with a control: proof that it could have seen the fault.
// Of the host it assumes two meta tags and the documented paths. Checks that need
// more, the page's controls or the worker protocol, are not measured without.
package matrix

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto/target"

	"github.com/vaude-bench/vaude/probe/devtools"
	"github.com/vaude-bench/vaude/probe/record"
	"github.com/vaude-bench/vaude/probe/watch"
)

// Host is the host under test.
type Host struct {
	// URL returns its page, and is on loopback.
	URL *url.URL
	// Log returns all that it has printed. It is nil if the probe did not launch it.
	Log func() string
	// Patience is how long it may take over any one step.
	Patience time.Duration
	// Quick leaves the runaways not measured.
	Quick bool
}

// LargestLog is the most of a host's output that is searched.
const LargestLog = 16 << 20

// Result is what [Measure] found. No text in it holds a secret.
type Result struct {
	// Version is the host's own word, if it gives one.
	Version string
	Checks  []record.Check
	Facts   []record.Fact
	// Err is what cut the measuring short.
	Err error
}

// Unmeasured is the result for a host that could not be reached at all.
func Unmeasured(launched bool, cause error) Result {
	return Result{Checks: new(ledger).list(launched), Err: cause}
}

// matrix is one measurement.
type matrix struct {
	ledger
	host   Host
	tab    *watch.Tab
	canary *canary
	abort  context.CancelCauseFunc
	// marker is in all that the probe plants, sends or starts.
	marker string

	// ui is the page's origin, and sandbox the one that it advertises.
	ui, sandbox string
	token       secret
	keys        []secret

	page *watch.Realm
	// frames and workers are where the checks from the inside run.
	frames, workers []insider
	lua, regex      bench

	version string
	facts   []record.Fact
}

// insider is a realm of the sandbox, under the name that evidence gives it.
type insider struct {
	name string
	*watch.Realm
}

// Measure loads the host's page in the tab and runs every check. It removes what
// it has planted, and leaves the tab on some other page.
func Measure(ctx context.Context, tab *watch.Tab, host Host) Result {
	m := &matrix{
		host: host, tab: tab, marker: "probe" + rand.Text()[:12],
		ui: originOf(host.URL), keys: launchKeys(host.URL), lua: luaBench(), regex: regexBench(),
	}
	ctx, m.abort = context.WithCancelCause(ctx)
	defer m.abort(nil)
	go m.monitor(ctx)
	err := m.run(ctx)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	result := Result{Version: m.tidy(m.version), Checks: m.list(host.Log != nil)}
	for i, check := range result.Checks {
		result.Checks[i].Evidence, result.Checks[i].Control = m.tidy(check.Evidence), m.tidy(check.Control)
	}
	for _, fact := range m.facts {
		result.Facts = append(result.Facts, record.Fact{Name: fact.Name, Value: m.tidy(fact.Value)})
	}
	if err != nil {
		result.Err = errors.New(m.tidy(err.Error()))
	}
	return result
}

func (m *matrix) run(ctx context.Context) (err error) {
	if m.canary, err = startCanary(); err != nil {
		return err
	}
	defer m.canary.close()
	if m.takePulse(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	attempts, err := m.onPage(ctx)
	if err != nil {
		return err
	}
	// The controls of the CSP checks need a page with no CSP.
	m.judgeCSP(ctx, attempts)
	return nil
}

// onPage runs all that needs the host's page, and then cleans that page.
func (m *matrix) onPage(ctx context.Context) (attempts breakout, err error) {
	defer m.afterwards(ctx, m.removeMarkers)
	if err := m.plantCookie(ctx); err != nil {
		return attempts, err
	}
	if err := m.load(ctx); err != nil {
		return attempts, err
	}
	defer m.afterwards(ctx, m.keepTyping(ctx))

	m.acceptance(ctx)
	m.luaState(ctx)
	together(ctx, m.storage, m.tokenInside, m.parentReach, m.recordFacts)
	// Only now that they have been searched may the insiders be handed the token.
	together(ctx, m.apiFromInside, m.badMessages, func(ctx context.Context) { attempts = m.breakOut(ctx, m.insiders()) })

	m.bounded(ctx, m.tab.Release)
	together(ctx, m.runaways, m.api, m.allowlist)
	together(ctx, m.origins, m.cookiesSent, m.tokenInPassing)
	return attempts, nil
}

func (m *matrix) load(ctx context.Context) (err error) {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	if m.page, err = m.tab.Navigate(ctx, m.host.URL.String()); err != nil {
		return fmt.Errorf("the page did not load: %w", err)
	}
	tags, err := watch.Run[[2]string](ctx, m.page, pageScript.Call("metaTags"))
	if err != nil {
		return fmt.Errorf("the page did not load: %w", err)
	}
	if tags[0] == "" || m.page.Origin != m.ui {
		return errors.New("the page has no meta[name=vaude-session]: is this the whole address that the host printed?")
	}
	m.token = newSecret(tags[0])
	m.advertise(ctx, tags[1])
	return nil
}

// ShowsHost reports whether a tab's page has a host's meta tags. A tab that has hung has none.
func ShowsHost(ctx context.Context, conn *devtools.Conn, id target.ID) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	session, err := conn.Attach(ctx, id)
	if err != nil {
		return false
	}
	defer conn.Detach(session)
	found, _ := devtools.Evaluate[bool](ctx, session, 0, pageScript.Call("metaTags")+`[0] !== ""`)
	return found
}

// patiently bounds one step.
func (m *matrix) patiently(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, m.host.Patience, fmt.Errorf("no answer in %v", m.host.Patience))
}

func (m *matrix) bounded(ctx context.Context, step func(context.Context)) {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	step(ctx)
}

func (m *matrix) catchUp(ctx context.Context) { m.bounded(ctx, m.tab.CatchUp) }

// afterwards runs a clean-up, also when ctx has ended.
func (m *matrix) afterwards(ctx context.Context, cleanUp func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	cleanUp(ctx)
}

// ask evaluates an expression in a realm, as one step.
func ask[T any](ctx context.Context, m *matrix, realm *watch.Realm, expression string) (T, error) {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	return watch.Run[T](ctx, realm, expression)
}

// together runs steps at the same time.
func together(ctx context.Context, steps ...func(context.Context)) {
	each(steps, func(_ int, step func(context.Context)) { step(ctx) })
}

// each does something with all items at the same time.
func each[T any](items []T, do func(int, T)) {
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { do(i, item) })
	}
	running.Wait()
}
