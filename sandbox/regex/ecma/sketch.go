package ecma

import (
	"math/bits"
	"unicode"

	"github.com/vaude-bench/vaude/sandbox/regex/charset"
)

// A sketch has a byte for each character of a text. ASCII stands for itself.
// The other bytes each stand for many characters, and edge for the lack of one.
const (
	astral = 0xFE // also a surrogate
	edge   = 0xFF
)

// block is a run of characters that share the bytes from base to base+mask.
// Spaces and punctuation are kept apart from the letters that chats are made of.
type block struct {
	last       rune
	base, mask byte
}

const firstHangul, lastHangul, hangulBase, hangulMask = 0xAC00, 0xD7FF, 0x80, 31

var blocks = [...]block{
	{0x7F, 0, 0x7F},
	{0xBF, 0xA0, 3},    // Latin-1 punctuation
	{0x167F, 0xA4, 7},  // alphabets
	{0x1FFF, 0xAC, 1},  // rare ones
	{0x200F, 0xFA, 3},  // spaces, some of no width
	{0x203F, 0xAE, 15}, // quotes and dashes
	{0x2FFF, 0xBE, 7},  // symbols
	{0x303F, 0xC6, 15}, // CJK punctuation
	{0x30FF, 0xD6, 7},  // kana
	{0x33FF, 0xDE, 3},  // jamo
	{firstHangul - 1, 0xE2, 15},
	{lastHangul, hangulBase, hangulMask},
	{lastSurrogate, astral, 0},
	{0xFFFF, 0xF2, 7}, // full-width forms
	{unicode.MaxRune, astral, 0},
}

func sketchOf(c rune) byte {
	i := 0
	for c > blocks[i].last {
		i++
	}
	return blocks[i].base + byte(c)&blocks[i].mask
}

// byteSet is a set of sketch bytes.
type byteSet [4]uint64

func anyByte() byteSet { return byteSet{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1} }

// image returns the bytes that the set's characters can have.
func image(set charset.Set) (bytes byteSet) {
	i := 0
	for _, r := range set {
		for lo := r.Lo; lo <= r.Hi; lo = blocks[i].last + 1 {
			for lo > blocks[i].last {
				i++
			}
			b := blocks[i]
			for c := lo; c <= min(r.Hi, b.last, lo+rune(b.mask)); c++ {
				bytes.add(b.base + byte(c)&b.mask)
			}
		}
	}
	return bytes
}

func (s *byteSet) add(b byte)      { s[b>>6] |= 1 << (b & 63) }
func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }

func (s byteSet) withEdge() byteSet {
	s.add(edge)
	return s
}

func (s byteSet) and(t byteSet) byteSet {
	return byteSet{s[0] & t[0], s[1] & t[1], s[2] & t[2], s[3] & t[3]}
}

func (s byteSet) or(t byteSet) byteSet {
	return byteSet{s[0] | t[0], s[1] | t[1], s[2] | t[2], s[3] | t[3]}
}

func (s byteSet) size() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

func (s byteSet) all(yield func(byte) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(byte(i<<6 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// frequency guesses how many in a thousand characters of a chat are in the set.
func (s byteSet) frequency() int {
	const (
		space   = 1 << ' '
		usual   = 1<<'.' | 1<<',' | 1<<'\n' | 1<<'"' | 1<<'*'
		markup  = 1<<'<' | 1<<'>' | 1<<'/' | 1<<'='
		letters = 1<<26 - 1
		hangul  = 1<<(hangulMask+1) - 1
	)
	count := func(word int, mask uint64) int { return bits.OnesCount64(s[word] & mask) }
	return s.size() + 169*count(0, space) + 29*count(1, letters<<('a'-64)) +
		11*(count(0, usual)+count(hangulBase/64, hangul)) + 2*(count(0, markup)+count(1, letters<<('A'-64)))
}
