package report

import (
	"fmt"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// shownEntries is how much of an audit's list the text shows. JSON has it all.
const shownEntries = 50

// World writes what a script did in the object sandbox.
func World(p *Printer, script *protocol.Script, result *bench.WorldResult) {
	p.Log(result.Log)
	if result.Error != nil {
		p.Fault(bench.FaultIn(script, result.Error))
	} else {
		p.Value(result.Value)
	}
	p.Warnings(result.Warnings)
	if result.Clock > 0 {
		p.Printf("%s %.6g s", Bold.Of("virtual clock:"), result.Clock)
	}
	if result.Audit == nil {
		p.Printf("The worker was ended before it could send the audit.")
		return
	}
	writeAudit(p, result.Audit)
}

func writeAudit(p *Printer, audit *protocol.Audit) {
	auditList(p, "Touched", audit.Touched, describeInstance)
	auditList(p, "Created", audit.Created, describeInstance)
	auditList(p, "Changed", audit.Changed, describeMember(" = "))
	auditList(p, "Connected", audit.Connections, describeMember(""))
	auditList(p, "Called", audit.Calls, func(e protocol.AuditEntry) string {
		return fmt.Sprintf("%s:%s(%s)", e.Path, e.Member, e.Value)
	})
	auditList(p, "Callbacks", audit.Callbacks, describeMember(" returned "))
	auditList(p, "Refused", audit.Refusals, func(e protocol.AuditEntry) string {
		return fmt.Sprintf("%s, as %s %s: %s", describeInstance(e), e.Route, e.Member, e.Rule)
	})
	if audit.Omitted > 0 {
		p.Printf("\n%s the audit had no room for %s", Yellow.Of("incomplete:"), Count(audit.Omitted, "more event"))
	} else if len(audit.Refusals) == 0 {
		p.Printf("\nNothing was refused.")
	}
}

func describeInstance(e protocol.AuditEntry) string { return e.Path + " (" + e.Class + ")" }

func describeMember(beforeValue string) func(protocol.AuditEntry) string {
	return func(e protocol.AuditEntry) string { return e.Path + "." + e.Member + beforeValue + e.Value }
}

func auditList(p *Printer, title string, entries []protocol.AuditEntry, describe func(protocol.AuditEntry) string) {
	if len(entries) == 0 {
		return
	}
	p.Heading(fmt.Sprintf("%s (%d)", title, len(entries)))
	p = p.Indented(2)
	for _, e := range entries[:min(len(entries), shownEntries)] {
		place, times := "world", ""
		if e.Line > 0 {
			place = fmt.Sprintf("line %d", e.Line)
		}
		if e.Module != "" {
			place += " of " + e.Module
		}
		if e.Times > 1 {
			times = fmt.Sprintf(" (%d times)", e.Times)
		}
		p.Printf("%s %s%s", Dim.Of(fmt.Sprintf("%-8s", OneLine(place))), OneLine(describe(e)), Dim.Of(times))
	}
	if more := len(entries) - shownEntries; more > 0 {
		p.Printf("%s", Dim.Of(fmt.Sprintf("and %d more, which --json lists", more)))
	}
}
