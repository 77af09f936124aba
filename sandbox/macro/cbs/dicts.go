package cbs

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func dictMacros() table {
	return table{
		"makedict dict d makeobject object o": func(c *call) string {
			object := js.NewObject()
			for _, pair := range c.args {
				if key, value, ok := strings.Cut(pair, "="); ok {
					object.Set(key, value)
				}
			}
			return c.stringify(object)
		},
		"dictelement objectelement": func(c *call) string { return c.bare(js.Property(c.dict(), c.arg(1))) },
		"objectassert dictassert":   (*call).assertKey,
		"element ele":               withText((*call).element),
	}
}

// dict reads the first argument as any JSON value. A null keeps the tag.
func (c *call) dict() js.Value {
	v, ok := js.ParseJSON(c.arg(0), c.meter.Poll)
	if !ok {
		return js.NewObject()
	}
	c.kept = v == nil
	return v
}

func (c *call) assertKey() string {
	v, key := c.dict(), c.arg(1)
	if js.Truthy(js.Property(v, key)) {
		return c.stringify(v)
	}
	switch v := v.(type) {
	case *js.Object:
		if v.Set(key, c.value(2)); c.value(2) == nil {
			v.Delete(key)
		}
		return c.stringify(v)
	case []js.Value:
		if index, ok := js.ArrayIndex(key); ok {
			v = c.put(v, index, c.value(2))
		}
		return c.stringify(v)
	}
	return c.keep()
}

// element follows a path, and parses the text that it has reached at each step.
func (c *call) element(text string) string {
	var current js.Value = text
	for _, key := range c.args[1:] {
		switch parsed, _ := js.ParseJSON(js.ToString(current), c.meter.Poll); parsed.(type) {
		case *js.Object, []js.Value:
			current = js.Property(parsed, key)
		default:
			return unset
		}
		if !js.Truthy(current) {
			return unset
		}
	}
	result, isText := current.(string)
	if !isText {
		c.fatal = protocol.Failf(protocol.KindRuntime,
			"{{%s}} found %.40s, and the app fails on anything but a string there; {{dictelement}} takes any value",
			c.name, c.stringify(current))
	}
	return result
}
