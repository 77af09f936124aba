// Package ecma gives regexp2 the semantics of JavaScript's RegExp.
//
// [Compile] parses a pattern with package syntax, and emit.go writes the tree
// out in the small part of regexp2's language on which the two agree. A [Text]
// holds UTF-16 units from one rule to the next, and a [Template] is a
// replacement string.
//
// regexp2 decides every match, but is asked about one position at a time
// (scan.go). Its own search would skip work that freezes Chromium, and cannot be
// polled. search.go passes over the positions that Chromium also leaves quickly.
// For that, finder.go looks for the first characters of a match or of a later part
// (opening.go) in a one-byte sketch of the text (sketch.go).
package ecma

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// maxStack is the slots of regexp2's backtracking stack, 64 MiB in all. A group
// that repeats for each character of a 1 MiB text stays within it.
const maxStack = 8 << 20

// Regexp is a compiled pattern, for one goroutine at a time.
type Regexp struct {
	*syntax.Pattern
	Source, Flags  string
	Global, Sticky bool

	tree  *syntax.Node // Root, simplified
	cost  cost
	looks *toll
	// These are made when first needed: most rules never get that far.
	search, warySearch *search
	matcher            *regexp2.Regexp
}

// Compile is new RegExp(source, flags).
func Compile(m *meter.Meter, source, flags string) (*Regexp, *syntax.Error) {
	pattern, err := syntax.Parse(source, flags, m.Poll)
	if err != nil {
		return nil, err
	}
	re := &Regexp{
		Pattern: pattern, Source: source, Flags: flags,
		Global: strings.Contains(flags, "g"), Sticky: strings.Contains(flags, "y"),
		tree: simplify(pattern.Root),
	}
	re.cost, re.looks = costOf(re.tree), lookTollOf(re.tree)
	return re, nil
}

// Groups is the number of capture groups.
func (re *Regexp) Groups() int { return len(re.Names) - 1 }

// HasNames reports whether any group has a name.
func (re *Regexp) HasNames() bool { return strings.Join(re.Names, "") != "" }

// hurryClock keeps regexp2's timeouts from coming 100 ms late.
var hurryClock = sync.OnceFunc(func() { regexp2.SetTimeoutCheckPeriod(5 * time.Millisecond) })

// compileMatcher makes a program that matches wherever it starts: if the pattern
// fails there, one more group than the pattern has takes part.
func (re *Regexp) compileMatcher() *regexp2.Regexp {
	hurryClock()
	options := regexp2.ECMAScript
	if re.Unicode {
		options |= regexp2.Unicode
	}
	e := emitter{hasBackrefs: re.tree.Has(syntax.Backref)}
	e.group("(?:", re.tree, place{})
	matcher, err := regexp2.Compile(e.String()+"|()", options,
		regexp2.OptionMaxBacktrackingStackSize(maxStack), regexp2.OptionMaxCachedReplacerDataEntries(0))
	if err != nil {
		panic(fmt.Errorf("regexp2 refused the translation of /%.200s/: %.200s", re.Source, err.Error()))
	}
	return matcher
}
