package cbs

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Problem is a mistake in a text's macros.
type Problem struct {
	// ID is "unknown-macro" or "unclosed-macro".
	ID      string
	Message string
	// Offset counts bytes from the start of the text to the tag.
	Offset int
}

// computed stands for an inner tag's result, or a rule's $1, in a tag's content.
const computed = "$"

// opening is an open tag or, if it has a header, an open block.
type opening struct {
	offset  int
	content []byte
	header  string
	literal bool // the block's body is meant as text
}

// checker follows the scan of a pass, but knows no value.
type checker struct {
	headers  *pass
	open     []opening
	literal  int
	problems []Problem
}

// Check finds the tags in text that the app would not know, and the tags and
// blocks that are never closed. It leaves a name that is computed alone.
func Check(m *meter.Meter, text string) []Problem {
	c := checker{headers: &pass{Engine: New(m, protocol.NewState())}}
	for i := 0; i < len(text); i++ {
		m.Poll()
		inTag := len(c.open) > 0 && c.open[len(c.open)-1].header == ""
		switch mark := text[i:min(i+2, len(text))]; {
		case mark == "{{" || mark == "{#":
			c.open, i = append(c.open, opening{offset: i}), i+1
		case inTag && (mark == "}}" || mark == "#}"):
			tag := c.pop()
			if i++; mark == "}}" {
				c.closeTag(tag.offset, string(tag.content))
			}
			c.add(computed)
		default:
			c.add(mark[:1])
		}
	}
	for _, o := range c.open {
		if o.header != "" {
			c.report("unclosed-macro", o.offset, "the block {{%.40s}} has no end tag, so the app shows its body after a <", o.header)
		} else {
			c.report("unclosed-macro", o.offset, "%q has no }}, so the app takes what follows for a macro", text[o.offset:o.offset+2])
		}
	}
	return c.problems
}

func (c *checker) add(text string) {
	if last := len(c.open) - 1; last >= 0 && c.open[last].header == "" {
		c.open[last].content = append(c.open[last].content, text...)
	}
}

func (c *checker) pop() opening {
	last := c.open[len(c.open)-1]
	if c.open = c.open[:len(c.open)-1]; last.literal {
		c.literal--
	}
	return last
}

func (c *checker) closeTag(offset int, content string) {
	name := macroName(content)
	switch {
	case content == ":else":
	case isHeader(content) && c.headers.readHeader(content) != nil:
		literal := strings.HasPrefix(content, "#pure") || content == "#escape"
		if literal {
			c.literal++
		}
		c.open = append(c.open, opening{offset: offset, header: content, literal: literal})
	case isEndTag(content) && len(c.open) > 0 && c.open[len(c.open)-1].header != "":
		c.pop()
	case c.literal > 0 || strings.Contains(name, computed) && !strings.HasPrefix(name, "?"):
	case isEndTag(content):
		c.report("unknown-macro", offset, "{{%.40s}} ends no block, so it stays as text", content)
	case macros()[name] == nil && !isSyntax(content):
		c.report("unknown-macro", offset, "RisuAI has no macro {{%.40s}}, so it stays as text", content)
	}
}

// isSyntax reports whether a tag is a comment, an expression or part of a function.
func isSyntax(content string) bool {
	for _, prefix := range [...]string{"//", "? ", "call::", "arg::"} {
		if strings.HasPrefix(content, prefix) {
			return true
		}
	}
	return false
}

func (c *checker) report(id string, offset int, format string, args ...any) {
	c.problems = append(c.problems, Problem{ID: id, Message: fmt.Sprintf(format, args...), Offset: offset})
}
