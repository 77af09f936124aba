package report

import (
	"fmt"
	"strconv"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Check writes findings as file:line:column, each with its fix.
func Check(p *Printer, result *bench.CheckResult) {
	counts := map[protocol.Severity]int{}
	for _, f := range result.Findings {
		place, style := f.File, Yellow
		if f.Line > 0 {
			place += fmt.Sprintf(":%d:%d", f.Line, f.Column)
		}
		if counts[f.Severity]++; f.Severity == protocol.SeverityError {
			style = Red
		}
		p.Printf("%s: %s %s %s", Bold.Of(OneLine(place)), style.Of(string(f.Severity)+":"), OneLine(f.Message), Dim.Of("["+f.ID+"]"))
		inner := p.Indented(2)
		if f.Source != "" {
			inner.Printf("%s %s", Dim.Of(fmt.Sprintf("%d |", f.Line)), f.Source)
		}
		if f.Witness != "" {
			inner.Printf("%s %s", Cyan.Of("text:"), strconv.Quote(f.Witness))
		}
		inner.Printf("%s %s\n", Green.Of("fix:"), f.Fix)
	}
	if len(result.Findings) == 0 {
		p.Printf("No findings.")
	} else {
		p.Printf("%s, %s", Count(counts[protocol.SeverityError], "error"), Count(counts[protocol.SeverityWarning], "warning"))
	}
}
