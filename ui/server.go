package ui

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/ui/glue"
)

// DefaultPort is the UI listener's port unless the user names another.
const DefaultPort = 8321

// ErrNoSandbox is wrapped by an error of [Start] that leaves scripts nowhere to run.
var ErrNoSandbox = errors.New("the sandbox cannot start")

// Options configures a [Server]. The zero value serves the current folder on
// any free ports.
type Options struct {
	// Dir is the studio folder: the only place where the page reads and writes.
	Dir string
	// Reader reads the files that the page opens.
	Reader card.Reader
	// Port is the UI listener's and SandboxPort the other's; 0 is any free one.
	Port, SandboxPort int
	// AllowDegraded lets the UI listener serve the Workers if the sandbox
	// listener cannot start. They then share the page's origin.
	AllowDegraded bool
	// Log receives warnings, and never the token or the launch key.
	Log io.Writer
}

// Server is the two listeners, which start and stop together.
type Server struct {
	// uiOrigin and sandboxOrigin are the same in degraded mode.
	uiOrigin, sandboxOrigin string
	// key admits a browser to the page, and token admits the page to the API.
	key, token string

	studio  *studio
	api     *http.ServeMux
	lines   sync.Map // the open relay lines, by their id
	log     *log.Logger
	stopped chan error

	mu       sync.Mutex
	cleanups []func() error
}

// Start opens both listeners on 127.0.0.1, and serves until [Server.Close].
func Start(opts Options) (*Server, error) {
	s := &Server{
		key:     rand.Text(),
		token:   rand.Text(),
		log:     log.New(cmp.Or(opts.Log, io.Discard), "vaude: ", 0),
		stopped: make(chan error, 2),
	}
	if err := s.start(opts); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Server) start(opts Options) (err error) {
	if s.studio, err = openStudio(cmp.Or(opts.Dir, "."), opts.Reader); err != nil {
		return fmt.Errorf("cannot use the studio folder: %w", err)
	}
	s.atClose(s.studio.root.Close)
	front, err := s.listen(opts.Port)
	if err != nil {
		return fmt.Errorf("%w\nIf vaude is already running there, use its page. Otherwise pass another --port, or --port 0 for any free one", err)
	}
	bundle, err := glue.Load()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoSandbox, err)
	}

	s.uiOrigin, s.api = originOf(front), s.routes()
	back, err := s.listen(opts.SandboxPort)
	switch {
	case err == nil:
		s.sandboxOrigin = originOf(back)
		s.serve(back, s.sandboxHandler(bundle))
		s.serve(front, s.uiHandler(http.NotFoundHandler()))
	case opts.AllowDegraded:
		s.log.Printf("degraded mode, not isolated: the Workers share the page's origin, because the sandbox listener failed: %v", err)
		s.sandboxOrigin = s.uiOrigin
		s.serve(front, s.uiHandler(s.sandboxHandler(bundle)))
	default:
		return fmt.Errorf("%w: %w\nWith --allow-degraded, scripts run on the page's own origin, which is not isolated", ErrNoSandbox, err)
	}
	return nil
}

func (s *Server) listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp4", "127.0.0.1:"+strconv.Itoa(port))
	if cause, ok := errors.AsType[*os.SyscallError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot listen on port %d: %w", port, err)
	}
	s.atClose(listener.Close)
	return listener, nil
}

// originOf writes a listener's origin as a browser does, without HTTP's own port.
func originOf(listener net.Listener) string {
	return "http://" + strings.TrimSuffix(listener.Addr().String(), ":80")
}

func (s *Server) serve(listener net.Listener, handler http.Handler) {
	server := &http.Server{
		Handler:                      guarded(originOf(listener), handler),
		ErrorLog:                     s.log,
		ReadHeaderTimeout:            time.Minute,
		DisableGeneralOptionsHandler: true,
	}
	s.atClose(server.Close)
	go func() { s.stopped <- server.Serve(listener) }()
}

// URL is the one address that returns the page. It holds the launch key, so it
// must stay off command lines and out of records.
func (s *Server) URL() string { return s.uiOrigin + "/?key=" + s.key }

func (s *Server) degraded() bool { return s.sandboxOrigin == s.uiOrigin }

// Wait blocks until ctx ends or either listener stops, and then closes the server.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case err := <-s.stopped:
		if !errors.Is(err, http.ErrServerClosed) {
			return errors.Join(err, s.Close())
		}
	}
	return s.Close()
}

// Close stops both listeners and abandons any run. It may be called again.
func (s *Server) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; len(s.cleanups) > 0; s.cleanups = s.cleanups[:len(s.cleanups)-1] {
		if cause := s.cleanups[len(s.cleanups)-1](); !errors.Is(cause, net.ErrClosed) {
			err = errors.Join(err, cause)
		}
	}
	return err
}

func (s *Server) atClose(cleanup func() error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}
