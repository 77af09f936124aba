package lua

import (
	"cmp"
	"iter"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// frame is a call in progress. Only a Lua function's has a site, and only a Go
// function's needs to say which it is.
type frame struct {
	function *Function
	site     *site
}

// frames yields the calls that a script knows of, innermost first.
func (t *Thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		at, level, more := t.at, 0, true
		for i := len(t.calls) - 1; i >= 0 && more; i-- {
			switch fn := t.calls[i].function; {
			case fn == nil:
				level, more = t.loweredSites(level, at, func(s *site) bool { return yield(frame{site: s}) })
			case fn.IsGo():
				more = yield(frame{function: fn})
			default:
				more = yield(frame{site: cmp.Or(at, fn.body.entry)})
			}
			at = t.calls[i].from
		}
	}
}

// frameAt returns a frame by Lua's levels: 0 is running, and 1 called it.
func (t *Thread) frameAt(level int) frame {
	replaced := false
	for f := range t.frames() {
		if replaced && f.site != nil && f.site.tail {
			continue
		}
		replaced = f.site != nil
		if level--; level < 0 {
			return f
		}
	}
	return frame{}
}

// maxFrames bounds a look at the stack, since reaching a frame takes time in
// proportion to its level.
const maxFrames = 20

// sites yields the innermost places in Lua code.
func (t *Thread) sites() iter.Seq[*site] {
	return func(yield func(*site) bool) {
		seen := 0
		for f := range t.frames() {
			if seen++; seen > maxNesting+maxFrames || f.site != nil && !yield(f.site) {
				return
			}
		}
	}
}

func (t *Thread) innermostSite() *site {
	for s := range t.sites() {
		return s
	}
	return nil
}

// Where returns "name:line: " for the function at a level, where 1 is the caller
// of the running function. It is empty unless that is Lua code.
func (t *Thread) Where(level int) string {
	if level > maxNesting {
		return ""
	}
	return t.frameAt(level).site.position()
}

// Line returns the line of the author's script that t is running, or 0. Code that
// came from load is not the author's script.
func (t *Thread) Line() int {
	for s := range t.sites() {
		if !s.function.chunk.loaded {
			return s.line
		}
	}
	return 0
}

// Script returns the chunk of the [Thread.Line], or nil.
func (t *Thread) Script() *Chunk {
	for s := range t.sites() {
		if !s.function.chunk.loaded {
			return s.function.chunk
		}
	}
	return nil
}

// Stack returns the innermost calls in the author's script.
func (t *Thread) Stack() []protocol.Frame {
	stack, _ := t.trace()
	return stack
}

func (t *Thread) trace() (stack []protocol.Frame, script string) {
	for s := range t.sites() {
		if chunk := s.function.chunk; !chunk.loaded && !chunk.library {
			script = cmp.Or(script, chunk.name)
			if stack = append(stack, protocol.Frame{Function: s.function.name(), Line: s.line}); len(stack) == maxFrames {
				break
			}
		}
	}
	return stack, script
}

// calledAs returns the name by which the running function was called or, failing
// that, its name in a loaded module.
func (t *Thread) calledAs() (name string, isMethod bool) {
	if s := t.frameAt(1).site; s != nil && s.operands[0].kind != "" {
		return s.operands[0].name, s.operands[0].kind == "method"
	}
	running := t.frameAt(0).function
	for module, library := range t.vm.Loaded.All() {
		fields, ok := library.(*Table)
		if !ok {
			continue
		}
		for key, v := range fields.All() {
			switch {
			case v != running:
			case fields == t.vm.Globals || t.IsLuau():
				return key.String(), false
			default:
				return module.String() + "." + key.String(), false
			}
		}
	}
	return "?", false
}
