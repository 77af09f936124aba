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
		return t.countInts(first.integer(), limit, step.integer())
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
	if text, ok := limit.text(); ok {
		if n, ok := ParseNumber(text); ok {
			limit = unbox(n)
		}
	}
	last := limit.integer()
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
	if o.isNumber() {
		return o.number()
	}
	f, ok := ToFloat(o.box())
	switch {
	case ok:
	case t.IsLuau():
		t.fail("invalid 'for' %s (number expected, got %s)", role, t.typeNameOf(o.box()))
	default:
		t.fail("bad 'for' %s (number expected, got %s)", role, t.typeNameOf(o.box()))
	}
	return f
}

// advance moves on from the turn that has begun.
func (c *counter) advance() {
	if c.now.isInt() {
		c.done = c.left == 0
		c.left--
		c.now = intOperand(c.now.integer() + c.step.integer())
		return
	}
	now, step := c.now.float()+c.step.float(), c.step.float()
	goesOn := step > 0 && now <= c.limit || !(step > 0) && c.limit <= now
	c.now, c.done = floatOperand(now), !goesOn
}

// iteration is the state of a generic for. If it has a table, it walks that as
// next or ipairs does, without a call for each pair.
type iteration struct {
	internal
	at *site

	table    *Table
	position int
	list     bool

	fn, state, control operand
}

func (t *Thread) iterate(at *site, fn, state, control operand) iteration {
	if fn.function() == nil && t.IsLuau() {
		t.at = at
		switch handler := t.Metafield(fn.box(), "__iter"); {
		case !IsNil(handler):
			head := append(t.Call(handler, fn.box()), Nil, Nil, Nil)
			fn, state, control = unbox(head[0]), unbox(head[1]), unbox(head[2])
		case !IsNil(t.Metafield(fn.box(), "__call")):
		case fn.table() != nil:
			return iteration{at: at, table: fn.table()}
		default:
			t.failOperand("iterate over", fn.box(), 0)
		}
	}
	list := fn.function() == nextIndexFunction && control == intOperand(0)
	if table := state.table(); table != nil && (list || fn.function() == nextFunction && control.isNil()) {
		return iteration{at: at, table: table, list: list}
	}
	return iteration{at: at, fn: fn, state: state, control: control}
}

// next returns the table's next pair. At the end the value is nil.
func (it *iteration) next(t *Thread) (key, value operand) {
	if !it.list {
		key, value, it.position = it.table.pairFrom(it.position)
		return key, value
	}
	it.position++
	key = intOperand(int64(it.position))
	if value = it.table.get(key); value.isNil() && it.table.Meta != nil {
		t.at = it.at
		value = unbox(t.Index(it.table, key.box()))
	}
	return key, value
}

// stage stages the values for the next turn. At the end the first is nil or missing.
func (it *iteration) stage(t *Thread) {
	base := t.top
	if t.turn(it.at); it.table == nil {
		t.stage(it.fn)
		t.stage(it.state)
		t.stage(it.control)
		t.invoke(base)
		it.control = t.slots[base]
	} else if key, value := it.next(t); !value.isNil() {
		t.stage(key)
		t.stage(value)
	}
}

// markToClose opens a to-be-closed value.
func (t *Thread) markToClose(at *site, name string, v Value) {
	if Truthy(v) && IsNil(t.Metafield(v, "__close")) {
		t.at = at
		t.fail("variable '%s' got a non-closable value", name)
	}
	t.closing = append(t.closing, v)
}
