// Package session is the trusted side of a conversation with a worker, on any
// transport.
//
// A [Session] validates what it sends and what comes back, keeps the job's
// progress, kills a worker at its deadline, and starts another for the next
// request. It parses and runs nothing that a user wrote.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Conn is a transport to one running worker.
type Conn interface {
	// Send delivers one encoded message.
	Send(message []byte) error
	// Receive waits for the next one. It returns [ErrOutOfMemory] if the
	// system ended the worker at its memory limit.
	Receive() ([]byte, error)
	// Close kills the worker and makes Send and Receive return. It may be
	// called again, and from another goroutine.
	Close() error
}

// Dial starts a worker.
type Dial func() (Conn, error)

// ErrOutOfMemory is how a [Conn] reports a death at the memory limit.
var ErrOutOfMemory = errors.New("the worker ran out of memory")

// ErrWorker is wrapped by each error that means "could not measure": the worker
// did not start, died, or broke the protocol.
var ErrWorker = errors.New("the worker failed")

// startTime is how long a worker may take to say hello.
const startTime = 20 * time.Second

// Session talks to one worker at a time. It is not safe for concurrent use.
type Session struct {
	dial Dial
	conn Conn
	// hello is nil until conn's worker has greeted.
	hello  *protocol.Hello
	lastID int

	// What the worker holds. A nil state makes the next request a fresh one.
	state       *protocol.State
	definitions protocol.Definitions
}

// New returns a session that has started no worker yet.
func New(dial Dial) *Session { return &Session{dial: dial} }

// Warm starts the worker without waiting for it, so that it gets ready while
// the caller reads its input. A failure shows at the next request.
func (s *Session) Warm() { _ = s.connect() }

// Reset makes the next request start with no VM left from earlier ones.
func (s *Session) Reset() { s.state, s.definitions = nil, protocol.Definitions{} }

// Dismiss starts what Close finishes. A process takes a while to go, in which
// the caller can print its result.
func (s *Session) Dismiss() {
	if process, ok := s.conn.(interface{ Dismiss() }); ok {
		process.Dismiss()
	}
}

// Close kills the worker. A later request starts another.
func (s *Session) Close() {
	if s.conn != nil {
		_ = s.conn.Close() // the worker is gone either way
	}
	s.conn, s.hello = nil, nil
	s.Reset()
}

// Hello returns the worker's greeting, after starting it if need be.
func (s *Session) Hello(ctx context.Context) (*protocol.Hello, error) {
	if s.hello != nil {
		return s.hello, nil
	}
	err := s.start(ctx, nil)
	return s.hello, err
}

// start waits for a new worker's hello. The first request, if any, goes ahead,
// so that the worker finds it as soon as it is confined.
func (s *Session) start(ctx context.Context, request []byte) error {
	err := s.greet(ctx, request)
	if err == nil {
		return nil
	}
	s.Close()
	return cmp.Or(ctx.Err(), fmt.Errorf("%w to start: %s", ErrWorker, err.Error()))
}

func (s *Session) connect() error {
	if s.conn != nil {
		return nil
	}
	conn, err := s.dial()
	if err == nil {
		s.conn = conn
	}
	return err
}

func (s *Session) greet(ctx context.Context, request []byte) error {
	if err := s.connect(); err != nil {
		return err
	}
	guard := watch(ctx, s.conn, startTime)
	s.send(request)
	protocol.Prepare()
	m, err := s.receive()
	switch {
	case guard.release():
		return fmt.Errorf("no answer in %v", startTime)
	case err != nil:
		return err
	case m.Hello == nil:
		return fmt.Errorf("its first message was a %s", m.Type)
	}
	s.hello = m.Hello
	return nil
}

// send leaves errors to receive, which knows why a worker died while reading.
func (s *Session) send(request []byte) {
	if request != nil {
		_ = s.conn.Send(request)
	}
}

func (s *Session) receive() (*protocol.Message, error) {
	data, err := s.conn.Receive()
	if err != nil {
		return nil, err
	}
	return protocol.Decode(data)
}

// guard kills a worker at a deadline, or when a context ends.
type guard struct {
	timer  *time.Timer
	detach func() bool
	fired  bool
}

func watch(ctx context.Context, conn Conn, limit time.Duration) *guard {
	kill := func() { _ = conn.Close() }
	return &guard{timer: time.AfterFunc(limit, kill), detach: context.AfterFunc(ctx, kill)}
}

// restart moves the deadline to limit from now.
func (g *guard) restart(limit time.Duration) {
	if !g.timer.Reset(limit) {
		g.fired = true
	}
}

// release ends the watch, and reports whether it killed the worker.
func (g *guard) release() (killed bool) {
	waiting, attached := g.timer.Stop(), g.detach()
	return g.fired || !waiting || !attached
}
