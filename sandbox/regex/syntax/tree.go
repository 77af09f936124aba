// Package syntax parses a JavaScript pattern as Chromium does, with its error
// messages, into a tree that no flag bears on any more: each class, escape and
// letter has become the exact set of characters that it matches.
//
// parse.go reads terms and groups, escape.go what follows a backslash, class.go
// the brackets, and classv.go the brackets of the v flag.
package syntax

import (
	"math"

	"github.com/vaude-bench/vaude/sandbox/regex/charset"
)

// Op is the kind of a [Node].
type Op uint8

// The ops, and the fields that each one uses.
const (
	Char      Op = iota // one character of Set
	Concat              // each of Subs in turn
	Alternate           // one of Subs
	Repeat              // Subs[0], from Min to Max times; Lazy
	Capture             // Subs[0], as Group
	Look                // Subs[0] must match here; Behind, Negate
	Backref             // the text of one of Groups; AnyCase
	Start               // ^; Lines
	End                 // $; Lines
	Boundary            // \b, between Set and the rest; Negate, AnyCase
)

// Unbounded is the Max of a repeat that has none.
const Unbounded = math.MaxInt32

// Node is a part of a pattern.
type Node struct {
	Op                                   Op
	Lazy, Behind, Negate, AnyCase, Lines bool
	// Broad marks a Char that was written as a dot or with \p.
	Broad    bool
	Set      charset.Set
	Subs     []*Node
	Min, Max int
	Group    int
	Groups   []int
}

// Any reports whether is holds for the node or for one below it.
func (n *Node) Any(is func(*Node) bool) bool {
	if is(n) {
		return true
	}
	for _, sub := range n.Subs {
		if sub.Any(is) {
			return true
		}
	}
	return false
}

// Has reports whether the node, or one below it, is of that op.
func (n *Node) Has(op Op) bool { return n.Any(func(n *Node) bool { return n.Op == op }) }

// Bare returns the node without the capture groups around it.
func (n *Node) Bare() *Node {
	for n.Op == Capture {
		n = n.Subs[0]
	}
	return n
}

// Least returns the node without the groups, and the repeats of one or more
// rounds, around it. A match of the node starts and ends with one of that.
func (n *Node) Least() *Node {
	for n.Op == Capture || n.Op == Repeat && n.Min > 0 {
		n = n.Subs[0]
	}
	return n
}

// Varies reports whether the node is a repeat with a choice of counts.
func (n *Node) Varies() bool { return n.Op == Repeat && n.Min < n.Max }

// First returns the characters that a match of the node can start with, and
// whether it can also be empty. It takes every assertion to hold.
func (n *Node) First() (set charset.Set, empty bool) {
	switch n.Op {
	case Char:
		return n.Set, false
	case Concat:
		for _, sub := range n.Subs {
			first, empty := sub.First()
			if set = set.Or(first); !empty {
				return set, false
			}
		}
	case Alternate:
		var ranges []charset.Range
		for _, sub := range n.Subs {
			first, subEmpty := sub.First()
			ranges, empty = append(ranges, first...), empty || subEmpty
		}
		return charset.New(ranges...), empty
	case Repeat, Capture:
		set, empty = n.Subs[0].First()
		return set, empty || n.Op == Repeat && n.Min == 0
	case Backref:
		return charset.Any(), true
	}
	return set, true
}

// join returns a Concat or an Alternate of nodes, or the only one.
func join(op Op, nodes []*Node) *Node {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return &Node{Op: op, Subs: nodes}
}

// Pattern is a parsed pattern.
type Pattern struct {
	Root *Node
	// Names has an item for the whole match and for each group. It is empty for
	// one with no name.
	Names []string
	// Unicode is set under u or v: a character is a code point, not a UTF-16 unit.
	Unicode bool
}

// Numbers returns the groups that have a name. At most one takes part in a match.
func (p *Pattern) Numbers(name string) []int {
	var numbers []int
	for number, own := range p.Names {
		if own == name && name != "" {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// Error is why a pattern does not compile.
type Error struct {
	// Cause is in Chromium's words.
	Cause string
	// At counts UTF-16 units from the pattern's start. It is -1 for the flags.
	At int
}

func (e *Error) Error() string { return e.Cause }
