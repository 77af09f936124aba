//go:build windows

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/wailsapp/go-webview2/pkg/edge"
	"golang.org/x/sys/windows"
)

var errWebView = errors.New("WebView2 failed")

// showWindow shows a URL until the window is closed. It must run on the main
// goroutine, which package edge locks to its COM thread.
func showWindow(url string, opts *options) (err error) {
	view := edge.NewChromium()
	if opts.dataDir == "" {
		view.DataPath, err = ownFolder(windows.FOLDERID_LocalAppData)
	} else {
		view.DataPath, err = filepath.Abs(opts.dataDir)
	}
	if err != nil {
		return err
	}
	// The loader clears the WEBVIEW2_ variables, so this is the only way to a port.
	if opts.debugPort >= 0 {
		view.AdditionalBrowserArgs = []string{fmt.Sprint("--remote-debugging-port=", opts.debugPort)}
	}
	// The library would exit with status 1 after this, and say nothing that a person sees.
	view.SetErrorCallback(func(err error) { os.Exit(opts.complain(fmt.Errorf("%w: %w", errWebView, err))) })

	ready := false
	window, err := createWindow(func(message uintptr) (handled bool) {
		if !ready {
			return message == wmClose // Embed would go on with no view
		}
		// The page works without either answer. Chromium.Focus would exit on an error.
		switch message {
		case wmSize:
			view.Resize()
		case wmMove:
			_ = view.NotifyParentWindowPositionChanged()
		case wmSetFocus:
			_ = view.GetController().MoveFocus(edge.COREWEBVIEW2_MOVE_FOCUS_REASON_PROGRAMMATIC)
		}
		return false
	})
	if err != nil {
		return err
	}
	view.Embed(window) // it returns once the view exists
	ready = true

	// The page talks to its listeners alone, so it gets no bridge to this process.
	settings, err := view.GetSettings()
	if err == nil {
		err = errors.Join(settings.PutIsWebMessageEnabled(false), settings.PutAreHostObjectsAllowed(false))
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errWebView, err)
	}
	view.Resize()
	view.Navigate(url)
	dispatchMessages()
	return nil
}
