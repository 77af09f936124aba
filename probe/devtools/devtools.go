// Package devtools speaks the DevTools protocol to every target of a tab, over
// one of chromedp's transports.
//
// chromedp's own contexts attach to a frame or Worker only once it runs. The
// probe must get there before its first line does, and for that it needs the
// sessions that the browser attaches by itself, which chromedp drops.
package devtools

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"
)

// ErrGone is the error of a call whose target, or whole browser, has ended.
var ErrGone = errors.New("the browser or one of its targets has gone")

// Conn is a connection to a browser.
type Conn struct {
	// Browser takes the commands that are for no one target.
	Browser *Session

	transport chromedp.Transport
	writing   sync.Mutex

	mu       sync.Mutex
	lastID   int64
	waiting  map[int64]chan *cdproto.Message
	sessions map[target.SessionID]*Session
	listener Listener
}

// Listener hears each event in order. It must not wait for a call.
type Listener func(from *Session, event Event)

// Event is an event that is still encoded; see [On].
type Event struct{ message *cdproto.Message }

// Session is the line to one target.
type Session struct {
	// Type is the target's, such as "page", "iframe" or "worker".
	Type string

	conn *Conn
	id   target.SessionID
	// life ends with the target, or with the one that it was found through.
	life context.Context
	end  context.CancelFunc
}

// Connect starts reading from the transport, until that is closed.
func Connect(transport chromedp.Transport) *Conn {
	c := &Conn{transport: transport, waiting: map[int64]chan *cdproto.Message{}, listener: func(*Session, Event) {}}
	c.Browser = &Session{conn: c}
	c.Browser.life, c.Browser.end = context.WithCancel(context.Background())
	c.sessions = map[target.SessionID]*Session{"": c.Browser}
	go c.read()
	return c
}

// Done is closed when the browser has gone.
func (c *Conn) Done() <-chan struct{} { return c.Browser.life.Done() }

// Listen replaces the listener.
func (c *Conn) Listen(listener Listener) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.listener = listener
}

// Attach opens a session with a target.
func (c *Conn) Attach(ctx context.Context, id target.ID) (*Session, error) {
	attached, err := Call(ctx, c.Browser, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		return nil, err
	}
	if s := c.Session(attached.SessionID); s != nil {
		return s, nil
	}
	return nil, ErrGone
}

// Detach closes a session that [Conn.Attach] opened, and leaves its target running.
func (c *Conn) Detach(s *Session) {
	Post(c.Browser, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.id})
}

// Session returns the session that the browser has announced under id, or nil.
func (c *Conn) Session(id target.SessionID) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sessions[id]
}

func (c *Conn) read() {
	defer c.Browser.end()
	for {
		message := new(cdproto.Message)
		if c.transport.Read(c.Browser.life, message) != nil {
			return
		}
		if from, listener := c.route(message); from != nil {
			listener(from, Event{message})
		}
	}
}

// route delivers a reply. For an event it returns the session and the listener.
func (c *Conn) route(message *cdproto.Message) (*Session, Listener) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if reply, ok := c.waiting[message.ID]; ok {
		delete(c.waiting, message.ID)
		reply <- message
	}
	from := c.sessions[message.SessionID]
	if from == nil || message.Method == "" {
		return nil, nil
	}
	On(Event{message}, target.AttachedToTarget, func(e target.EventAttachedToTarget) {
		s := &Session{Type: e.TargetInfo.Type, conn: c, id: e.SessionID}
		s.life, s.end = context.WithCancel(from.life)
		c.sessions[s.id] = s
	})
	On(Event{message}, target.DetachedFromTarget, func(e target.EventDetachedFromTarget) {
		if s := c.sessions[e.SessionID]; s != nil {
			s.end()
		}
	})
	On(Event{message}, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { from.end() })
	return from, c.listener
}

// On calls handle if the event is of the given kind.
func On[E any](event Event, kind cdp.Event[E], handle func(E)) {
	if string(event.message.Method) != kind.Method {
		return
	}
	var params E
	if json.Unmarshal(event.message.Params, &params, chromedp.DefaultUnmarshalOptions) == nil {
		handle(params)
	}
}

// Gone reports whether the session's target has ended.
func (s *Session) Gone() bool { return s.life.Err() != nil }

// Call sends a command and waits for its result.
func Call[P, R any](ctx context.Context, s *Session, command cdp.Command[P, R], params P) (result R, err error) {
	reply := make(chan *cdproto.Message, 1)
	if err := s.send(command.Method, params, reply); err != nil {
		return result, err
	}
	select {
	case message := <-reply:
		if message.Error != nil {
			return result, fmt.Errorf("%s: %w", command.Method, message.Error)
		}
		return result, json.Unmarshal(message.Result, &result, chromedp.DefaultUnmarshalOptions)
	case <-s.life.Done():
		return result, ErrGone
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
}

// Post sends a command and does not wait: a target that is held at its start
// answers few of them. A target takes its commands in order.
func Post[P, R any](s *Session, command cdp.Command[P, R], params P) {
	_ = s.send(command.Method, params, nil) // the next call finds a broken connection
}

func (s *Session) send(method string, params any, reply chan *cdproto.Message) error {
	encoded, err := json.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	c := s.conn
	c.mu.Lock()
	c.lastID++
	message := &cdproto.Message{ID: c.lastID, SessionID: s.id, Method: cdproto.MethodType(method), Params: encoded}
	if reply != nil {
		c.waiting[message.ID] = reply
	}
	c.mu.Unlock()

	c.writing.Lock()
	defer c.writing.Unlock()
	if c.transport.Write(s.life, message) != nil {
		return ErrGone
	}
	return nil
}
