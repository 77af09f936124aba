// Package pattern matches Lua 5.4's string patterns.
//
// A [Matcher] compiles patterns, keeps them, and holds the captures of its last
// match. Lua reads a pattern while it matches, so a malformed one raises only
// if the match gets as far as the fault. Compiling therefore never fails: a
// fault becomes the last step of the [Pattern].
//
// Patterns have no alternation, so every step runs with the same captures open
// on every attempt. That is why captures are numbered and checked when they are
// compiled, and never have to be undone.
package pattern

import (
	"errors"
	"fmt"
	"strings"
)

const (
	maxCaptures = 32
	// maxDepth is how deeply Lua's own matcher may call itself.
	maxDepth = 200
)

type opcode uint8

const (
	opText     opcode = iota // the bytes of text
	opOne                    // one byte of set
	opOptional               // set?
	opStar                   // set*, and the rest of set+
	opLazy                   // set-
	opOpen                   // (
	opClose                  // )
	opPosition               // ()
	opAgain                  // %1
	opBalanced               // %bxy, with xy in text
	opFrontier               // %f[set]
	opEnd                    // $
	opFault                  // raises text
)

// step is one item of a pattern.
type step struct {
	code    opcode
	capture uint8
	// final is set on a repeat that cannot gain by giving bytes back.
	final bool
	set   *set
	text  string
	// next is what must follow a repeat.
	next lead
}

// Kind says what a capture yields.
type Kind uint8

// The kinds of capture.
const (
	Text       Kind = iota
	Position        // "()"
	Unfinished      // never closed: an error to read
)

// Pattern is a compiled pattern.
type Pattern struct {
	steps    []step
	captures []Kind
	anchored bool
	first    lead
}

// Anchored reports whether the pattern starts with "^".
func (p *Pattern) Anchored() bool { return p.anchored }

// Captures lists the pattern's captures. The caller must not change it.
func (p *Pattern) Captures() []Kind { return p.captures }

// IsPlain reports whether string.find looks for source as plain text.
func IsPlain(source string) bool {
	for i := range len(source) {
		switch source[i] {
		case '^', '$', '*', '+', '?', '.', '(', '[', '%', '-':
			return false
		}
	}
	return true
}

type compiler struct {
	Pattern
	rest    string
	literal []byte // plain bytes that are not a step yet
}

func compile(source string) *Pattern {
	var c compiler
	c.rest, c.anchored = strings.CutPrefix(source, "^")
	for c.rest != "" {
		if err := c.item(); err != nil {
			c.add(step{code: opFault, text: err.Error()})
			break
		}
	}
	c.flush()
	c.plan()
	return &c.Pattern
}

func (c *compiler) flush() {
	if len(c.literal) > 0 {
		c.steps = append(c.steps, step{code: opText, text: string(c.literal)})
		c.literal = c.literal[:0]
	}
}

func (c *compiler) add(s step) {
	c.flush()
	c.steps = append(c.steps, s)
}

func (c *compiler) take(prefix string) (taken bool) {
	c.rest, taken = strings.CutPrefix(c.rest, prefix)
	return taken
}

func (c *compiler) item() error {
	switch {
	case c.take("()"):
		return c.open(opPosition, Position)
	case c.take("("):
		return c.open(opOpen, Unfinished)
	case c.take(")"):
		return c.close()
	case c.rest == "$":
		c.rest = ""
		c.add(step{code: opEnd})
		return nil
	case c.take("%b"):
		return c.balanced()
	case c.take("%f"):
		return c.frontier()
	case len(c.rest) > 1 && c.rest[0] == '%' && isDigit(c.rest[1]):
		return c.again()
	}
	return c.repeat()
}

func (c *compiler) open(code opcode, kind Kind) error {
	if len(c.captures) == maxCaptures {
		return errors.New("too many captures")
	}
	c.add(step{code: code, capture: uint8(len(c.captures))})
	c.captures = append(c.captures, kind)
	return nil
}

func (c *compiler) close() error {
	for i := len(c.captures) - 1; i >= 0; i-- {
		if c.captures[i] == Unfinished {
			c.captures[i] = Text
			c.add(step{code: opClose, capture: uint8(i)})
			return nil
		}
	}
	return errors.New("invalid pattern capture")
}

func (c *compiler) balanced() error {
	if len(c.rest) < 2 {
		return errors.New("malformed pattern (missing arguments to '%b')")
	}
	c.add(step{code: opBalanced, text: c.rest[:2]})
	c.rest = c.rest[2:]
	return nil
}

func (c *compiler) frontier() error {
	if !c.take("[") {
		return errors.New("missing '[' after '%f' in pattern")
	}
	members, err := c.bracket()
	if err == nil {
		c.add(step{code: opFrontier, set: members})
	}
	return err
}

func (c *compiler) again() error {
	n := int(c.rest[1] - '0')
	c.rest = c.rest[2:]
	if n < 1 || n > len(c.captures) || c.captures[n-1] == Unfinished {
		return BadCapture(n)
	}
	c.add(step{code: opAgain, capture: uint8(n - 1)})
	return nil
}

// BadCapture is the error for a reference to capture n, from 1, that is not there.
func BadCapture(n int) error { return fmt.Errorf("invalid capture index %%%d", n) }

// repeat compiles something that matches one byte, and its suffix.
func (c *compiler) repeat() error {
	members, only, err := c.single()
	if err != nil {
		return err
	}
	once := func() {
		if members == nil {
			c.literal = append(c.literal, only)
		} else {
			c.add(step{code: opOne, set: members})
		}
	}
	code := opStar
	switch {
	case c.take("+"):
		once()
	case c.take("*"):
	case c.take("-"):
		code = opLazy
	case c.take("?"):
		code = opOptional
	default:
		once()
		return nil
	}
	if members == nil {
		members = setOf(only)
	}
	c.add(step{code: code, set: members})
	return nil
}

// single reads a class or, if members is nil, a plain byte.
func (c *compiler) single() (members *set, only byte, err error) {
	only, c.rest = c.rest[0], c.rest[1:]
	switch only {
	case '.':
		members = anyByte()
	case '[':
		members, err = c.bracket()
	case '%':
		if c.rest == "" {
			return nil, 0, errors.New("malformed pattern (ends with '%')")
		}
		only, c.rest = c.rest[0], c.rest[1:]
		members = class(only)
	}
	return members, only, err
}

// bracket reads a set whose "[" has been taken.
func (c *compiler) bracket() (*set, error) {
	negated := c.take("^")
	for end := 0; end < len(c.rest); end++ {
		switch {
		case c.rest[end] == '%':
			end++
		case c.rest[end] == ']' && end > 0:
			members := parseSet(c.rest[:end+1], negated)
			c.rest = c.rest[end+1:]
			return members, nil
		}
	}
	return nil, errors.New("malformed pattern (missing ']')")
}
