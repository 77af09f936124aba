package session

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// fake is a worker that says what it is told to, and then hangs or dies.
type fake struct {
	says   []string
	death  error
	heard  []string
	closed chan struct{}
	once   sync.Once
}

const (
	hello = `{"v":1,"type":"hello","hello":{}}`
	logs  = `{"v":1,"type":"progress","id":1,"progress":{"log":["so far"]}}`
)

func result(id, body string) string {
	return `{"v":1,"type":"result","id":` + id + `,"result":{` + body + `}}`
}

func newFake(death error, says ...string) *fake {
	return &fake{says: says, death: death, closed: make(chan struct{})}
}

func (f *fake) Send(message []byte) error {
	f.heard = append(f.heard, string(message))
	return nil
}

func (f *fake) Receive() ([]byte, error) {
	if len(f.says) > 0 {
		next := f.says[0]
		f.says = f.says[1:]
		return []byte(next), nil
	}
	if f.death != nil {
		return nil, f.death
	}
	<-f.closed
	return nil, io.EOF
}

func (f *fake) Close() error {
	f.once.Do(func() { close(f.closed) })
	return nil
}

func (f *fake) killed() bool {
	select {
	case <-f.closed:
		return true
	default:
		return false
	}
}

func over(workers ...*fake) *Session {
	return New(func() (Conn, error) {
		if len(workers) == 0 {
			return nil, errors.New("no such file")
		}
		next := workers[0]
		workers = workers[1:]
		return next, nil
	})
}

var script = &protocol.Script{Source: "the source"}

func luaJob(state *protocol.State) Job {
	return Job{Request: protocol.Request{Lua: &protocol.LuaRequest{Script: script}}, State: state}
}

func TestKilledJobKeepsItsLogAndTheNextOneRuns(t *testing.T) {
	for kind, death := range map[protocol.Kind]error{protocol.KindTimeout: nil, protocol.KindMemory: ErrOutOfMemory} {
		stuck, next := newFake(death, hello, logs), newFake(nil, hello, result("2", `"lua":{}`))
		s, job := over(stuck, next), luaJob(nil)
		if death == nil {
			job.Limits.TimeoutMS = 1
		}
		reply, err := s.Do(t.Context(), job)
		if err != nil || reply.Error.Kind != kind || !slices.Equal(reply.Log, []string{"so far"}) || !stuck.killed() {
			t.Fatalf("%s: got %+v, %v", kind, reply, err)
		}
		if reply, err = s.Do(t.Context(), luaJob(nil)); err != nil || reply.Error != nil || !strings.Contains(next.heard[0], script.Source) {
			t.Errorf("after a %s: got %+v, %v for %s", kind, reply, err, next.heard)
		}
	}
}

func TestWorkerIsNotBelieved(t *testing.T) {
	flood := `{"v":1,"type":"progress","id":1,"progress":{"log":[""` + strings.Repeat(`,""`, protocol.MaxLogLines) + `]}}`
	for want, says := range map[string][]string{
		"to start: EOF":            {},
		"first message was":        {logs},
		"EOF":                      {hello, logs},
		"unexpected hello":         {hello, hello},
		"unexpected result":        {hello, result("7", `"lua":{}`)},
		"not of the kind":          {hello, result("1", ``)},
		`"token"`:                  {hello, result("1", `"lua":{},"token":""`)},
		"past the end of a list":   {hello, result("1", `"lua":{},"state":{"chat":{"at":5,"remove":0}}`)},
		"progress does not fit":    {hello, `{"v":1,"type":"progress","id":1,"progress":{"at":{"step":1}}}`},
		"limit of 10000 lines":     {hello, flood},
		"refused the request: why": {hello, `{"v":1,"type":"refusal","refusal":{"reason":"why"}}`},
	} {
		worker := newFake(io.EOF, says...)
		_, err := over(worker).Do(t.Context(), luaJob(nil))
		if !errors.Is(err, ErrWorker) || !strings.Contains(err.Error(), want) || !worker.killed() {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNoWorkerIsAnError(t *testing.T) {
	if _, err := over().Do(t.Context(), luaJob(nil)); !errors.Is(err, ErrWorker) {
		t.Errorf("got %v", err)
	}
}

func TestJobPastACeilingIsNeverSent(t *testing.T) {
	worker, state := newFake(nil, hello), protocol.NewState()
	state.Chat = make([]protocol.ChatMessage, protocol.MaxMessages+1)
	reply, err := over(worker).Do(t.Context(), luaJob(state))
	if err != nil || reply.Error.Kind != protocol.KindLimit || len(worker.heard) > 0 {
		t.Errorf("got %+v, %v", reply.Error, err)
	}
}

func TestCancelKillsTheWorker(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	worker, job := newFake(nil, hello, logs), luaJob(nil)
	job.OnProgress = func(*Reply) { cancel() }
	if _, err := over(worker).Do(ctx, job); !errors.Is(err, context.Canceled) || !worker.killed() {
		t.Errorf("got %v", err)
	}
}

func TestLaterRequestsCarryOnlyWhatChanged(t *testing.T) {
	worker := newFake(nil, hello, result("1", `"lua":{},"state":{"vars":{"set":{"hp":"9"}}}`), result("2", `"lua":{}`))
	s, state := over(worker), protocol.NewState()
	state.Note = "the note"
	reply, err := s.Do(t.Context(), luaJob(state))
	if err != nil || reply.State.Vars["hp"] != "9" || len(state.Vars) > 0 {
		t.Fatalf("got %+v, %v; the caller's state is %+v", reply, err, state)
	}
	reply.State.Vars["mp"] = "3"
	if _, err := s.Do(t.Context(), luaJob(reply.State)); err != nil {
		t.Fatal(err)
	}
	want := `{"v":1,"type":"request","id":2,"request":{"state":{"vars":{"set":{"mp":"3"}}},"lua":{"script":{"ref":1},"index":0}}}`
	if worker.heard[1] != want {
		t.Errorf("got  %s\nwant %s", worker.heard[1], want)
	}
}
