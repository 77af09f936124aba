package probe

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/probe/child"
	"github.com/vaude-bench/vaude/probe/watch"
)

var errNotAProgram = errors.New("is not a program that this system can start")

// launch starts the file, and measures it in its own window if it has one that can open here.
func (p *probe) launch(ctx context.Context, file program) (*watch.Tab, error) {
	if file.windowed && hasWebView2() {
		return p.launchWindow(ctx, file)
	}
	printed, err := p.start(file, "--no-open")
	if err != nil {
		return nil, err
	}
	// The host starts while the browser does.
	tab, err := p.headless(ctx)
	if err == nil {
		p.host.URL, err = p.awaitAddress(ctx, printed)
	}
	return tab, err
}

// launchWindow has the file open its window with a new profile. Only the file is
// told of that folder, so a DevTools port that is announced there is its own.
func (p *probe) launchWindow(ctx context.Context, file program) (*watch.Tab, error) {
	profile, err := p.throwaway("vaude-window-")
	if err != nil {
		return nil, err
	}
	printed, err := p.start(file, "--debug-port", "0", "--data-dir", profile)
	if err != nil {
		return nil, err
	}
	if p.host.URL, err = p.awaitAddress(ctx, printed); err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, 2*p.Patience, "the window did not open its debugging port and show the page")
	defer cancel()
	var port int
	var path string
	if err := watch.Until(ctx, func() bool {
		announced, _ := os.ReadFile(filepath.Join(profile, "EBWebView", "DevToolsActivePort"))
		_, err := fmt.Sscan(string(announced), &port, &path)
		return err == nil
	}); err != nil {
		return nil, err
	}
	conn, err := p.dial(ctx, port, path)
	if err != nil {
		return nil, err
	}
	p.record.Runtime.Own = true
	var shown hostPage
	if err := watch.Until(ctx, func() bool {
		shown, err = findPage(ctx, conn)
		return err == nil
	}); err != nil {
		return nil, err
	}
	return watch.Open(ctx, conn, shown.TargetID)
}

func (p *probe) throwaway(prefix string) (string, error) {
	folder, err := os.MkdirTemp("", prefix)
	if err == nil {
		p.atEnd(func() { _ = child.RemoveFolder(folder) }) // a leftover there changes no result
	}
	return folder, err
}

// start runs the file on an empty studio folder. If it ends, so does the probe.
func (p *probe) start(file program, flags ...string) (*output, error) {
	studio, err := p.throwaway("vaude-studio-")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(file.path, append([]string{"ui", studio, "--port", "0"}, flags...)...)
	if file.forWindows && runtime.GOOS != "windows" {
		if cmd, err = p.underWine(cmd, studio); err != nil {
			return nil, err
		}
	}
	printed := new(output)
	cmd.Stdout, cmd.Stderr = &printed.out, &printed.err
	process, err := child.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("%s %w: %w", p.Exe, errNotAProgram, errors.Unwrap(err))
	}
	p.atEnd(func() {
		process.Interrupt()
		process.Stop(2 * time.Second)
	})
	p.host.Log = printed.all
	go func() {
		status := process.Status()
		p.abort(fmt.Errorf("the host ended (%s)%s", status, printed.lastWords()))
	}()
	return printed, nil
}

func (p *probe) awaitAddress(ctx context.Context, printed *output) (address *url.URL, err error) {
	ctx, cancel := within(ctx, 2*p.Patience, "the host printed no address")
	defer cancel()
	if cause := watch.Until(ctx, func() bool {
		address, err = printed.address()
		return address != nil || err != nil
	}); cause != nil {
		return nil, fmt.Errorf("%w%s", cause, printed.lastWords())
	}
	return address, err
}

// underWine rewrites a command to run in the user's Wine prefix.
func (p *probe) underWine(cmd *exec.Cmd, studio string) (*exec.Cmd, error) {
	version, err := exec.Command("wine", "--version").Output()
	if err != nil {
		return nil, fmt.Errorf("%s is a Windows program: probe it on Windows, or install Wine and run `make wine` (%w)", p.Exe, err)
	}
	p.record.Runtime.Wine = strings.TrimPrefix(strings.TrimSpace(string(version)), "wine-")
	cmd = exec.Command("wine", cmd.Args...)
	cmd.Dir = studio // a path with no drive is on the current one
	cmd.Env = append(os.Environ(), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=")
	p.atEnd(func() {
		// Wine's server and services end by themselves, unless the user's other programs need them.
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		_ = exec.CommandContext(ctx, "wineserver", "--wait").Run()
	})
	return cmd, nil
}
