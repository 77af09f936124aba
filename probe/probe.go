// Package probe measures whether a host keeps its Workers apart from its page.
//
// [Run] gets hold of a host (launch.go) and of a browser tab (tab.go), has
// package matrix measure the one in the other, and returns a record. It sends
// requests only to that host and to servers of its own, all on loopback.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/vaude-bench/vaude/probe/matrix"
	"github.com/vaude-bench/vaude/probe/record"
	"github.com/vaude-bench/vaude/probe/watch"
)

// DefaultPatience is how long a host may take over one step, unless [Options] say otherwise.
const DefaultPatience = 20 * time.Second

// Options say what to probe. Exactly one of Exe, URL and Attach is set.
type Options struct {
	// Exe is a program that takes the arguments of `vaude ui`.
	Exe string
	// URL is the address that a running host has printed.
	URL string
	// Attach is the DevTools port of a browser that shows a host's page.
	Attach int

	// Browser is the program to measure in. If it is empty, one is looked for.
	Browser string
	// RequireWebView2 keeps a record from being OK unless its claim is isolated.
	RequireWebView2 bool
	// Quick leaves the runaways, which take most of the time, not measured.
	Quick bool
	// Patience is how long the host may take over one step. It gets twice that to start.
	Patience time.Duration
}

// probe is one run.
type probe struct {
	Options
	record record.Record
	host   matrix.Host
	// abort ends the run, with the reason for its record.
	abort    context.CancelCauseFunc
	cleanups []func()
}

// Run probes a host. A host that fails, hangs or dies, and a missing browser, are
// reported in the record. An error means that the options are wrong, or that ctx
// has ended. Either way, all that Run started has ended too.
func Run(ctx context.Context, opts Options) (*record.Record, error) {
	opts.Patience = cmp.Or(opts.Patience, DefaultPatience)
	p := &probe{Options: opts, host: matrix.Host{Patience: opts.Patience, Quick: opts.Quick}}
	p.record = record.Record{OS: runtime.GOOS + "/" + runtime.GOARCH, Date: time.Now().UTC().Truncate(time.Second)}
	connect, err := p.plan()
	if err != nil {
		return nil, err
	}
	result := p.measure(ctx, connect)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if errors.Is(result.Err, errNotAProgram) {
		return nil, result.Err
	}

	r := &p.record
	r.Checks, r.Facts = result.Checks, result.Facts
	r.Build.Version = cmp.Or(result.Version, r.Build.Version, "unknown")
	if result.Err != nil {
		r.Error = &record.Error{Kind: "unmeasured", Message: result.Err.Error()}
	}
	r.Conclude(opts.RequireWebView2)
	return r, nil
}

// connector fills in the probe's host, and returns the tab to measure it in.
type connector func(context.Context) (*watch.Tab, error)

// plan checks the options, and chooses the way to the host.
func (p *probe) plan() (connector, error) {
	switch {
	case p.Exe != "":
		p.record.Mode = record.ModeExe
		file, err := inspect(p.Exe)
		p.record.Build = file.build
		return func(ctx context.Context) (*watch.Tab, error) { return p.launch(ctx, file) }, err
	case p.URL != "":
		p.record.Mode = record.ModeURL
		var ok bool
		if p.host.URL, ok = matrix.Loopback(p.URL); !ok {
			return nil, errors.New("--url takes the whole address that the host printed, and only one on loopback, as in http://127.0.0.1:8321/?key=KEY")
		}
		return p.headless, nil
	case p.Attach < 1 || p.Attach > 65535:
		return nil, fmt.Errorf("--attach takes a port from 1 to 65535, not %d", p.Attach)
	}
	p.record.Mode = record.ModeAttach
	return p.attach, nil
}

func (p *probe) measure(ctx context.Context, connect connector) matrix.Result {
	ctx, p.abort = context.WithCancelCause(ctx)
	defer p.cleanUp()
	defer p.abort(nil)
	tab, err := connect(ctx)
	if err != nil {
		return matrix.Unmeasured(p.Exe != "", cmp.Or(context.Cause(ctx), err))
	}
	return matrix.Measure(ctx, tab, p.host)
}

func (p *probe) atEnd(cleanUp func()) { p.cleanups = append(p.cleanups, cleanUp) }

func (p *probe) cleanUp() {
	for _, cleanUp := range p.cleanups {
		defer cleanUp() // last first
	}
}

// within bounds a step, which the cause then names.
func within(ctx context.Context, limit time.Duration, failure string) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("%s in %v", failure, limit))
}
