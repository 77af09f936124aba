package lua

import (
	"slices"
	"strconv"
	"unsafe"

	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
)

// concatenation evaluates a whole chain of "..", with one allocation if it is all text.
func (k *kernel) concatenation(e *syntax.Binary) eval {
	var (
		parts []syntax.Expr
		sites []*site
	)
	for {
		parts, sites = append(parts, e.Left), append(sites, k.site(int(e.At.Line), e.Left, e.Right))
		next, ok := e.Right.(*syntax.Binary)
		if _, given := k.given[e.Right]; !ok || given || next.Op != syntax.Concat {
			break
		}
		e = next
	}
	parts = append(parts, &syntax.Paren{Inner: e.Right})
	gather, first := k.gather(parts, len(parts))
	last := len(parts) - 1
	return func(t *Thread) operand {
		gather(t)
		t.at = sites[0]
		if text, ok := t.join(t.frame[first:][:last+1]); ok {
			return objectOperand(String(text))
		}
		result := t.frame[first+last].box()
		for i := last - 1; i >= 0; i-- {
			t.at = sites[i]
			result = t.concat(t.frame[first+i].box(), result)
		}
		return unbox(result)
	}
}

// join concatenates strings and numbers, and lets go of them.
func (t *Thread) join(parts []operand) (string, bool) {
	size := 0
	for _, part := range parts {
		if s, ok := part.text(); ok {
			size += len(s)
		} else if part.isNumber() {
			size += 8
		} else {
			return "", false
		}
	}
	text, kept := t.vm.roomAfter(parts[0], size)
	for _, part := range parts[kept:] {
		if s, ok := part.text(); ok {
			text = append(text, s...)
		} else if part.isInt() {
			text = strconv.AppendInt(text, part.integer(), 10)
		} else {
			s, _ := t.AsString(part.box())
			text = append(text, s...)
		}
	}
	if clear(parts); longText <= len(text) && cap(text) <= longestGrowing {
		t.vm.growing = text
	}
	return unsafe.String(unsafe.SliceData(text), len(text)), true
}

// Texts between these sizes are worth extending in place, and cost little to hold on to.
const longText, longestGrowing = 512, 4 << 20

// roomAfter returns a buffer for a text of about that size, and how many of its
// parts that holds already. If the first is the last long text that was joined, the
// rest goes behind it, which no string yet covers. So s = s .. x takes linear time.
func (vm *VM) roomAfter(first operand, size int) (buffer []byte, kept int) {
	start, _ := first.text()
	if len(start) < longText || len(start) != len(vm.growing) || unsafe.StringData(start) != unsafe.SliceData(vm.growing) {
		vm.meter.Reserve(size)
		return make([]byte, 0, size), 0
	}
	if size > cap(vm.growing) {
		vm.meter.Reserve(size)
	}
	buffer, vm.growing = vm.growing, nil
	return slices.Grow(buffer, size-len(start)), 1
}

func (k *kernel) interpolation(e *syntax.Interpolation) eval {
	at, n := k.site(e.Line()), len(e.Parts)
	if n == 0 {
		return constant(String("")).eval
	}
	gather, first := k.gather(e.Parts, n)
	return func(t *Thread) operand {
		gather(t)
		for i := range n {
			t.at = at
			text := String(t.ToString(t.frame[first+i].box()))
			t.frame[first+i] = objectOperand(text)
		}
		text, _ := t.join(t.frame[first:][:n])
		return objectOperand(String(text))
	}
}
