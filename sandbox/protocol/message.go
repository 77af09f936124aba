// Package protocol defines everything that crosses the boundary between the
// trusted side and a worker, in either direction and on either transport.
//
// A [Message] is a versioned tagged union of plain values, coded as JSON
// with an annex for long chats (annex.go).
// [Decode] refuses a wrong version, an unknown type, a key that no struct here
// lists, and anything past the budgets in limits.go. Only maps such as
// [State.Vars] have keys of the user's choosing, and those are data.
//
// A conversation starts with the worker's [Hello]. Each [Request] is then
// answered by any number of [Progress] messages and one [Result] or [Refusal].
// The worker keeps its state, its VMs and what it has been sent between
// requests, so a request carries only what changed.
package protocol

import (
	"cmp"
	"errors"
	"fmt"
)

// Version is the protocol's version. Both ends come from one build, so any
// other number means a stale or foreign peer.
const Version = 1

// Type is the tag of a [Message]. It is also the key of the one payload.
type Type string

// The message types. Only a request travels towards the worker.
const (
	TypeHello    Type = "hello"
	TypeRequest  Type = "request"
	TypeProgress Type = "progress"
	TypeResult   Type = "result"
	TypeRefusal  Type = "refusal"
)

// Message is the one value that a transport carries.
type Message struct {
	Version int  `json:"v"`
	Type    Type `json:"type"`
	// ID numbers a request, and its answers repeat it. It is 0 in a hello and
	// in the refusal of a message that could not be read.
	ID int `json:"id,omitzero"`

	Hello    *Hello    `json:"hello,omitzero"`
	Request  *Request  `json:"request,omitzero"`
	Progress *Progress `json:"progress,omitzero"`
	Result   *Result   `json:"result,omitzero"`
	Refusal  *Refusal  `json:"refusal,omitzero"`
}

// Hello says that a worker is confined and ready.
type Hello struct {
	Confinement []Layer `json:"confinement,omitempty"`
}

// Layer is one means of confinement, as the worker found it.
type Layer struct {
	Name   string `json:"name"`
	Active bool   `json:"active"`
	// Detail says what the layer enforces or, if it is not active, why.
	Detail string `json:"detail"`
}

// Request asks for exactly one job.
type Request struct {
	Limits Limits `json:"limits,omitzero"`
	// Fresh makes the worker forget its state, VMs and definitions first.
	Fresh bool `json:"fresh,omitzero"`
	// State turns the state that the worker holds into this job's.
	State *Patch `json:"state,omitzero"`

	Lua    *LuaRequest    `json:"lua,omitzero"`
	Regex  *RegexRequest  `json:"regex,omitzero"`
	Expand *ExpandRequest `json:"expand,omitzero"`
	World  *WorldRequest  `json:"world,omitzero"`
	Check  *CheckRequest  `json:"check,omitzero"`
}

// Progress is what a running job has produced since the last such message.
// The trusted side keeps it, so it survives the worker's death.
type Progress struct {
	Log   []string     `json:"log,omitempty"`
	Texts []TextResult `json:"texts,omitempty"`
	At    *Place       `json:"at,omitzero"`
}

// Place is the work in hand.
type Place struct {
	// Step counts from 0. Each step has the whole time limit to itself.
	Step int `json:"step"`
	// Item is the rule, from 1 in the request's order, or 0 for none.
	Item int `json:"item,omitzero"`
}

// Result ends a job. The payload, if any, is the one that matches the request.
type Result struct {
	Error    *Failure  `json:"error,omitzero"`
	Warnings []Warning `json:"warnings,omitempty"`
	// State is what the job changed.
	State *Patch `json:"state,omitzero"`

	Lua    *LuaResult    `json:"lua,omitzero"`
	Regex  *RegexResult  `json:"regex,omitzero"`
	Expand *ExpandResult `json:"expand,omitzero"`
	World  *WorldResult  `json:"world,omitzero"`
	Check  *CheckResult  `json:"check,omitzero"`
}

// Refusal answers a message that the worker would not or could not act on.
type Refusal struct {
	Reason string `json:"reason"`
}

// patch returns the state's patch in a request or a result, or nil.
func (m *Message) patch() *Patch {
	return cmp.Or(cmp.Or(m.Request, new(Request)).State, cmp.Or(m.Result, new(Result)).State)
}

// job is what every kind of request payload provides.
type job interface {
	validate() error
	// steps is how many times the time limit may start.
	steps() int
}

// jobs lists the payloads that are set.
func (r *Request) jobs() []job {
	var jobs []job
	add := func(set bool, j job) {
		if set {
			jobs = append(jobs, j)
		}
	}
	add(r.Lua != nil, r.Lua)
	add(r.Regex != nil, r.Regex)
	add(r.Expand != nil, r.Expand)
	add(r.World != nil, r.World)
	add(r.Check != nil, r.Check)
	return jobs
}

// Steps is the number of steps in a valid request; see [Place.Step].
func (r *Request) Steps() int { return max(1, r.jobs()[0].steps()) }

// Validate reports why the request must not reach an engine. The error is a
// [*Failure] if the request is well formed but past a ceiling.
func (r *Request) Validate() error {
	jobs := r.jobs()
	if len(jobs) != 1 {
		return fmt.Errorf("a request needs exactly one job, not %d", len(jobs))
	}
	if err := r.Limits.Within(r.ceilings()); err != nil {
		return err
	}
	return jobs[0].validate()
}

// Answers reports why r cannot be the result of req.
func (r *Result) Answers(req *Request) error {
	for _, kind := range [][2]bool{
		{req.Lua != nil, r.Lua != nil},
		{req.Regex != nil, r.Regex != nil},
		{req.Expand != nil, r.Expand != nil},
		{req.World != nil, r.World != nil},
		{req.Check != nil, r.Check != nil},
	} {
		asked, given := kind[0], kind[1]
		if given && !asked || asked && !given && r.Error == nil {
			return errors.New("the result is not of the kind that was asked for")
		}
	}
	switch {
	case r.Regex != nil:
		return r.Regex.answers(req.Regex)
	case r.Expand != nil:
		return r.Expand.answers(req.Expand)
	case r.Check != nil:
		return r.Check.answers(req.Check)
	}
	return nil
}

func (m *Message) validate() error {
	if m.Version != Version {
		return fmt.Errorf("protocol version %d is not %d", m.Version, Version)
	}
	payloads := map[Type]bool{
		TypeHello:    m.Hello != nil,
		TypeRequest:  m.Request != nil,
		TypeProgress: m.Progress != nil,
		TypeResult:   m.Result != nil,
		TypeRefusal:  m.Refusal != nil,
	}
	if _, known := payloads[m.Type]; !known {
		return fmt.Errorf("unknown message type %.40q", m.Type)
	}
	for name, set := range payloads {
		if set != (name == m.Type) {
			return fmt.Errorf("a %s message must hold the key %[1]q and no other payload", m.Type)
		}
	}
	switch {
	case m.Request != nil:
		return m.Request.Validate()
	case m.Result != nil && m.Result.Error != nil:
		return m.Result.Error.validate()
	}
	return nil
}
