package ui

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/report"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// orderTime is how long the page may take to read one order.
const orderTime = 30 * time.Second

// order is one line of a run's response; see the package comment.
type order struct {
	Type   string `json:"type"`
	Line   string `json:"line,omitzero"`
	Kind   string `json:"kind,omitzero"`
	Text   string `json:"text,omitzero"`
	Result any    `json:"result,omitzero"`
}

// relay is the open response through which one run reaches the page's Workers.
type relay struct {
	ctx   context.Context
	lines *sync.Map

	mu sync.Mutex
	w  http.ResponseWriter
}

// relayed answers a request by running job on the Workers of the page that made
// it. If the page goes away, job's context ends.
func (s *Server) relayed(w http.ResponseWriter, r *http.Request, job func(context.Context, bench.Workers) (any, error)) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	ctx, cancel := context.WithCancel(r.Context())
	page := &relay{ctx: ctx, lines: &s.lines, w: w}
	defer func() {
		page.mu.Lock()
		defer page.mu.Unlock()
		cancel()
	}()

	// The sessions are left open: the page keeps their Workers for its next run.
	result, err := job(ctx, bench.Workers{Lua: session.New(page.dial("lua")), Regex: session.New(page.dial("regex"))})
	last := order{Type: "result", Result: result}
	if err != nil {
		last = order{Type: "error", Text: err.Error()}
	}
	_ = page.write(last) // a page that has gone needs no answer
}

func (p *relay) write(o order) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.ctx.Err(); err != nil {
		return err
	}
	response := http.NewResponseController(p.w)
	return errors.Join(
		response.SetWriteDeadline(time.Now().Add(orderTime)),
		report.JSON(p.w, o),
		response.Flush(),
		response.SetWriteDeadline(time.Time{}))
}

func (p *relay) dial(kind string) session.Dial {
	return func() (session.Conn, error) {
		l := &line{page: p, id: rand.Text(), inbox: make(chan []byte)}
		l.ctx, l.end = context.WithCancelCause(p.ctx)
		p.lines.Store(l.id, l)
		context.AfterFunc(l.ctx, func() { p.lines.Delete(l.id) })
		return l, p.write(order{Type: "open", Line: l.id, Kind: kind})
	}
}

// line is a [session.Conn] to one of the page's Workers.
type line struct {
	page  *relay
	id    string
	inbox chan []byte
	// ctx ends with the Worker or the run, and its cause says why.
	ctx    context.Context
	end    context.CancelCauseFunc
	killed sync.Once
}

func (l *line) Send(message []byte) error {
	return l.page.write(order{Type: "send", Line: l.id, Text: string(message)})
}

func (l *line) Receive() ([]byte, error) {
	select {
	case message := <-l.inbox:
		return message, nil
	case <-l.ctx.Done():
		return nil, context.Cause(l.ctx)
	}
}

func (l *line) Close() (err error) {
	l.killed.Do(func() {
		l.end(errors.New("it was terminated"))
		err = l.page.write(order{Type: "kill", Line: l.id})
	})
	return err
}

// onLine finds the line that a request names. News of a line that has closed
// is normal, since a kill and a message can cross, and is dropped.
func (s *Server) onLine(handle func(*line, *http.Request)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if l, open := s.lines.Load(r.PathValue("line")); open {
			handle(l.(*line), r)
		}
		w.WriteHeader(http.StatusNoContent)
	}
}

// deliver hands a batch of the Worker's messages to the session, as fast as that
// takes them.
func (l *line) deliver(r *http.Request) {
	messages := bufio.NewScanner(r.Body)
	messages.Buffer(nil, protocol.MaxWire+len("\n"))
	for messages.Scan() {
		select {
		case l.inbox <- bytes.Clone(messages.Bytes()):
		case <-l.ctx.Done():
			return
		}
	}
	if err := messages.Err(); err != nil {
		l.end(fmt.Errorf("its messages did not arrive whole: %w", err))
	}
}

// bury ends the line with the cause of its Worker's death.
func (l *line) bury(r *http.Request) {
	var death struct {
		Cause       string `json:"cause"`
		OutOfMemory bool   `json:"outOfMemory"`
	}
	switch err := decode(r, &death); {
	case err != nil:
		l.end(err)
	case death.OutOfMemory:
		l.end(session.ErrOutOfMemory)
	default:
		l.end(fmt.Errorf("%.500s", death.Cause))
	}
}
