package lua

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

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
// through. Push results after it, not in body.
func (t *Thread) Protect(body func()) *Error {
	level, top := len(t.closing), t.top
	err := t.try(true, body)
	t.dropTo(top)
	return t.closeDownTo(level, err)
}

// try calls body, and returns its error with or without a stack. It closes no
// to-be-closed value, and leaves what was staged.
func (t *Thread) try(traced bool, body func()) *Error {
	at, calls, base, nesting, unyielding, outer := t.at, len(t.calls), t.base, t.nesting, t.unyielding, t.traced
	t.traced = traced
	cause := t.catch(body)
	t.at, t.calls, t.base, t.nesting, t.unyielding, t.traced = at, t.calls[:calls], base, nesting, unyielding, outer
	t.frame = t.slots[base:]
	if err, ok := cause.(*Error); ok || cause == nil {
		return err
	}
	panic(cause)
}

func (t *Thread) catch(body func()) (cause any) {
	defer func() {
		if cause = recover(); cause != nil {
			cause = t.examine(cause)
		}
	}()
	body()
	return nil
}

// examine notes where a panic came from, and turns gopher-lua's own into an error.
func (t *Thread) examine(cause any) any {
	if isFull(cause) {
		cause = t.overflowError()
	}
	switch cause := cause.(type) {
	case *Error:
		if t.traced && cause.Stack == nil {
			cause.Stack, cause.script = t.trace()
		}
	case *protocol.Failure:
		if t.vm.stoppedAt == nil {
			t.vm.stoppedAt = t.Stack()
		}
	}
	return cause
}

func (t *Thread) overflowError() *Error {
	return &Error{Value: String(t.innermostSite().position() + "stack overflow")}
}

// closeDownTo closes the to-be-closed values above a level, after err or after
// no error. An error in a __close takes err's place.
func (t *Thread) closeDownTo(level int, err *Error) *Error {
	for len(t.closing) > level {
		cause := Nil
		if err != nil {
			cause = err.Value
		}
		top := t.top
		err = cmp.Or(t.try(true, func() { t.closeLast(cause) }), err)
		t.dropTo(top)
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
