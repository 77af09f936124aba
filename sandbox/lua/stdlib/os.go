package stdlib

import (
	"math"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/sandbox/lua"
)

func osLibrary() *lua.Table {
	refused := func(name, lack string) lua.GoFunc {
		return func(t *lua.Thread) int {
			warnUnavailable(t, name, lack)
			t.Errorf("%s is not available in the bench", name)
			return 0
		}
	}
	return lua.Functions{
		{"difftime", diffTime}, {"getenv", getEnv}, {"setlocale", setLocale},
		{"execute", refused("os.execute", "processes")}, {"exit", refused("os.exit", "processes")},
		{"remove", refused("os.remove", "files")}, {"rename", refused("os.rename", "files")},
		{"tmpname", refused("os.tmpname", "files")},
	}.Table()
}

func warnUnavailable(t *lua.Thread, name, lack string) {
	t.Warn("unavailable", name+" exists in the app, but the bench has no "+lack)
}

func getEnv(t *lua.Thread) int {
	t.CheckString(1)
	warnUnavailable(t, "os.getenv", "environment")
	return t.Return(lua.Nil)
}

func setLocale(t *lua.Thread) int {
	if name := t.OptString(1, ""); name != "" && name != "C" && name != "POSIX" {
		return t.Return(lua.Nil)
	}
	return returnString(t, "C")
}

func diffTime(t *lua.Thread) int {
	return returnFloat(t, float64(t.CheckInt(1))-float64(t.CheckInt(2)))
}

// clock is os.clock. Each look adds a millisecond, so that a loop that waits for
// it ends although the state's clock stands still.
func (s *state) clock(t *lua.Thread) int {
	elapsed := max(s.now().Sub(s.opened).Milliseconds(), 0) + int64(s.looks)
	s.looks++
	return returnFloat(t, float64(elapsed)/1000)
}

// C keeps a year, less this, in an int.
const baseYear = 1900

func representable(moment time.Time) bool {
	year := moment.Year() - baseYear
	return math.MinInt32 <= year && year <= math.MaxInt32
}

func (s *state) date(t *lua.Thread) int {
	format, universal := strings.CutPrefix(t.OptString(1, "%c"), "!")
	moment := time.Unix(t.OptInt(2, s.now().Unix()), 0).UTC()
	if !representable(moment) {
		t.Errorf("date result cannot be represented in this installation")
	}
	if format == "*t" {
		fields := lua.NewTable(0, 9)
		setDateFields(t, fields, moment)
		return t.Return(fields)
	}
	zone := "Coordinated Universal Time" // the app gives a zone's long name
	if universal {
		zone = "GMT"
	}
	out := buffer{meter: t.Meter()}
	for {
		t.Meter().Poll()
		text, rest, more := strings.Cut(format, "%")
		if out.write(text); !more {
			return returnString(t, out.text())
		}
		verb, length := dateItem(rest)
		if length == 0 {
			t.ArgError(1, "invalid conversion specifier '%"+rest+"'")
		}
		out.bytes, format = appendDate(out.bytes, verb, moment, zone), rest[length:]
	}
}

func setDateFields(t *lua.Thread, fields lua.Value, moment time.Time) {
	set := func(name string, n int) { t.SetIndex(fields, lua.String(name), lua.Int(n)) }
	set("year", moment.Year())
	set("month", int(moment.Month()))
	set("day", moment.Day())
	set("hour", moment.Hour())
	set("min", moment.Minute())
	set("sec", moment.Second())
	set("yday", moment.YearDay())
	set("wday", int(moment.Weekday())+1)
	t.SetIndex(fields, lua.String("isdst"), lua.False)
}

// dateField reads a field that C keeps in an int, less base. It is required if
// otherwise is negative.
func dateField(t *lua.Thread, fields *lua.Table, name string, otherwise int, base int64) int {
	v := t.Index(fields, lua.String(name))
	n, ok := lua.ToInt(v)
	switch {
	case ok && (n > math.MaxInt32+base || n < math.MinInt32+base):
		t.Errorf("field '%s' is out-of-bound", name)
	case ok:
		return int(n)
	case !lua.IsNil(v):
		t.Errorf("field '%s' is not an integer", name)
	case otherwise < 0:
		t.Errorf("field '%s' missing in date table", name)
	}
	return otherwise
}

func (s *state) time(t *lua.Thread) int {
	if lua.IsNil(t.Arg(1)) {
		return returnInt(t, s.now().Unix())
	}
	fields := t.CheckTable(1)
	field := func(name string, otherwise int, base int64) int { return dateField(t, fields, name, otherwise, base) }
	moment := time.Date(field("year", -1, baseYear), time.Month(field("month", -1, 1)), field("day", -1, 0),
		field("hour", 12, 0), field("min", 0, 0), field("sec", 0, 0), 0, time.UTC)
	setDateFields(t, fields, moment)
	if moment.Unix() == -1 || !representable(moment) { // C's mark of a failure is -1
		t.Errorf("time result cannot be represented in this installation")
	}
	return returnInt(t, moment.Unix())
}
