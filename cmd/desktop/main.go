//go:build windows

// Command desktop is Vaude.exe: the workshop's two listeners, and a WebView2
// window on their page. It has no console, so it speaks in message boxes, unless
// a flag shows that a program started it.
//
// Scripts run in the page's Workers, so this program holds no engine but glue.wasm.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/wailsapp/go-webview2/webviewloader"
	"golang.org/x/sys/windows"

	"github.com/vaude-bench/vaude/bench/build"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/ui"
)

var errNoRuntime = errors.New("this computer has no WebView2 runtime")

type options struct {
	ui.Options
	noOpen bool
	// debugPort is negative unless the user has asked for one.
	debugPort int
	dataDir   string
}

func (o *options) unattended() bool { return o.noOpen || o.debugPort >= 0 }

func main() {
	cobra.MousetrapHelpText = "" // otherwise cobra refuses to start from Explorer
	opts := &options{Options: ui.Options{Log: os.Stderr}}
	if err := newCmd(opts).Execute(); err != nil {
		os.Exit(opts.complain(err))
	}
}

// newCmd takes the arguments of `vaude ui`, with or without the word.
func newCmd(opts *options) *cobra.Command {
	root := &cobra.Command{
		Use:           "Vaude.exe [DIR]",
		Short:         "Open the workshop in a window",
		Long:          "Open the workshop in a window. DIR is the studio folder, by default Vaude in Documents.",
		Example:       `  Vaude.exe my-cards`,
		Version:       build.Version(),
		Args:          cobra.MaximumNArgs(1),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Dir, err = studio(args); err != nil {
				return err
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			return run(ctx, opts)
		},
	}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(&cobra.Command{Use: "ui [DIR]", Short: root.Short, Example: root.Example, Args: root.Args, RunE: root.RunE})
	flags := root.PersistentFlags()
	flags.IntVar(&opts.Port, "port", ui.DefaultPort, "the page's `port` on 127.0.0.1, or 0 for any")
	flags.BoolVar(&opts.noOpen, "no-open", false, "print the address, and open no window")
	flags.BoolVar(&opts.AllowDegraded, "allow-degraded", false, "if the sandbox listener cannot start, go on without isolation")
	flags.IntVar(&opts.debugPort, "debug-port", -1, "let any local program drive the window through this DevTools `port`, or 0 for any")
	flags.StringVar(&opts.dataDir, "data-dir", "", "the `folder` of the window's profile (default Vaude in the local application data)")
	return root
}

// studio does not default to the current folder, which Explorer sets to wherever the file was saved.
func studio(args []string) (string, error) {
	if len(args) > 0 {
		return args[0], nil
	}
	return ownFolder(windows.FOLDERID_Documents)
}

func ownFolder(in *windows.KNOWNFOLDERID) (string, error) {
	parent, err := windows.KnownFolderPath(in, windows.KF_FLAG_CREATE)
	if err != nil {
		return "", err
	}
	folder := filepath.Join(parent, "Vaude")
	return folder, os.MkdirAll(folder, 0o700)
}

func run(ctx context.Context, opts *options) error {
	// No runtime is an empty version, and a broken one is as good as none.
	version, _ := webviewloader.GetAvailableCoreWebView2BrowserVersionString("")
	if version == "" && opts.debugPort >= 0 && !opts.noOpen {
		return errNoRuntime
	}
	server, err := ui.Start(opts.Options)
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Println(server.URL())
	switch {
	case opts.noOpen:
		return server.Wait(ctx)
	case version == "":
		return inBrowser(server)
	}
	go func() {
		if err := server.Wait(ctx); err != nil {
			os.Exit(opts.complain(err))
		}
		os.Exit(0)
	}()
	return showWindow(server.URL(), opts)
}

// inBrowser stands in for the window. Its message box is the way to stop the listeners.
func inBrowser(server *ui.Server) error {
	const notice = "This computer has no WebView2 runtime, so the workshop opens in your browser."
	fmt.Fprintln(os.Stderr, notice)
	if err := server.OpenBrowser(); err != nil {
		return fmt.Errorf("%w, and %w", errNoRuntime, err)
	}
	messageBox(notice+"\n\nLeave this message open while you work. OK stops the workshop.", windows.MB_ICONINFORMATION)
	return nil
}

// complain reports an error, and returns the exit status that `vaude ui` would have.
func (o *options) complain(err error) int {
	fmt.Fprintln(os.Stderr, "vaude:", report.Safe(err.Error()))
	if !o.unattended() {
		messageBox(report.Safe(err.Error()), windows.MB_ICONERROR)
	}
	if errors.Is(err, errNoRuntime) || errors.Is(err, errWebView) || errors.Is(err, ui.ErrNoSandbox) {
		return 3
	}
	return 2
}
