package cbs

import (
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// list reads text as a JSON array, or else as items between § signs.
func (p *pass) list(text string) []js.Value {
	parsed, _ := js.ParseJSON(text, p.meter.Poll)
	if items, ok := parsed.([]js.Value); ok {
		return items
	}
	return values(split(p.meter, text, "§"))
}

func values(texts []string) []js.Value {
	items := make([]js.Value, len(texts))
	for i, text := range texts {
		items[i] = text
	}
	return items
}

// array writes items as JSON that cannot be taken for several arguments.
func (p *pass) array(items []js.Value) string {
	out := buffer{meter: p.meter}
	out.add("[")
	for i, item := range items {
		if text, ok := item.(string); ok {
			item = SpliceIn(p.meter, text, "::", `\u003A\u003A`)
		}
		if i > 0 {
			out.add(",")
		}
		out.add(p.stringify(item))
	}
	out.add("]")
	return out.String()
}

func (p *pass) stringify(v js.Value) string {
	p.meter.Reserve(js.Size(v))
	return js.Stringify(v)
}

// bare writes a string as it is, and any other value as JSON.
func (p *pass) bare(v js.Value) string {
	if text, ok := v.(string); ok {
		return text
	}
	return p.stringify(v)
}

func arrayMacros() table {
	return table{
		"makearray array a": func(c *call) string { return c.array(values(c.args)) },
		"split": withText(func(c *call, text string) string {
			if len(c.args) < 2 {
				return c.array([]js.Value{text})
			}
			return c.array(values(split(c.meter, text, c.args[1])))
		}),
		"join":        withList(func(c *call, items []js.Value) string { return join(c.meter, js.Strings(items), c.argOr(1, ",")) }),
		"spread":      withList(func(c *call, items []js.Value) string { return join(c.meter, js.Strings(items), "::") }),
		"arraylength": withList(func(_ *call, items []js.Value) string { return js.FormatNumber(float64(len(items))) }),
		"arrayelement": withList(func(c *call, items []js.Value) string {
			if item := js.At(items, c.number(1)); item != nil {
				return c.bare(*item)
			}
			return unset
		}),
		"arrayshift": withList(func(c *call, items []js.Value) string { return c.array(items[min(1, len(items)):]) }),
		"arraypop":   withList(func(c *call, items []js.Value) string { return c.array(items[:max(len(items)-1, 0)]) }),
		"arraypush":  withList(func(c *call, items []js.Value) string { return c.array(append(items, c.value(1))) }),
		"arraysplice": withList(func(c *call, items []js.Value) string {
			start := js.SliceIndex(c.number(1), len(items))
			end := min(start+max(js.Integer(c.number(2)), 0), len(items))
			return c.array(slices.Replace(items, start, end, c.value(3)))
		}),
		"arrayassert": withList(func(c *call, items []js.Value) string {
			if index, ok := js.ArrayIndex(js.FormatNumber(c.number(1))); ok && index >= int64(len(items)) {
				items = c.put(items, index, c.value(2))
			}
			return c.array(items)
		}),
		"filter": withList((*call).filter),
		"range":  withList((*call).numberRange),
	}
}

// put sets an item, after padding the array with nulls if it is too short.
func (p *pass) put(items []js.Value, index int64, item js.Value) []js.Value {
	if missing := int(index) + 1 - len(items); missing > 0 {
		p.meter.Reserve(itemSize * missing)
		items = append(items, make([]js.Value, missing)...)
	}
	items[index] = item
	return items
}

func (c *call) filter(items []js.Value) string {
	dropEmpty, dropRepeats := c.arg(1) != "unique", c.arg(1) != "nonempty"
	seen := map[js.Value]bool{}
	return c.array(slices.DeleteFunc(items, func(item js.Value) bool {
		c.meter.Poll()
		if _, isArray := item.([]js.Value); isArray {
			return false
		}
		repeated := seen[item]
		seen[item] = true
		return dropEmpty && item == "" || dropRepeats && repeated
	}))
}

func (c *call) numberRange(bounds []js.Value) string {
	at, end, step := 0.0, math.NaN(), 1.0
	if len(bounds) == 1 {
		end = js.ToNumber(bounds[0])
	} else if len(bounds) > 1 {
		at, end = js.ToNumber(bounds[0]), js.ToNumber(bounds[1])
	}
	if len(bounds) > 2 {
		step = js.ToNumber(bounds[2])
	}
	out := buffer{meter: c.meter}
	for ; at < end; at += step {
		out.add(`,"`, js.FormatNumber(at), `"`)
	}
	return "[" + strings.TrimPrefix(out.String(), ",") + "]"
}
