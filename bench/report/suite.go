package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/bench/starter"
	"github.com/vaude-bench/vaude/bench/suite"
)

// Suites writes the tests that failed, or all of them, and the counts last.
func Suites(p *Printer, result *suite.Result, verbose bool) {
	for _, test := range result.Tests {
		place := Dim.Of(OneLine(fmt.Sprintf("%s:%d", test.File, test.Line)))
		if !test.OK {
			p.Printf("%s %s  %s", Red.Of("FAIL"), Bold.Of(OneLine(test.Name)), place)
			p.Indented(2).failures(&test)
			p.Printf("")
		} else if verbose {
			p.Printf("%s   %s  %s", Green.Of("ok"), OneLine(test.Name), place)
		}
	}
	p.Warnings(result.Warnings)
	if result.Coverage != nil {
		p.coverage(result.Coverage)
	}
	counts := []Styled{Green.Of(fmt.Sprintf("%d passed", result.Passed))}
	if result.Failed > 0 {
		counts = append(counts, Plain.Of(", "), Red.Of(fmt.Sprintf("%d failed", result.Failed)))
	}
	if result.Updated > 0 {
		counts = append(counts, Plain.Of(", "+Count(result.Updated, "snapshot")+" updated"))
	}
	p.Printf("%s in %v", counts, time.Duration(result.Nanos).Round(time.Millisecond))
}

func (p *Printer) failures(test *suite.TestResult) {
	const lastLines = 20
	for _, failure := range test.Failures {
		p.failure(failure)
	}
	label, log := "log", test.Log
	if len(log) > lastLines {
		label, log = fmt.Sprintf("log, the last %d of %d lines", lastLines, len(log)), log[len(log)-lastLines:]
	}
	p.part(label, len(log), func(p *Printer) { p.Log(log) })
}

func (p *Printer) failure(f suite.Failure) {
	step := Dim.Of(fmt.Sprintf("(step %d, %s)", f.Step, f.Action))
	if f.Error != nil {
		p.Printf("%s: the step has an error that it does not expect %s", OneLine(f.String()), step)
		p.Indented(2).sceneFault(f.Error)
		return
	}
	p.Printf("%s: %s %s", OneLine(f.String()), OneLine(f.Message), step)
	p = p.Indented(2)
	p.part("- expected, + got", len(f.Diff), func(*Printer) { p.Diff(f.Diff) })
	p.part("got", len(f.Got), func(p *Printer) { p.Printf("%s", f.Got) })
}

func (p *Printer) coverage(c *suite.Coverage) {
	p.Printf("%s", Bold.Of("Coverage"))
	inner := p.Indented(2)
	for _, script := range c.Scripts {
		total, missed := len(script.Lines), script.Missed()
		if total == 0 {
			inner.Printf("%s: no line ran", OneLine(script.File))
			continue
		}
		inner.Printf("%s: %d of %s ran (%d%%)", OneLine(script.File), total-len(missed), Count(total, "line"), 100*(total-len(missed))/total)
		if len(missed) > 0 {
			inner.Indented(2).Printf("%s %s", Yellow.Of("never ran:"), lineRanges(missed))
		}
	}
	var unmatched []string
	for _, rule := range c.Rules {
		if rule.Hits == 0 {
			unmatched = append(unmatched, rule.Label())
		}
	}
	if len(c.Rules) > 0 {
		inner.Printf("%d of %s matched", len(c.Rules)-len(unmatched), Count(len(c.Rules), "rule"))
	}
	for _, label := range unmatched {
		inner.Indented(2).Printf("%s %s", Yellow.Of("never matched:"), OneLine(label))
	}
}

// lineRanges writes sorted lines as "3, 7-9".
func lineRanges(lines []int) string {
	var ranges []string
	for start := 0; start < len(lines); {
		end := start + 1
		for end < len(lines) && lines[end] == lines[end-1]+1 {
			end++
		}
		text := strconv.Itoa(lines[start])
		if end-start > 1 {
			text += "-" + strconv.Itoa(lines[end-1])
		}
		ranges, start = append(ranges, text), end
	}
	return strings.Join(ranges, ", ")
}

// Starter writes what "vaude init" did.
func Starter(p *Printer, result *starter.Result) {
	for _, path := range result.Written {
		p.Printf("%s %s", Green.Of("wrote"), OneLine(path))
	}
	for _, path := range result.Kept {
		p.Printf("%s  %s, which was there already", Yellow.Of("kept"), OneLine(path))
	}
	p.Warnings(result.Warnings)
	p.Printf(`Run the suite with "vaude test".`)
}
