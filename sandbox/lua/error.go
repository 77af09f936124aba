package lua

import (
	"fmt"
	"strconv"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Error is a raised Lua error.
type Error struct {
	// Value is what pcall would return. A message starts with its position.
	Value Value
	// Stack lists the author's calls at the time, innermost first.
	Stack []protocol.Frame

	script string // the name of the chunk at the top of Stack
}

// Raise raises v as it is.
func (t *Thread) Raise(v Value) { t.Rethrow(&Error{Value: v}) }

// Rethrow raises a caught error again, with the stack that it had.
func (*Thread) Rethrow(err *Error) { panic(err) }

// Errorf raises a message at the position of the running function's caller.
func (t *Thread) Errorf(format string, args ...any) {
	t.Raise(String(t.Where(1) + fmt.Sprintf(format, args...)))
}

// fail raises an operator's error, which has a position only in Lua code.
func (t *Thread) fail(format string, args ...any) {
	t.Raise(String(t.at.position() + fmt.Sprintf(format, args...)))
}

// failOperand raises the error of an action that operand 0 or 1 does not allow.
func (t *Thread) failOperand(action string, v Value, operand int) {
	t.fail("attempt to %s a %s value%s", action, t.typeNameOf(v), t.origin(operand))
}

// origin says where an operand of the present operation came from, as in " (local 'x')".
func (t *Thread) origin(operand int) string {
	if t.at == nil || t.at.operands[operand].kind == "" || t.IsLuau() {
		return ""
	}
	from := t.at.operands[operand]
	return fmt.Sprintf(" (%s '%s')", from.kind, from.name)
}

// Failure describes an error for the author. The message loses its position,
// which becomes the line. It may run the error value's __tostring.
func (t *Thread) Failure(err *Error) *protocol.Failure {
	f := &protocol.Failure{Kind: protocol.KindRuntime, Stack: err.Stack}
	if len(err.Stack) > 0 {
		f.Line = err.Stack[0].Line
	}
	var isText bool
	if f.Message, isText = t.AsString(err.Value); !isText {
		f.Message = fmt.Sprintf("(error object is a %s value)", TypeName(err.Value))
		if !IsNil(t.Metafield(err.Value, "__tostring")) {
			t.Protect(func() { f.Message = t.ToString(err.Value) })
		}
	}
	// A message that was raised again has several positions. The last is the cause.
	for {
		rest, named := strings.CutPrefix(f.Message, err.script+":")
		digits, message, found := strings.Cut(rest, ": ")
		line, notNumber := strconv.Atoi(digits)
		if !named || !found || notNumber != nil || line < 1 {
			return f
		}
		f.Message, f.Line = message, line
	}
}

// Protect calls body and returns the error that it raised, or nil. Ceilings pass
// through. body runs in a frame of its own, so read arguments before it and push
// results after it.
func (t *Thread) Protect(body func()) *Error {
	level := len(t.closing)
	err := t.try(protectedCall{traced: true, body: func(*Thread) int { body(); return 0 }}, 0)
	return t.closeDownTo(level, err)
}

// protectedCall carries a call into [Thread.try]'s frame, and its panic out.
type protectedCall struct {
	body   GoFunc
	traced bool // whether an error needs its stack
	cause  any
}

// unwind is the panic that makes gopher-lua drop frames. With an empty trace it
// would build one, in time that is quadratic in the depth.
var unwind = &glua.ApiError{Object: Nil, StackTrace: "-"}

// try runs a call on the last nargs pushes, and leaves its results in their
// place, or nothing after an error. It closes no to-be-closed value.
func (t *Thread) try(call protectedCall, nargs int) *Error {
	// gopher-lua corrupts its stack if a protected call's own frame is the one
	// too many, so let that overflow happen out here.
	t.Push(helpers().nothing)
	t.state.Call(0, 0)

	at, callers, nesting, unyielding := t.at, len(t.callers), t.nesting, t.unyielding
	slots, base := len(t.slots), t.base
	t.callers, t.at, t.protected = append(t.callers, at), nil, call
	t.state.Insert(helpers().protected, t.NumArgs()-nargs+1)
	failed := t.state.PCall(nargs, glua.MultRet, nil)
	t.at, t.callers, t.nesting, t.unyielding = at, t.callers[:callers], nesting, unyielding
	clear(t.slots[slots:])
	t.slots, t.base = t.slots[:slots], base

	cause := t.protected.cause
	t.protected = protectedCall{}
	if err, ok := cause.(*Error); ok || failed == nil {
		return err
	}
	if cause == nil { // the results did not fit
		return &Error{Value: String("stack overflow")}
	}
	panic(cause)
}

// runProtected is the frame in which [Thread.try] runs its call. It sees a panic
// while the failed calls are still on gopher-lua's stack.
func runProtected(t *Thread) int {
	call := t.protected
	defer func() {
		if cause := recover(); cause != nil {
			t.protected.cause = t.examine(cause, call.traced)
			panic(unwind)
		}
	}()
	return call.body(t)
}

// examine notes where a panic came from, and turns gopher-lua's own two into errors.
func (t *Thread) examine(cause any, traced bool) any {
	if _, full := cause.(*glua.ApiError); full || cause == "lua callstack overflow" {
		cause = &Error{Value: String(t.innermostSite().position() + "stack overflow")}
	}
	switch cause := cause.(type) {
	case *Error:
		if traced && cause.Stack == nil {
			cause.Stack, cause.script = t.trace()
		}
	case *protocol.Failure:
		if t.vm.stoppedAt == nil {
			t.vm.stoppedAt = t.Stack()
		}
	}
	return cause
}

// closeDownTo closes the to-be-closed values above a level, after err or after
// no error. An error in a __close takes err's place.
func (t *Thread) closeDownTo(level int, err *Error) *Error {
	for len(t.closing) > level {
		cause := Nil
		if err != nil {
			cause = err.Value
		}
		closeLast := func(t *Thread) int { t.closeLast(cause); return 0 }
		if next := t.try(protectedCall{body: closeLast, traced: true}, 0); next != nil {
			err = next
		}
	}
	return err
}

func (t *Thread) closeLast(cause Value) {
	last := len(t.closing) - 1
	v := t.closing[last]
	t.closing = t.closing[:last]
	if Truthy(v) {
		t.call1(t.Metafield(v, "__close"), v, cause)
	}
}
