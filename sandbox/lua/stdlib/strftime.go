package stdlib

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// dateItem returns the conversion that starts format, which follows a "%", and
// its length. The E and O modifiers change nothing in the C locale.
func dateItem(format string) (verb byte, length int) {
	takes := func(modifier, verbs string) bool {
		n := len(modifier)
		return len(format) > n && format[:n] == modifier && strings.IndexByte(verbs, format[n]) >= 0
	}
	switch {
	case takes("", "aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyYzZ%"):
		return format[0], 1
	case takes("E", "cCxXyY"), takes("O", "deHImMSuUVwWy"):
		return format[1], 2
	}
	return 0, 0
}

// appendDate writes one strftime conversion of t in the C locale.
func appendDate(out []byte, verb byte, t time.Time, zone string) []byte {
	if layout := dateLayout(verb); layout != "" {
		return t.AppendFormat(out, layout)
	}
	isoYear, isoWeek := t.ISOWeek()
	sinceSunday, sinceMonday := int(t.Weekday()), (int(t.Weekday())+6)%7
	weekFrom := func(sinceFirstDay int) int { return (t.YearDay() + 6 - sinceFirstDay) / 7 }
	padded := func(n int) []byte { return fmt.Appendf(out, "%02d", n) }
	plain := func(n int) []byte { return strconv.AppendInt(out, int64(n), 10) }
	switch verb {
	case 'c': // the app pads the day with a zero, where C has a space
		return fmt.Appendf(out, "%s %d", t.Format("Mon Jan 02 15:04:05"), t.Year())
	case 'C':
		return padded(t.Year() / 100)
	case 'F':
		return fmt.Appendf(out, "%d-%s", t.Year(), t.Format("01-02"))
	case 'g':
		return padded(isoYear % 100)
	case 'G':
		return plain(isoYear)
	case 'u':
		return plain(sinceMonday + 1)
	case 'U':
		return padded(weekFrom(sinceSunday))
	case 'V':
		return padded(isoWeek)
	case 'w':
		return plain(sinceSunday)
	case 'W':
		return padded(weekFrom(sinceMonday))
	case 'Y':
		return plain(t.Year())
	}
	return append(out, zone...)
}

// dateLayout gives the conversions that Go's own layouts cover.
func dateLayout(verb byte) string {
	switch verb {
	case 'a':
		return "Mon"
	case 'A':
		return "Monday"
	case 'b', 'h':
		return "Jan"
	case 'B':
		return "January"
	case 'd':
		return "02"
	case 'D', 'x':
		return "01/02/06"
	case 'e':
		return "_2"
	case 'H':
		return "15"
	case 'I':
		return "03"
	case 'j':
		return "002"
	case 'm':
		return "01"
	case 'M':
		return "04"
	case 'n':
		return "\n"
	case 'p':
		return "PM"
	case 'r':
		return "03:04:05 PM"
	case 'R':
		return "15:04"
	case 'S':
		return "05"
	case 't':
		return "\t"
	case 'T', 'X':
		return "15:04:05"
	case 'y':
		return "06"
	case 'z':
		return "-0700"
	case '%':
		return "%"
	}
	return ""
}
