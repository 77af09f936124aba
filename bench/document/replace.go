package document

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Source returns the text of the file that the node is in.
func (n *Node) Source() string { return string(n.source.data) }

// Replace returns the text of root's file in which some values of keys are
// replaced. All other bytes stay, comments included. It reads its own result
// back, and fails unless exactly those values changed.
func Replace(root *Node, values map[*Node]*Node) (string, error) {
	for _, oneLine := range []bool{false, true} { // a block can swallow a comment below it
		text := splice(root.Source(), values, oneLine)
		if again, err := Parse(root.source.name, []byte(text)); err == nil && Equal(again, root.with(values)) {
			return text, nil
		}
	}
	return "", Place{File: root.source.name}.Errorf("a value cannot be replaced without changing another; write it out in place of an anchor or alias")
}

// with returns a copy of the tree in which values are replaced.
func (n *Node) with(values map[*Node]*Node) *Node {
	changed := *cmp.Or(values[n], n)
	changed.Key, changed.Items = n.Key, slices.Clone(changed.Items)
	for i, item := range changed.Items {
		changed.Items[i] = item.with(values)
	}
	return &changed
}

func splice(text string, values map[*Node]*Node, oneLine bool) string {
	starts, byOffset := lineStarts(text), map[int]*Node{}
	var offsets []int
	for old := range values {
		offset := old.keyAt.offset(text, starts)
		offsets, byOffset[offset] = append(offsets, offset), old
	}
	slices.Sort(offsets)
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var out strings.Builder
	done := 0
	for _, offset := range offsets {
		if offset < done { // an alias leads to the same place twice
			continue
		}
		old := byOffset[offset]
		at := locate(text, offset, old)
		head, body := " "+values[old].flow(), []string(nil)
		if !oneLine && !old.inFlow && old.end == 0 {
			head, body = values[old].block(strings.Repeat(" ", int(old.keyAt.column)+1))
		}
		out.WriteString(text[done:at.start] + ":" + head + at.comment)
		for _, line := range body {
			out.WriteString(newline + line)
		}
		done = at.end
	}
	return out.String() + text[done:]
}

// lineStarts lists where each line starts, with the line breaks that YAML knows.
func lineStarts(text string) []int {
	starts := []int{0}
	for i, r := range text {
		if strings.ContainsRune("\n\r\u0085\u2028\u2029", r) && !strings.HasPrefix(text[i:], "\r\n") {
			starts = append(starts, i+utf8.RuneLen(r))
		}
	}
	return starts
}

func (m mark) offset(text string, lineStarts []int) int {
	if m.line == 0 {
		return int(m.column)
	}
	offset := lineStarts[min(int(m.line), len(lineStarts))-1]
	for range m.column - 1 {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// span is the text from a key's colon to the end of its value, and the comment
// on the key's line if that lies inside.
type span struct {
	start, end int
	comment    string
}

// locate finds the value of the key at an offset. The YAML parser tells only
// where things start.
func locate(text string, key int, old *Node) span {
	start := key + len(old.Key)
	if strings.ContainsRune(`"'`, rune(text[key])) {
		start = tokenEnd(text, key, true)
	}
	start = min(start, len(text))
	value := len(text) - len(strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text[start:], " \t"), ":"), " \t"))
	switch {
	case old.end > 0:
		return span{start: start, end: int(old.end)}
	case old.inFlow:
		if !old.Blank {
			value = len(text) - len(strings.TrimLeft(text[value:], " \t\r\n"))
		}
		return span{start: start, end: tokenEnd(text, value, true)}
	}
	headEnd := tokenEnd(text, value, false)
	lineEnd := headEnd + len(firstLine(text[headEnd:]))
	comment := text[headEnd:lineEnd]
	if strings.HasPrefix(comment, "#") {
		comment = " " + comment
	}
	isBlock := strings.IndexAny(text[value:headEnd], "|>") == 0
	return span{start, bodyEnd(text, lineEnd, int(old.keyAt.column)-1, isBlock, old.Is(List)), comment}
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// tokenEnd returns the end of the quoted text or bracketed value at an offset,
// or of the plain text on that line.
func tokenEnd(text string, at int, inFlow bool) int {
	switch rest := text[at:]; {
	case rest == "" || rest[0] == '#':
		return at
	case rest[0] == '"' || rest[0] == '\'':
		return at + quotedLength(rest)
	case rest[0] == '[' || rest[0] == '{':
		return bracketEnd(text, at)
	}
	end := at
	for i := at; i < len(text) && text[i] != '\r' && text[i] != '\n'; i++ {
		comment := text[i] == '#' && i > end
		endsKey := text[i] == ':' && strings.IndexAny(text[i+1:min(i+2, len(text))], " \t\r\n") == 0
		if comment || inFlow && (endsKey || strings.IndexByte(",[]{}", text[i]) >= 0) {
			break
		}
		if text[i] != ' ' && text[i] != '\t' {
			end = i + 1
		}
	}
	return end
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

func bracketEnd(text string, open int) int {
	for i := open + 1; i < len(text); {
		switch text[i] {
		case ']', '}':
			return i + 1
		case '#':
			i += len(firstLine(text[i:]))
		case ' ', '\t', '\r', '\n', ',', ':':
			i++
		default:
			i = tokenEnd(text, i, true)
		}
	}
	return len(text)
}

// bodyEnd returns the end of the last line, after the line that ends at an
// offset, that belongs to the value of a key with the given indent.
func bodyEnd(text string, at, keyIndent int, isBlockText, isList bool) int {
	end, first := at, 0
	for at < len(text) {
		at = len(text) - len(strings.TrimLeft(text[at:], "\r\n"))
		line := firstLine(text[at:])
		at += len(line)
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		switch {
		case strings.TrimSpace(content) == "":
		case content[0] == '#' && !isBlockText && (first == 0 || indent <= first):
		case indent > keyIndent && indent >= first, isList && indent == keyIndent && content[0] == '-':
			end, first = at, cmp.Or(first, indent)
		default:
			return end
		}
	}
	return end
}
