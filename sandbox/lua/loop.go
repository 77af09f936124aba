package lua

import (
	"math"
)

// counter is the state of a numeric for.
type counter struct {
	internal
	now, step operand
	done      bool
	left      uint64  // for integers, the turns after this one
	limit     float64 // for floats
}

func (t *Thread) count(at *site, first, limit, step operand) counter {
	t.at = at
	if first.isInt() && step.isInt() && !t.IsLuau() {
		return t.countInts(first.bits, limit, step.bits)
	}
	last, by := t.loopNumber(limit, "limit"), t.loopNumber(step, "step")
	from := t.loopNumber(first, "initial value")
	if by == 0 && !t.IsLuau() {
		t.fail("'for' step is zero")
	}
	return counter{now: floatOperand(from), step: floatOperand(by), limit: last, done: by > 0 && last < from || !(by > 0) && from < last}
}

func (t *Thread) countInts(first int64, limit operand, step int64) counter {
	if step == 0 {
		t.fail("'for' step is zero")
	}
	if text, ok := limit.ref.(String); ok {
		if n, ok := ToNumber(text); ok {
			limit = unbox(n)
		}
	}
	last := limit.bits
	if !limit.isInt() {
		f, round := t.loopNumber(limit, "limit"), math.Floor
		if step < 0 {
			round = math.Ceil
		}
		var fits bool
		switch last, fits = FloatToInt(round(f)); {
		case fits:
		case f > 0 != (step > 0):
			return counter{done: true}
		case f > 0:
			last = math.MaxInt64
		default:
			last = math.MinInt64
		}
	}
	c := counter{now: intOperand(first), step: intOperand(step)}
	switch {
	case step == 1:
		c.done, c.left = first > last, uint64(last-first)
	case step > 0:
		c.done, c.left = first > last, uint64(last-first)/uint64(step)
	default:
		c.done, c.left = first < last, uint64(first-last)/uint64(-step)
	}
	return c
}

func (t *Thread) loopNumber(o operand, role string) float64 {
	f, ok := ToFloat(o.box())
	switch {
	case ok:
	case t.IsLuau():
		t.fail("invalid 'for' %s (number expected, got %s)", role, t.typeNameOf(o.ref))
	default:
		t.fail("bad 'for' %s (number expected, got %s)", role, t.typeNameOf(o.ref))
	}
	return f
}

// advance moves on from the turn that has begun.
func (c *counter) advance() {
	if c.now.isInt() {
		c.done = c.left == 0
		c.left--
		c.now.bits += c.step.bits
		return
	}
	now, step := c.now.float()+c.step.float(), c.step.float()
	goesOn := step > 0 && now <= c.limit || !(step > 0) && c.limit <= now
	c.now, c.done = floatOperand(now), !goesOn
}

// stepCounter is the iterator of a numeric for that gopher-lua runs.
func stepCounter(t *Thread) int {
	c := t.Arg(1).(*counter)
	if c.done {
		return 0
	}
	t.Push(c.now.box())
	c.advance()
	return 1
}

// cursor walks a table as next or ipairs does, without a call for each pair.
type cursor struct {
	internal
	table *Table
	at    int
	list  bool
}

// iteration is the head of a generic for. It has a cursor or a function.
type iteration struct {
	cursor
	fn, state, control Value
}

func (t *Thread) iterate(at *site, fn, state, control Value) iteration {
	if _, isFunction := fn.(*Function); !isFunction && t.IsLuau() {
		t.at = at
		_, isTable := fn.(*Table)
		switch handler := t.Metafield(fn, "__iter"); {
		case !IsNil(handler):
			head := append(t.Call(handler, fn), Nil, Nil, Nil)
			fn, state, control = head[0], head[1], head[2]
		case !IsNil(t.Metafield(fn, "__call")):
		case isTable:
			fn, state, control = helpers().next, fn, Nil
		default:
			t.failOperand("iterate over", fn, 0)
		}
	}
	table, _ := state.(*Table)
	list := fn == Value(helpers().nextIndex) && control == Value(Int(0))
	if table != nil && (list || fn == Value(helpers().next) && IsNil(control)) {
		return iteration{cursor: cursor{table: table, list: list}}
	}
	return iteration{fn: fn, state: state, control: control}
}

// next returns the next pair. At the end the value is Go's nil.
func (c *cursor) next(t *Thread) (key operand, v Value) {
	if c.list {
		c.at++
		if v = c.table.getInt(int64(c.at)); v == nil && c.table.Meta != nil {
			v = stored(t.Index(c.table, Int(c.at)))
		}
		return intOperand(int64(c.at)), v
	}
	key, v, c.at = c.table.pairFrom(c.at)
	return key, v
}

// stepCursor is the iterator of a cursor in a loop that gopher-lua runs.
func stepCursor(t *Thread) int {
	key, v := t.Arg(1).(*cursor).next(t)
	if v == nil {
		return 0
	}
	return t.Return(key.box(), v)
}

// markToClose opens a to-be-closed value.
func (t *Thread) markToClose(at *site, name string, v Value) {
	if Truthy(v) && IsNil(t.Metafield(v, "__close")) {
		t.at = at
		t.fail("variable '%s' got a non-closable value", name)
	}
	t.closing = append(t.closing, v)
}
