package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	// grace lets a worker stop by itself, and say where it was, before the kill.
	grace = 200 * time.Millisecond
	// codingTime is allowed on top for each MiB that the worker has to decode,
	// or may have to encode, outside its own clock.
	codingTime = 100 * time.Millisecond
)

// Job is one request and its surroundings.
type Job struct {
	// Request needs only its payload and any lowered limits. Its scripts and
	// rule sets must not change afterwards; see [protocol.Definitions].
	protocol.Request
	// State is the chat to run in, or nil for an empty one. It is not changed.
	State *protocol.State
	// OnProgress, if set, sees the reply each time it has grown.
	OnProgress func(*Reply)
}

// Reply is all that came of a job. If the worker had to be killed, or the job
// was past a ceiling before it began, it has an Error and no payload.
type Reply struct {
	protocol.Result
	// State is the chat afterwards, and the caller's to keep.
	State *protocol.State
	Log   []string
	Texts []protocol.TextResult
	// At is the last place that the worker reported.
	At protocol.Place
}

// Do runs a job. A fault of the script or rules, ceilings included, is in the
// reply. An error is ctx's, wraps [ErrWorker], or says that the job is malformed.
func (s *Session) Do(ctx context.Context, job Job) (*Reply, error) {
	job.State = cmp.Or(job.State, protocol.NewState())
	reply := &Reply{State: job.State.Clone()}
	err := s.run(ctx, &job, reply)
	if failure, ok := errors.AsType[*protocol.Failure](err); ok {
		reply.Result = protocol.Result{Error: failure}
	} else if err != nil {
		return nil, err
	}
	return reply, nil
}

func (s *Session) run(ctx context.Context, job *Job, reply *Reply) error {
	if err := cmp.Or(job.Validate(), job.State.Validate()); err != nil {
		return err
	}
	s.Warm()
	request, err := s.encode(job)
	if err != nil {
		s.Reset()
		return err
	}
	limits := job.InForce()
	allowed := limits.Timeout() + grace + codingTime*time.Duration((len(request)+job.State.Size())/protocol.MiB)
	if s.hello == nil {
		if err := s.start(ctx, request); err != nil {
			return err
		}
		request = nil
	}

	guard := watch(ctx, s.conn, allowed)
	s.send(request)
	err = s.converse(job, reply, func() { guard.restart(allowed) })
	killed := guard.release()
	if killed || err != nil {
		s.Close()
	}
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case killed:
		return limits.TimeFailure()
	case errors.Is(err, ErrOutOfMemory):
		return limits.MemoryFailure()
	}
	return fmt.Errorf("%w: %s", ErrWorker, err.Error())
}

// encode writes the job as a difference from what the worker holds.
func (s *Session) encode(job *Job) ([]byte, error) {
	req := s.definitions.Shorten(&job.Request)
	req.Fresh = s.state == nil
	req.State = protocol.Diff(cmp.Or(s.state, protocol.NewState()), job.State)
	s.lastID++
	return protocol.Encode(&protocol.Message{Type: protocol.TypeRequest, ID: s.lastID, Request: req})
}

// converse fills in the reply. It calls nextStep when the
// worker starts a later step, which can happen only as often as there are steps.
func (s *Session) converse(job *Job, reply *Reply, nextStep func()) error {
	var log protocol.LogBudget
	for {
		m, err := s.receive()
		switch {
		case err != nil:
			return err
		case m.Refusal != nil:
			return fmt.Errorf("it refused the request: %.2000s", m.Refusal.Reason)
		case m.ID != s.lastID || m.Progress == nil && m.Result == nil:
			return fmt.Errorf("it sent an unexpected %s message", m.Type)
		case m.Result != nil:
			return s.accept(job, m.Result, reply)
		}
		step := reply.At.Step
		if err := reply.add(m.Progress, job, &log); err != nil {
			return err
		}
		if reply.At.Step > step {
			nextStep()
		}
		if job.OnProgress != nil {
			job.OnProgress(reply)
		}
	}
}

func (r *Reply) add(p *protocol.Progress, job *Job, log *protocol.LogBudget) error {
	for _, line := range p.Log {
		if failure := log.Add(line); failure != nil {
			return failure
		}
	}
	at := *cmp.Or(p.At, &r.At)
	if at.Step < r.At.Step || at.Step >= job.Steps() || at.Item < 0 || len(r.Texts)+len(p.Texts) > job.texts() {
		return errors.New("its progress does not fit the request")
	}
	r.Log, r.Texts, r.At = append(r.Log, p.Log...), append(r.Texts, p.Texts...), at
	return nil
}

// texts is the number of [protocol.TextResult]s that the job calls for.
func (j *Job) texts() int {
	if j.Regex == nil {
		return 0
	}
	return j.Regex.Results()
}

func (s *Session) accept(job *Job, result *protocol.Result, reply *Reply) error {
	if err := result.Answers(&job.Request); err != nil {
		return err
	}
	if result.Error == nil && len(reply.Texts) != job.texts() {
		return errors.New("it left out a text")
	}
	state, err := result.State.Apply(job.State)
	if err != nil {
		return err
	}
	reply.Result, s.state = *result, state
	if result.State != nil {
		reply.State = state.Clone()
	}
	return nil
}
