package regex

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/regex/charset"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// vaudeRefusal says why Vaude would not run a pattern, or "".
func vaudeRefusal(m *meter.Meter, find string) (why string) {
	parsed, err := syntax.Parse(find, "u", m.Poll)
	if err != nil {
		if complexity(find) >= 50 {
			return "it counts as too complex"
		}
		return ""
	}
	parsed.Root.Any(func(n *syntax.Node) bool {
		if m.Poll(); !unbounded(n) {
			return false
		}
		body := n.Subs[0]
		first, _ := opening(body)
		switch {
		case body.Has(syntax.Backref):
			why = "a backreference in an unbounded repeat"
		case body.Any(hasPrefixedAlternative):
			why = "in an unbounded repeat, one alternative starts another"
		case overlaps(body, first):
			why = "nested unbounded repeats that can take the same character"
		}
		return why != ""
	})
	return why
}

func unbounded(n *syntax.Node) bool { return n.Op == syntax.Repeat && n.Max == syntax.Unbounded }

// opening is [syntax.Node.First] as the app sees it: a dot or \p can be anything.
func opening(n *syntax.Node) (charset.Set, bool) {
	first, empty := n.First()
	if n.Any(func(n *syntax.Node) bool { return n.Broad && slices.Equal(n.Set.And(first), n.Set) }) {
		first = charset.Any()
	}
	return first, empty
}

// overlaps reports whether an unbounded repeat in n can start as what follows it does.
func overlaps(n *syntax.Node, follows charset.Set) bool {
	if unbounded(n) {
		if first, _ := opening(n); first.Overlaps(follows) {
			return true
		}
	}
	for _, sub := range slices.Backward(n.Subs) {
		if overlaps(sub, follows) {
			return true
		}
		if first, empty := opening(sub); n.Op == syntax.Concat && empty {
			follows = follows.Or(first)
		} else if n.Op == syntax.Concat {
			follows = first
		}
	}
	return false
}

func hasPrefixedAlternative(n *syntax.Node) bool {
	if n.Op != syntax.Alternate {
		return false
	}
	var texts []string
	for _, sub := range n.Subs {
		if text, ok := plainText(sub); ok {
			texts = append(texts, text)
		}
	}
	slices.Sort(texts)
	for i := 1; i < len(texts); i++ {
		if strings.HasPrefix(texts[i], texts[i-1]) {
			return true
		}
	}
	return false
}

func plainText(n *syntax.Node) (text string, ok bool) {
	if n.Op == syntax.Char {
		c, single := n.Set.Single()
		return string(c), single
	}
	for _, sub := range n.Subs {
		more, plain := plainText(sub)
		if text += more; !plain {
			return "", false
		}
	}
	return text, n.Op == syntax.Concat && text != ""
}

type penalty struct {
	of     *regexp.Regexp
	points int
}

var penalties = sync.OnceValue(func() []penalty {
	return []penalty{
		{regexp.MustCompile(`\([^()]*[*+][^()]*\)[*+]`), 50},
		{regexp.MustCompile(`\\\d`), 10},
		{regexp.MustCompile(`\(\?[=!<]`), 5},
		{regexp.MustCompile(`[*+?]|\{\d+,?\d*\}`), 3},
		{regexp.MustCompile(`\|`), 2},
	}
})

// complexity is the app's score for a pattern that it cannot parse.
func complexity(find string) int {
	points := js.Length(find) / 50
	for _, p := range penalties() {
		points += p.points * len(p.of.FindAllStringIndex(find, -1))
	}
	return points
}
