package cbs

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// The app's words for a time that it cannot give.
const (
	noMessage  = "[Cannot get time]"
	oldMessage = "[Cannot get time, message was sent in older version]"
)

func timeMacros() table {
	clock := func(c *call) string {
		hour, minute, second := c.state.Clock().Clock()
		return fmt.Sprintf("%d:%d:%d", hour, minute, second)
	}
	date := func(c *call) string { return c.state.Clock().Format("2006-1-2") }
	return table{
		"isotime":             clock,
		"isodate":             date,
		"time":                formatting(clock),
		"date datetimeformat": formatting(date),
		"unixtime":            func(c *call) string { return toFixed(float64(c.state.Clock().UnixMilli())/1000, 0) },
		"messageunixtimearray": func(c *call) string {
			times := make([]js.Value, len(c.state.Chat))
			for i, m := range c.state.Chat {
				times[i] = strconv.FormatInt(m.Time, 10)
			}
			return c.array(times)
		},
		"idleduration":            (*call).idleDuration,
		"messageidleduration":     (*call).messageIdleDuration,
		"messagetime messagedate": (*call).messageTime,
	}
}

// formatting is a macro that takes a format and a moment, and is plain without.
func formatting(plain macro) macro {
	const maxFormat, maxMoment = 300, 8.64e15
	return func(c *call) string {
		if len(c.args) == 0 {
			return plain(c)
		}
		format := strings.TrimPrefix(c.args[0], ":")
		switch milliseconds := c.number(1) / 1000; { // the app divides where it should multiply
		case c.args[0] == "" || js.Length(format) > maxFormat:
			return ""
		case !js.Truthy(milliseconds):
			return formatTime(format, c.state.Clock())
		case math.Abs(milliseconds) <= maxMoment:
			return formatTime(format, time.UnixMilli(int64(milliseconds)).UTC())
		}
		return c.keep()
	}
}

// formatTime replaces the tokens in turn, in earlier results too.
func formatTime(format string, t time.Time) string {
	year := strconv.Itoa(t.Year())
	for _, token := range [...][2]string{
		{"YYYY", year}, {"YY", year[min(2, len(year)):]},
		{"MMMM", t.Format("January")}, {"MMM", t.Format("Jan")}, {"MM", t.Format("01")},
		{"DDDD", strconv.Itoa(t.YearDay())}, {"DD", t.Format("02")},
		{"dddd", t.Format("Monday")}, {"ddd", t.Format("Mon")},
		{"HH", t.Format("15")}, {"hh", t.Format("03")}, {"mm", t.Format("04")}, {"ss", t.Format("05")},
		{"X", strconv.FormatInt(t.Unix(), 10)}, {"x", strconv.FormatInt(t.UnixMilli(), 10)}, {"A", t.Format("PM")},
	} {
		format = strings.ReplaceAll(format, token[0], token[1])
	}
	return format
}

// duration writes a gap as H:MM:SS.
func duration(milliseconds int64) string {
	seconds := math.Floor(float64(milliseconds) / 1000)
	minutes := math.Floor(seconds / 60)
	return fmt.Sprintf("%d:%02d:%02d", int64(math.Floor(minutes/60)), int64(minutes)%60, int64(seconds)%60)
}

func (c *call) idleDuration() string {
	switch last := js.At(c.state.Chat, -1); {
	case last == nil:
		return "00:00:00"
	case last.Time == 0:
		return oldMessage
	default:
		return duration(c.state.Clock().UnixMilli() - last.Time)
	}
}

func (c *call) messageTime() string {
	if c.Index == -1 {
		return noMessage
	}
	if c.message(c.Index).Time == 0 {
		return oldMessage
	}
	return c.unknowable("the browser's locale")
}

func (c *call) messageIdleDuration() string {
	if c.Index == -1 {
		return noMessage
	}
	if c.message(c.Index); c.kept {
		return ""
	}
	chat := c.state.Chat
	last := LastOf(chat[:c.Index+1], protocol.RoleUser)
	if last < 0 {
		return "[No user message found]"
	}
	switch before := LastOf(chat[:last], protocol.RoleUser); {
	case before < 0:
		return "[No previous user message found]"
	case chat[last].Time == 0:
		return oldMessage
	case chat[before].Time == 0:
		return "[Cannot get time, previous message was sent in older version]"
	default:
		return duration(chat[last].Time - chat[before].Time)
	}
}
