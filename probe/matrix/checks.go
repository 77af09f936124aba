package matrix

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/probe/record"
)

// IDs lists every check, in the record's order. The part before the dot is the group.
func IDs() []string {
	return strings.Fields(`
		origin.distinct origin.lua-worker origin.regex-worker origin.parent
		storage.cookie storage.local storage.session storage.indexeddb storage.cache storage.opfs
		storage.broadcast storage.cookie-sent
		token.globals token.heap token.lua-state token.messages token.urls token.headers token.console
		token.stored token.log token.served token.launch-key
		api.from-sandbox api.no-token api.guessed-token api.real-token api.other-origins
		api.localhost api.wrong-port api.cors
		csp.fetch csp.websocket csp.import-scripts csp.import csp.eval csp.nested-worker csp.embedding
		allowlist.listed allowlist.unlisted allowlist.ui-listener allowlist.cors
		limits.runaway-script limits.runaway-rule limits.bad-message limits.oversized-message limits.next-run
		acceptance.lua acceptance.regex acceptance.worker-load`)
}

// logCheck is left out for a host that the probe did not launch.
const logCheck = "token.log"

// finding gathers what one check sees. It is safe for concurrent use.
type finding struct {
	mu           sync.Mutex
	faults, gaps []string
	control      string
}

// fault notes something that must not happen.
func (f *finding) fault(format string, args ...any) { f.add(&f.faults, format, args) }

// gap notes something that could not be measured.
func (f *finding) gap(format string, args ...any) { f.add(&f.gaps, format, args) }

func (f *finding) add(list *[]string, format string, args []any) {
	f.mu.Lock()
	defer f.mu.Unlock()
	*list = append(*list, fmt.Sprintf(format, args...))
}

// controlled notes whether the control held. Its text says what should have happened.
func (f *finding) controlled(held bool, format string, args ...any) {
	if !held {
		f.gap("the control did not hold: "+format, args...)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.control = fmt.Sprintf(format, args...)
}

// ledger keeps the checks that are settled. It is safe for concurrent use.
type ledger struct{ settled sync.Map }

// settle turns a finding into a check. The format gives the evidence for a pass.
// Once ctx has ended nothing is settled, since a dead host refuses everything.
func (l *ledger) settle(ctx context.Context, id string, f *finding, format string, args ...any) {
	check := record.Check{Status: record.NotMeasured, Control: f.control}
	switch {
	case ctx.Err() != nil:
		return
	case len(f.faults) > 0:
		check.Status, check.Evidence = record.Fail, summary(f.faults)
	case len(f.gaps) > 0:
		check.Evidence = summary(f.gaps)
	case f.control == "":
		check.Evidence = "the check had no control"
	default:
		check.Status, check.Evidence = record.Pass, fmt.Sprintf(format, args...)
	}
	l.settled.Store(id, check)
}

// skip settles checks that cannot be measured on this host.
func (l *ledger) skip(ctx context.Context, why string, ids ...string) {
	for _, id := range ids {
		l.settle(ctx, id, &finding{gaps: []string{why}}, "")
	}
}

func (l *ledger) list(launched bool) (checks []record.Check) {
	for _, id := range IDs() {
		if id == logCheck && !launched {
			continue
		}
		check := record.Check{Status: record.NotMeasured, Evidence: "the probe did not get this far"}
		if settled, ok := l.settled.Load(id); ok {
			check = settled.(record.Check)
		}
		check.ID = id
		check.Group, _, _ = strings.Cut(id, ".")
		checks = append(checks, check)
	}
	return checks
}

// inGroup returns the ids of one group's checks.
func inGroup(group string) []string {
	return slices.DeleteFunc(IDs(), func(id string) bool { return !strings.HasPrefix(id, group+".") })
}

// summary joins the first few of some remarks, in a stable order.
func summary(remarks []string) string {
	const shown = 3
	remarks = slices.Compact(slices.Sorted(slices.Values(remarks)))
	if len(remarks) > shown {
		remarks = append(remarks[:shown], fmt.Sprintf("and %d more", len(remarks)-shown))
	}
	return strings.Join(remarks, "; ")
}
