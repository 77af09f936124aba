package risu

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

func dialogActions() map[string]action {
	redraw := func(call) any { return none }
	return map[string]action{
		"reloadDisplay": redraw, "reloadChat": redraw,
		"alertNormal": func(c call) any { c.alert("normal", c.text(1)); return none },
		"alertError": func(c call) any {
			text, isText := c.arg(1).(string)
			if !isText {
				text = bridge.JSON(c.t, c.arg(1))
			}
			if text = js.Trim(text); text != "{}" {
				c.alert("error", text)
			}
			return none
		},
		"alertInput": func(c call) any {
			c.alert("input", c.text(1))
			return answer(c, &c.state.Answers.Input, "input")
		},
		"alertConfirm": func(c call) any {
			c.alert("confirm", c.text(1))
			return answer(c, &c.state.Answers.Confirm, "confirm")
		},
		"alertSelect": func(c call) any {
			c.alert("select", strings.Join(c.texts(1), "||"))
			return strconv.Itoa(answer(c, &c.state.Answers.Select, "select"))
		},
		"sleep": func(c call) any {
			ms := js.Integer(c.number(1))
			if ms < 0 || ms > math.MaxInt32 { // as for setTimeout
				ms = 0
			}
			return c.loop.Later(time.Duration(ms)*time.Millisecond, true)
		},
	}
}

// texts reads an argument that must be a list.
func (c call) texts(n int) []string {
	items, ok := bridge.Items(c.arg(n))
	if !ok {
		bridge.Throw(c.t, "TypeError", c.f.Name+" needs a list that is not empty")
	}
	texts, size := make([]string, len(items)), 0
	for i, item := range items {
		texts[i] = c.textOrEmpty(item)
		size += len(texts[i])
	}
	c.meter.Reserve(size)
	return texts
}

func (c call) alert(kind, text string) {
	if c.dialogs.Add(text) != nil {
		c.meter.Stop(protocol.Failf(protocol.KindLimit, "the dialogs are past the limit of a log: %d of them, or %s", protocol.MaxLogLines, protocol.Size(protocol.MaxLog)))
	}
	c.result.Alerts = append(c.result.Alerts, protocol.Alert{Kind: kind, Text: text})
}

// answer takes the next scripted answer. Without one the run ends, and no pcall
// can hide that: it is no error that the app would raise.
func answer[T any](c call, list *[]T, key string) T {
	if len(*list) == 0 {
		name := strings.TrimSuffix(c.f.Name, "Main")
		c.meter.Stop(protocol.Failf(protocol.KindRuntime, "%s %s; add one to answers.%s in the state", name, hostapi.NoAnswer, key))
	}
	next := (*list)[0]
	*list = (*list)[1:]
	return next
}
