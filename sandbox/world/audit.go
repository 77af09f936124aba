package world

import (
	"cmp"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// The bounds of an audit.
const (
	maxEntries = 10_000 // in a list
	maxText    = 500    // characters of a path or a value
)

// auditor records what a script does.
type auditor struct {
	audit   protocol.Audit
	seen    map[event]int // places in their lists
	made    []*Instance   // one for each of audit.Created
	own     map[*Instance]bool
	modules map[*lua.Chunk]string
	// waiter is the Connect or Wait for which a signal's arguments are being wrapped.
	waiter place
}

type place struct {
	line   int
	module string
}

// event is what makes two entries the same.
type event struct {
	list     *[]protocol.AuditEntry
	instance *Instance
	member   string
	route    protocol.Route
	place
}

func (a *auditor) here(t *lua.Thread) place { return place{t.Line(), a.modules[t.Script()]} }

func short(text string) string { return protocol.Clip(text, maxText) }

// note adds an entry or counts a repeat. It returns nil if the list is full.
func (a *auditor) note(e event) *protocol.AuditEntry {
	at, repeat := a.seen[e]
	switch {
	case repeat:
		(*e.list)[at].Times = max((*e.list)[at].Times, 1) + 1
	case len(*e.list) == maxEntries:
		a.audit.Omitted++
		return nil
	default:
		at = len(*e.list)
		put(&a.seen, e, at)
		*e.list = append(*e.list, protocol.AuditEntry{
			Path: short(e.instance.FullName()), Class: short(e.instance.class.name), Member: short(e.member), Route: e.route, Line: e.line, Module: short(e.module),
		})
	}
	return &(*e.list)[at]
}

// add is [auditor.note] for an entry at the present line, with raw values.
func (a *auditor) add(t *lua.Thread, list *[]protocol.AuditEntry, i *Instance, member string, values ...lua.Value) bool {
	if len(*list) == maxEntries {
		a.audit.Omitted++
		return false
	}
	entry := a.note(event{list: list, instance: i, member: member, place: a.here(t)})
	texts := make([]string, min(len(values), 20))
	for n := range texts {
		texts[n] = short(js.Stringify(describe(t, values[n], maxText)))
	}
	entry.Value = short(strings.Join(texts, ", "))
	return true
}

func (a *auditor) touched(t *lua.Thread, i *Instance) {
	if !a.own[i] {
		a.add(t, &a.audit.Touched, i, "")
	}
}

func (a *auditor) created(t *lua.Thread, i *Instance) {
	if a.add(t, &a.audit.Created, i, "") {
		a.made = append(a.made, i)
		put(&a.own, i, true)
	}
}

func (a *auditor) changed(t *lua.Thread, i *Instance, member string, v lua.Value) {
	a.add(t, &a.audit.Changed, i, member, v)
}

func (a *auditor) called(c call) { a.add(c.t, &a.audit.Calls, c.self, c.name, c.args...) }

func (a *auditor) calledBack(t *lua.Thread, i *Instance, member string, results []lua.Value) {
	a.add(t, &a.audit.Callbacks, i, member, results...)
}

func (a *auditor) connected(t *lua.Thread, s *signal) place {
	a.add(t, &a.audit.Connections, s.owner, s.name)
	return a.here(t)
}

func (a *auditor) refused(t *lua.Thread, i *Instance, way via, rule string) {
	e := event{list: &a.audit.Refusals, instance: i, member: way.member, route: way.route, place: a.waiter}
	if way.route != protocol.RouteSignal {
		e.place = a.here(t)
	}
	cmp.Or(a.note(e), new(protocol.AuditEntry)).Rule = short(rule)
}

func (a *auditor) finish() protocol.Audit {
	for n, i := range a.made {
		a.audit.Created[n].Path = short(i.FullName())
	}
	return a.audit
}
