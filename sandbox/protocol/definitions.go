package protocol

import (
	"errors"
	"slices"
)

// Definitions lets a script or rule set cross the wire once. The sender numbers
// each one it has sent, and from then on sends only {"ref": number}. The worker
// gets the same pointer back each time, so an engine can cache by it.
//
// The sender knows a definition by its pointer, and must not change one that it
// has sent. Both ends start again at a [Request.Fresh].
type Definitions struct {
	scripts []*Script
	sets    []*RuleSet
}

// Shorten returns a copy of req in which each known definition is a reference.
func (d *Definitions) Shorten(req *Request) *Request {
	short, _ := rewrite(req,
		func(s *Script) *Script { return shorten(&d.scripts, s, func(n int) *Script { return &Script{Ref: n} }) },
		func(s *RuleSet) *RuleSet {
			return shorten(&d.sets, s, func(n int) *RuleSet { return &RuleSet{Ref: n} })
		})
	return short
}

// Resolve undoes [Definitions.Shorten], and validates the whole request.
func (d *Definitions) Resolve(req *Request) (*Request, error) {
	whole, ok := rewrite(req,
		func(s *Script) *Script { return resolve(&d.scripts, s, s.Ref) },
		func(s *RuleSet) *RuleSet { return resolve(&d.sets, s, s.Ref) })
	if !ok {
		return nil, errors.New("the request refers to a definition that was never sent")
	}
	return whole, whole.Validate()
}

func shorten[T any](known *[]*T, definition *T, ref func(int) *T) *T {
	if i := slices.Index(*known, definition); i >= 0 {
		return ref(i + 1)
	}
	*known = append(*known, definition)
	return definition
}

func resolve[T any](known *[]*T, definition *T, ref int) *T {
	switch {
	case ref == 0:
		*known = append(*known, definition)
		return definition
	case ref < 0 || ref > len(*known):
		return nil
	}
	return (*known)[ref-1]
}

// rewrite copies a valid request, with each definition passed through a
// function. It reports whether none of them gave nil.
func rewrite(req *Request, script func(*Script) *Script, set func(*RuleSet) *RuleSet) (*Request, bool) {
	out := *req
	switch {
	case req.Lua != nil:
		out.Lua = new(*req.Lua)
		out.Lua.Script = script(req.Lua.Script)
		return &out, out.Lua.Script != nil
	case req.Regex != nil:
		out.Regex = new(*req.Regex)
		out.Regex.Sets = slices.Clone(req.Regex.Sets)
		for i, s := range out.Regex.Sets {
			out.Regex.Sets[i] = set(s)
		}
		return &out, !slices.Contains(out.Regex.Sets, nil)
	}
	return &out, true
}
