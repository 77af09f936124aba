package lua

import (
	"cmp"
	"iter"
	"reflect"

	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// frame is a call in progress. Only a Lua function's has a site.
type frame struct {
	function *Function
	site     *site
}

// frames yields the calls that a script knows of, innermost first. The frame of
// a helper is left out, and lends its site to the function that it works for.
func (t *Thread) frames() iter.Seq[frame] {
	return func(yield func(frame) bool) {
		var lent *site
		callers := t.callers
		for level := 0; ; level++ {
			debug, ok := t.state.GetStack(level)
			if !ok {
				return
			}
			fn, _ := t.state.GetInfo("fl", debug, nil)
			f := frame{function: fn.(*Function)}
			if f.function.IsG {
				at := t.at
				if last := len(callers) - 1; level > 0 && last >= 0 {
					at, callers = callers[last], callers[:last]
				}
				if isHelper(f.function) {
					lent = cmp.Or(at, lent)
					continue
				}
			} else {
				f.site = cmp.Or(lent, chunkOf(f.function).sites[max(debug.CurrentLine, 0)])
				level += tailCalls(debug)
			}
			if lent = nil; !yield(f) {
				return
			}
		}
	}
}

// tailCalls returns how many levels gopher-lua counts for the calls that a frame
// replaced. It has no accessor, and a loop of tail calls makes millions.
func tailCalls(debug *glua.Debug) int {
	return int(reflect.ValueOf(debug).Elem().FieldByName("frame").Elem().FieldByName("TailCall").Int())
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

// callSite returns the site of the call that a running helper stands in for.
func (t *Thread) callSite() *site {
	if last := len(t.callers) - 1; last >= 0 {
		if debug, ok := t.state.GetStack(1); ok {
			if fn, _ := t.state.GetInfo("f", debug, nil); fn.(*Function).IsG {
				return t.callers[last]
			}
		}
	}
	return t.innermostSite()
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
			if stack = append(stack, protocol.Frame{Function: s.function.name, Line: s.line}); len(stack) == maxFrames {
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
