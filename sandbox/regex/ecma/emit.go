package ecma

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// regexp2 confuses surrogates with U+FFFD and with each other. So it sees them,
// in pattern and text, moved up into a block that Unicode leaves unassigned.
const (
	firstSurrogate, lastSurrogate = 0xD800, 0xDFFF
	shift                         = 0xD0000
)

func shifted(set charset.Set) charset.Set {
	if len(set) == 0 || set[len(set)-1].Hi < firstSurrogate {
		return set
	}
	moved := set.And(charset.Set{{Lo: firstSurrogate, Hi: lastSurrogate}})
	for i, r := range moved {
		moved[i] = charset.Range{Lo: r.Lo + shift, Hi: r.Hi + shift}
	}
	blocks := charset.Set{{Lo: firstSurrogate, Hi: lastSurrogate}, {Lo: firstSurrogate + shift, Hi: lastSurrogate + shift}}
	return set.And(blocks.Not()).Or(moved)
}

// simplify returns the tree with each choice between distinct characters, such
// as (?:.|\n), made one set. A choice that overlaps stays, with its cost.
func simplify(n *syntax.Node) *syntax.Node {
	if len(n.Subs) == 0 {
		return n
	}
	simple := *n
	simple.Subs = make([]*syntax.Node, len(n.Subs))
	for i, sub := range n.Subs {
		simple.Subs[i] = simplify(sub)
	}
	if n.Op == syntax.Alternate && !slices.ContainsFunc(simple.Subs, func(sub *syntax.Node) bool { return sub.Op != syntax.Char }) && distinct(simple.Subs) {
		set, _ := simple.First()
		return &syntax.Node{Op: syntax.Char, Set: set}
	}
	return &simple
}

// distinct reports whether the next character tells the alternatives apart.
func distinct(alternatives []*syntax.Node) bool {
	var seen charset.Set
	for _, alternative := range alternatives {
		first, empty := alternative.First()
		if empty || seen.Overlaps(first) {
			return false
		}
		seen = seen.Or(first)
	}
	return true
}

// keepApart always holds. regexp2 does not merge the loops or alternatives on
// its two sides, so it backtracks through them as Chromium does.
const keepApart = "(?!(?!))"

type emitter struct {
	strings.Builder
	hasBackrefs bool
}

// place is what a node lies within.
type place struct {
	repeat, lookbehind bool
	// next, if not nil, has the characters without which what follows fails at once.
	next charset.Set
}

func (e *emitter) group(open string, n *syntax.Node, in place) {
	e.WriteString(open)
	e.node(n, in)
	e.WriteByte(')')
}

func (e *emitter) node(n *syntax.Node, in place) {
	switch n.Op {
	case syntax.Char:
		e.set(n.Set)
	case syntax.Concat:
		for i, sub := range n.Subs {
			if i > 0 && contend(n.Subs[i-1], sub) {
				e.WriteString(keepApart)
			}
			here := in
			if i+1 < len(n.Subs) {
				here.next = needs(n.Subs[i+1])
			}
			e.node(sub, here)
		}
	case syntax.Alternate:
		e.alternate(n.Subs, in)
	case syntax.Repeat:
		e.repeat(n, in)
	case syntax.Capture:
		e.group("(", n.Subs[0], in)
	case syntax.Look:
		in.lookbehind, in.next = n.Behind, nil
		e.group("(?"+pick(n.Behind, "<", "")+pick(n.Negate, "!", "="), n.Subs[0], in)
	case syntax.Backref:
		for _, group := range n.Groups { // those that took no part match nothing
			fmt.Fprintf(e, `(?%s:\%d)`, pick(n.AnyCase, "i", ""), group)
		}
	case syntax.Start:
		e.WriteString(pick(n.Lines, "(?m:^)", "^"))
	case syntax.End:
		e.WriteString(pick(n.Lines, "(?m:$)", "$"))
	case syntax.Boundary:
		fmt.Fprintf(e, `(?%s:\%s)`, pick(n.AnyCase, "i", ""), pick(n.Negate, "B", "b"))
	}
}

// needs returns the characters that n must start with, if it tests those first.
func needs(n *syntax.Node) (set charset.Set) {
	switch n = n.Least(); {
	case n.Op == syntax.Char:
		return n.Set
	case n.Op == syntax.Concat && len(n.Subs) > 0, n.Op == syntax.Look && !n.Behind && !n.Negate:
		return needs(n.Subs[0])
	case n.Op == syntax.Alternate && len(n.Subs) <= widest:
		for _, sub := range n.Subs {
			first := needs(sub)
			if first == nil {
				return nil
			}
			set = set.Or(first)
		}
	}
	return set
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// contend reports whether two neighbours are loops that can take the same character.
func contend(a, b *syntax.Node) bool {
	return a.Varies() && b.Varies() && !distinct([]*syntax.Node{a.Subs[0], b.Subs[0]})
}

func (e *emitter) alternate(alternatives []*syntax.Node, in place) {
	e.choice(alternatives, "|"+pick(in.repeat && !distinct(alternatives), keepApart, ""), in)
}

const widest = 16

// choice writes a long list as a tree of short ones, because regexp2 compares
// each pair of alternatives as it compiles.
func (e *emitter) choice(alternatives []*syntax.Node, between string, in place) {
	size := (len(alternatives) + widest - 1) / widest
	e.WriteString("(?:")
	for i := 0; i < len(alternatives); i += size {
		e.WriteString(pick(i > 0, between, ""))
		if size == 1 {
			e.node(alternatives[i], in)
		} else {
			e.choice(alternatives[i:min(i+size, len(alternatives))], between, in)
			e.WriteString(keepApart)
		}
	}
	e.WriteByte(')')
}

func (e *emitter) repeat(n *syntax.Node, in place) {
	body := n.Subs[0]
	if body.Op == syntax.Char && n.Lazy && n.Min <= 1 && n.Max == syntax.Unbounded && !in.lookbehind && in.next != nil {
		if stride := body.Set.And(in.next.Not()); len(stride) > 0 {
			e.strides(n, stride)
			return
		}
	}
	in.repeat, in.next = in.repeat || n.Max > 1, nil
	if body.Op == syntax.Capture && n.Max == syntax.Unbounded && !e.hasBackrefs && !in.lookbehind && oneStep(body.Subs[0]) {
		// (x)* keeps each round's capture, too much for a long text. (?:x*(x))? keeps one.
		e.WriteString("(?:")
		e.repeat(&syntax.Node{Op: syntax.Repeat, Subs: body.Subs, Min: max(0, n.Min-1), Max: n.Max, Lazy: n.Lazy}, in)
		e.node(body, in)
		e.WriteString(")" + pick(n.Min > 0, "", pick(n.Lazy, "??", "?")))
		return
	}
	if body.Op == syntax.Char && len(body.Set) > 0 {
		e.node(body, in)
	} else {
		e.group("(?:"+pick(body.Op == syntax.Repeat, keepApart, ""), body, in)
	}
	fmt.Fprintf(e, "{%d,", min(n.Min, syntax.Unbounded-1))
	if n.Max < syntax.Unbounded {
		fmt.Fprint(e, n.Max)
	}
	e.WriteString(pick(n.Lazy, "}?", "}"))
}

// strides writes a lazy loop of one set so that it stops only where what follows
// may match. regexp2 takes ten times as long for a stop as for a character.
func (e *emitter) strides(n *syntax.Node, stride charset.Set) {
	step := n.Subs[0].Set
	pass := func() {
		e.WriteString("(?>")
		e.set(stride)
		e.WriteString("*)")
	}
	if n.Min == 1 {
		e.set(step)
	}
	if pass(); step.Overlaps(stride.Not()) {
		e.WriteString("(?:")
		e.set(step)
		pass()
		e.WriteString(")*?")
	}
}

// oneStep reports whether n matches one character, perhaps behind lookarounds,
// and captures nothing.
func oneStep(n *syntax.Node) bool {
	if n.Op != syntax.Concat {
		return n.Op == syntax.Char
	}
	steps := slices.DeleteFunc(slices.Clone(n.Subs), func(sub *syntax.Node) bool { return sub.Op == syntax.Look })
	return len(steps) == 1 && steps[0].Op == syntax.Char && !n.Has(syntax.Capture)
}

func (e *emitter) set(set charset.Set) {
	negate := set.Has(unicode.MaxRune)
	if negate {
		set = set.Not()
	}
	set = shifted(set)
	if c, single := set.Single(); single && !negate {
		e.char(c)
		return
	}
	if len(set) == 0 {
		e.WriteString(pick(negate, `[\s\S]`, "(?!)"))
		return
	}
	e.WriteString(pick(negate, "[^", "["))
	for _, r := range set {
		if e.char(r.Lo); r.Hi > r.Lo {
			e.WriteByte('-')
			e.char(r.Hi)
		}
	}
	e.WriteByte(']')
}

func (e *emitter) char(c rune) {
	const digits = "0123456789abcdef"
	if c > unicode.MaxASCII {
		e.WriteRune(c)
	} else {
		e.Write([]byte{'\\', 'x', digits[c>>4], digits[c&15]})
	}
}
