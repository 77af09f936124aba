package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/vaude-bench/vaude/probe/record"
)

// Probe writes a probe's record: what was measured, a line for each check, and the claim.
func Probe(w io.Writer, r *record.Record) error {
	p := NewPrinter(w)
	if r.Count(record.NotMeasured) < len(r.Checks) {
		for _, fact := range slices.Concat(r.Heading(), r.Facts) {
			p.Printf("%s %s", Dim.Of(fact.Name+":"), OneLine(fact.Value))
		}
		p.Printf("")
		styles := map[record.Status]Style{record.Pass: Green, record.Fail: Red, record.NotMeasured: Yellow}
		for _, check := range r.Checks {
			p.Printf("%s %-24s %s", styles[check.Status].Of(fmt.Sprintf("%-12s", check.Status)), check.ID, OneLine(check.Evidence))
		}
		p.Printf("\n%d passed, %d failed, %d not measured", r.Count(record.Pass), r.Count(record.Fail), r.Count(record.NotMeasured))
	}
	if r.Error != nil {
		p.Printf("%s %s", Red.Of("Could not measure:"), r.Error.Message)
	}
	p.Printf("%s %s", Bold.Of("Claim: "+string(r.Claim)+"."), r.Reason)
	return p.Flush()
}
