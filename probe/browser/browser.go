// Package browser finds Chrome, Chromium or Edge and runs it headless, with a
// throwaway profile and no way off the loopback interface.
//
// [Launch] gives a chromedp context. [Start] gives the bare DevTools connection,
// which chromedp's own launcher keeps to itself. Either way the connection is a
// pair of pipes, not a port that another local user could reach.
package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/vaude-bench/vaude/probe/child"
)

const (
	startTime = time.Minute
	stopTime  = 5 * time.Second
)

// Launch starts the browser at path, or the one that [Find] finds if path is
// empty. It returns the chromedp context of an open tab, and a function that
// ends the browser. chromedp.NewContext on that context opens more tabs.
func Launch(ctx context.Context, path string) (tab context.Context, stop func(), err error) {
	conn, err := Start(ctx, path)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := chromedp.NewAllocatorContext(ctx, allocator{conn})
	tab, _ = chromedp.NewContext(ctx) // cancel covers it
	stop = func() {
		cancel()
		_ = conn.Close() // only a leftover temporary folder could be reported
	}
	if err := chromedp.Do(tab); err != nil {
		stop()
		return nil, nil, err
	}
	return tab, stop, nil
}

// allocator hands chromedp a browser that [Start] started.
type allocator struct{ conn chromedp.Transport }

func (a allocator) Allocate(ctx context.Context, opts ...chromedp.BrowserOption) (*chromedp.Browser, error) {
	return chromedp.NewBrowserTransport(ctx, a.conn, opts...)
}

func (allocator) Wait() {}

// Start starts the browser at path, or the one that [Find] finds if path is
// empty, and waits until it answers. Closing the connection ends the browser's
// processes and removes its profile.
func Start(ctx context.Context, path string) (chromedp.Transport, error) {
	if path == "" {
		var err error
		if path, err = Find(); err != nil {
			return nil, err
		}
	}
	profile, err := os.MkdirTemp("", "vaude-browser-")
	if err != nil {
		return nil, err
	}
	var output bytes.Buffer
	cmd := exec.Command(path, flags(profile)...)
	cmd.Stdout, cmd.Stderr = &output, &output
	// Crash reports and caches go below these, whatever the profile is.
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+profile, "XDG_CACHE_HOME="+filepath.Join(profile, "cache"))
	conn, err := connect(cmd, profile)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the browser: %w", err), os.RemoveAll(profile))
	}
	if err := conn.greet(ctx); err != nil {
		_ = conn.Close() // what the browser printed is the cause to report
		return nil, fmt.Errorf("%s did not start as a headless Chrome, Chromium or Edge (%s)\n%.2000s",
			path, conn.process.Status(), bytes.TrimSpace(output.Bytes()))
	}
	return conn, nil
}

func flags(profile string) []string {
	list := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + profile, "--window-size=1280,800",
		"--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain",
		"--disable-gpu", "--disable-extensions", "--disable-default-apps", "--disable-breakpad", "--mute-audio",
		"--disable-component-extensions-with-background-pages", "--disable-dev-shm-usage",
		// Timers keep their pace in a tab that nobody looks at.
		"--disable-background-timer-throttling", "--disable-renderer-backgrounding", "--disable-backgrounding-occluded-windows",
		// Nothing leaves the machine.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-proxy-server",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.*.*.*, EXCLUDE ::1, EXCLUDE localhost",
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // the browser refuses to start as root without it
	}
	return append(list, "about:blank")
}

// connection is the DevTools pipe of a browser that it owns.
type connection struct {
	*chromedp.PipeConn
	process *child.Process
	close   func() error
}

func connect(cmd *exec.Cmd, profile string) (*connection, error) {
	commandsIn, commandsOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commandsIn.Close()
	answersIn, answersOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, commandsOut.Close())
	}
	defer answersOut.Close()

	c := &connection{PipeConn: chromedp.NewPipeConn(answersIn, commandsOut)}
	if err = handOver(cmd, commandsIn, answersOut); err == nil {
		c.process, err = child.Start(cmd)
	}
	if err != nil {
		return nil, errors.Join(err, c.PipeConn.Close())
	}
	c.close = sync.OnceValue(func() error {
		err := c.PipeConn.Close() // the browser then tidies up and exits
		c.process.Stop(stopTime)
		return errors.Join(err, child.RemoveFolder(profile))
	})
	return c, nil
}

func (c *connection) Close() error { return c.close() }

// greet waits for the browser's first answer.
func (c *connection) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = c.Close() })() // ends the read below
	if err := c.Write(ctx, &cdproto.Message{ID: 1, Method: cdpbrowser.CommandGetVersion}); err != nil {
		return err
	}
	return c.Read(ctx, new(cdproto.Message))
}
