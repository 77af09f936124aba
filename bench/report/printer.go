package report

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Style is a look that text has on a terminal, as an SGR parameter.
type Style string

// The styles.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Cyan    Style = "36"
	reverse Style = "7"
)

// Styled is an argument of [Printer.Printf] that has a style.
type Styled struct {
	style Style
	text  string
}

// Of returns text in the style.
func (s Style) Of(text string) Styled { return Styled{s, text} }

// Printer writes for people. What it is given as an argument stays text.
type Printer struct {
	out    *bufio.Writer
	colour bool
	indent string
}

// NewPrinter returns a printer that uses colour if w is a terminal and NO_COLOR
// is not set. It buffers: end with [Printer.Flush].
func NewPrinter(w io.Writer) *Printer {
	return &Printer{out: bufio.NewWriter(w), colour: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

// IsTerminal reports whether w is a terminal that understands escape sequences.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f)
}

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Indented returns a printer to the same place whose lines start further right.
func (p *Printer) Indented(spaces int) *Printer {
	return &Printer{out: p.out, colour: p.colour, indent: p.indent + strings.Repeat(" ", spaces)}
}

// Printf writes a line, and ends it. Arguments of any string type, errors and
// [Styled] ones (with %s) go through [Safe]; their further lines are indented too.
func (p *Printer) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		safe[i] = p.safe(arg)
	}
	for line := range strings.SplitSeq(fmt.Sprintf(format, safe...), "\n") {
		if line != "" {
			p.out.WriteString(p.indent + line) //nolint:errcheck // Flush reports it
		}
		p.out.WriteByte('\n') //nolint:errcheck // Flush reports it
	}
}

func (p *Printer) safe(arg any) any {
	switch arg := arg.(type) {
	case Styled:
		return p.paint(arg)
	case []Styled:
		var joined strings.Builder
		for _, part := range arg {
			joined.WriteString(p.paint(part))
		}
		return joined.String()
	case error:
		return Safe(arg.Error())
	}
	if value := reflect.ValueOf(arg); value.Kind() == reflect.String {
		return Safe(value.String())
	}
	return arg
}

func (p *Printer) paint(s Styled) string {
	if !p.colour || s.style == Plain || s.text == "" {
		return Safe(s.text)
	}
	return "\x1b[" + string(s.style) + "m" + Safe(s.text) + "\x1b[0m"
}

// Heading starts a section, after an empty line.
func (p *Printer) Heading(title string) { p.Printf("\n%s", Bold.Of(title)) }

// Warnings writes a line for each warning.
func (p *Printer) Warnings(warnings []protocol.Warning) {
	for _, w := range warnings {
		place := ""
		if w.Line > 0 {
			place = fmt.Sprintf("line %d: ", w.Line)
		}
		p.Printf("%s %s%s %s", Yellow.Of("warning:"), place, w.Message, Dim.Of("["+w.ID+"]"))
	}
}

// OneLine is [Safe] for a name or a value that must not break its line.
func OneLine(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(Safe(text), "\n", `\n`), "\t", `\t`)
}

// Width is the number of terminal columns that a safe line takes.
func Width(line string) int {
	columns := 0
	for _, r := range line {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// Count writes a number and its noun, as in "1 rule", "2 rules" and "2 matches".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
