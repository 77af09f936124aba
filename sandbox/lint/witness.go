package lint

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// A witness is no longer than a message, so that a rule which stalls only on a
// text that no one would write is left alone.
const (
	rounds     = 64   // through a repeat that can match a text in many ways
	longRun    = 1500 // characters for repeats that stand side by side
	maxWitness = 2000
	maxSteps   = 20_000 // of the search through a pattern
)

// witnesses returns texts that lead up to an ambiguous repeat, go round it, and then fail.
func witnesses(root *syntax.Node, poll func()) []string {
	f := finder{poll: poll}
	f.visit(root, "")
	return f.texts
}

type finder struct {
	poll  func()
	steps int
	texts []string
}

func (f *finder) add(prefix, pump string, times int) {
	for _, end := range []string{"!", "\n!"} {
		text := prefix + strings.Repeat(pump, min(times, maxWitness)) + end
		if pump != "" && len(text) <= maxWitness && len(f.texts) < protocol.MaxWitnesses-1 && !slices.Contains(f.texts, text) {
			f.texts = append(f.texts, text)
		}
	}
}

func loops(n *syntax.Node) bool { return n.Op == syntax.Repeat && n.Max-n.Min > 16 }

func (f *finder) visit(n *syntax.Node, prefix string) {
	if f.poll(); f.steps > maxSteps || len(prefix) > maxWitness {
		return
	}
	f.steps++
	choice := func(n *syntax.Node) bool { return n.Varies() || n.Op == syntax.Alternate }
	if n.Op == syntax.Repeat && n.Max > 8 && n.Subs[0].Any(choice) {
		for _, pump := range pumps(n.Subs[0]) {
			f.add(prefix, pump, rounds)
		}
	}
	shared, run := charset.Any(), 0 // of the repeats that stand side by side
	for _, sub := range n.Subs {
		if f.visit(sub, prefix); n.Op != syntax.Concat {
			continue
		}
		first, _ := sub.First()
		if run++; !loops(sub.Bare()) {
			shared, run = charset.Any(), 0
		} else if shared = shared.And(first); run >= 3 && shared.Overlaps(charset.Spaces().Not()) {
			f.add(prefix, pick(shared), longRun)
		}
		prefix += sample(sub, 0)
	}
}

// pumps lists short texts that the body of a repeat may match in more than one way.
func pumps(body *syntax.Node) []string {
	const most = 8
	texts := []string{sample(body, 0), sample(body, 1)}
	var sets []charset.Set
	body.Any(func(n *syntax.Node) bool {
		for i := 0; n.Op == syntax.Alternate && i < min(len(n.Subs), most); i++ {
			texts = append(texts, sample(n.Subs[i], 1))
		}
		if n.Op == syntax.Char {
			for _, other := range sets {
				texts = slices.Insert(texts, 0, pick(n.Set.And(other)))
			}
			sets, texts = append(sets, n.Set), append(texts, pick(n.Set))
		}
		return len(sets) >= most
	})
	return texts
}

// sample returns a short text that n may match, with that many rounds of an optional part.
func sample(n *syntax.Node, optional int) string {
	switch n.Op {
	case syntax.Char:
		return pick(n.Set)
	case syntax.Alternate:
		return sample(n.Subs[0], optional)
	case syntax.Repeat:
		once := sample(n.Subs[0], optional)
		return strings.Repeat(once, min(max(n.Min, optional), n.Max, maxWitness/max(len(once), 1)+1))
	case syntax.Look:
		if !n.Behind || n.Negate {
			return ""
		}
	}
	var text strings.Builder
	for i := 0; i < len(n.Subs) && text.Len() <= maxWitness; i++ {
		text.WriteString(sample(n.Subs[i], optional))
	}
	return text.String()
}

// pick returns a character of a set, an everyday one if it can, or "" for an empty set.
func pick(set charset.Set) string {
	for _, c := range "a1 A\n" {
		if set.Has(c) {
			return string(c)
		}
	}
	if len(set) == 0 {
		return ""
	}
	return string(set[0].Lo)
}
