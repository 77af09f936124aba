package charset

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// tables has a line for each property: its names between bars, a tab, and lists
// of characters between commas. A list gives each character as its distance
// from the one before, in base 36. The first list holds where ranges start and
// stop, and any others are strings. In a "case" line each list is characters
// that match each other.
//
//go:embed unicode.txt
var tables string

func lookUp(name string) (lists [][]rune) {
	_, rest, found := strings.Cut(tables, "|"+name+"|")
	if !found || strings.ContainsAny(name, "|\n") {
		return nil
	}
	line, _, _ := strings.Cut(rest, "\n")
	_, line, _ = strings.Cut(line, "\t")
	var all []rune
	for list := range strings.SplitSeq(line, ",") {
		start, c := len(all), rune(0)
		for field := range strings.FieldsSeq(list) {
			step, _ := strconv.ParseInt(field, 36, 32)
			c += rune(step)
			all = append(all, c)
		}
		lists = append(lists, all[start:len(all):len(all)])
	}
	return lists
}

func fromBounds(bounds []rune) Set {
	set := make(Set, len(bounds)/2)
	for i := range set {
		set[i] = Range{bounds[2*i], bounds[2*i+1] - 1}
	}
	return set
}

// Property returns the characters of \p{name}.
func Property(name string) (set Set, ok bool) {
	if strings.Contains(name, " ") {
		return nil, false
	}
	kind, value, hasValue := strings.Cut(name, "=")
	names := []string{name, "gc=" + name}
	if hasValue {
		short := map[string]string{"General_Category": "gc", "Script": "sc", "Script_Extensions": "scx"}[kind]
		names[1] = short + "=" + value
	}
	for _, name := range names {
		if lists := lookUp(name); lists != nil {
			return fromBounds(lists[0]), true
		}
	}
	return nil, false
}

// StringProperty returns the characters and the strings of a property that
// only the v flag knows.
func StringProperty(name string) (set Set, texts [][]rune, ok bool) {
	names := []string{name}
	if name == "RGI_Emoji" {
		names = []string{
			"Basic_Emoji", "Emoji_Keycap_Sequence", "RGI_Emoji_Flag_Sequence",
			"RGI_Emoji_Modifier_Sequence", "RGI_Emoji_Tag_Sequence", "RGI_Emoji_ZWJ_Sequence",
		}
	}
	for _, name := range names {
		lists := lookUp("v " + name)
		if lists == nil {
			return nil, nil, false
		}
		set, texts = set.Or(fromBounds(lists[0])), append(texts, lists[1:]...)
	}
	return set, texts, true
}

// caseLink is a character and all those that it matches when case is ignored.
type caseLink struct {
	c     rune
	orbit []rune
}

func caseLinks(name string) func() []caseLink {
	return sync.OnceValue(func() []caseLink {
		var links []caseLink
		for _, orbit := range lookUp(name) {
			for _, c := range orbit {
				links = append(links, caseLink{c, orbit})
			}
		}
		slices.SortFunc(links, func(a, b caseLink) int { return int(a.c - b.c) })
		return links
	})
}

var unitCases, pointCases = caseLinks("case i"), caseLinks("case iu")

// AnyCase returns the characters that match one of s under the i flag. With u
// or v, which unicode stands for, other characters count as equal than without.
func (s Set) AnyCase(unicode bool) Set {
	ranges := slices.Clone(s)
	if !unicode && !s.Overlaps(Set{{0x80, 0x2FFF}, {0xA000, 0xABFF}, {0xF900, 0xFFFF}}) {
		// Only ASCII has case here, which spares most rules the tables.
		for _, r := range s.And(Set{{'A', 'Z'}, {'a', 'z'}}) {
			ranges = append(ranges, Range{r.Lo ^ 0x20, r.Hi ^ 0x20})
		}
		return New(ranges...)
	}
	load := unitCases
	if unicode {
		load = pointCases
	}
	links := load()
	for _, r := range s {
		i, _ := slices.BinarySearchFunc(links, r.Lo, func(l caseLink, c rune) int { return int(l.c - c) })
		for ; i < len(links) && links[i].c <= r.Hi; i++ {
			for _, c := range links[i].orbit {
				if c < r.Lo || c > r.Hi {
					ranges = append(ranges, Range{c, c})
				}
			}
		}
	}
	return New(ranges...)
}

// The characters, beyond ASCII, of a group's name.
var (
	NameStart = once("ID_Start")
	NameRest  = once("ID_Continue")
)

func once(property string) func() Set {
	return sync.OnceValue(func() Set { return fromBounds(lookUp(property)[0]) })
}
