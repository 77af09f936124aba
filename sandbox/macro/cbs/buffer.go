package cbs

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
)

// itemSize is about what one piece of a split text costs in memory.
const itemSize = 32

// buffer builds a text under the ceilings.
type buffer struct {
	meter *meter.Meter
	bytes []byte
}

func (b *buffer) add(texts ...string) {
	for _, text := range texts {
		b.meter.Poll()
		if size := len(b.bytes) + len(text); size > cap(b.bytes) {
			b.meter.Reserve(size + size/4)
		}
		b.bytes = append(b.bytes, text...)
	}
}

// from returns a copy of the text that starts at an offset.
func (b *buffer) from(start int) string {
	b.meter.Reserve(len(b.bytes) - start)
	return js.Rejoin(string(b.bytes[start:]))
}

func (b *buffer) String() string { return b.from(0) }

// split is JavaScript's: an empty separator splits text into UTF-16 units.
func split(m *meter.Meter, text, separator string) []string {
	m.Reserve(itemSize * strings.Count(text, separator))
	if separator != "" {
		return strings.Split(text, separator)
	}
	units := js.Units(text)
	pieces := make([]string, len(units))
	for i := range units {
		pieces[i] = js.FromUnits(units[i : i+1])
	}
	return pieces
}

func join(m *meter.Meter, pieces []string, separator string) string {
	out := buffer{meter: m}
	for i, piece := range pieces {
		if i > 0 {
			out.add(separator)
		}
		out.add(piece)
	}
	return out.String()
}

// SpliceIn is JavaScript's text.replaceAll(old, replacement), in which $$, $&,
// $` and $' have a meaning.
func SpliceIn(m *meter.Meter, text, old, replacement string) string {
	if m.Poll(); !strings.Contains(text, old) {
		return text
	}
	pieces := split(m, text, old)
	if old == "" {
		text = strings.Join(pieces, "") // with pairs apart, so that offsets fit
		pieces = append(append([]string{""}, pieces...), "")
	}
	out, offset := buffer{meter: m}, 0
	for _, piece := range pieces[:len(pieces)-1] {
		out.add(piece)
		offset += len(piece)
		out.addReplacement(replacement, text[:offset], old, text[offset+len(old):])
		offset += len(old)
	}
	out.add(pieces[len(pieces)-1])
	return out.String()
}

func (b *buffer) addReplacement(replacement, before, match, after string) {
	for {
		plain, rest, found := strings.Cut(replacement, "$")
		if b.add(plain); !found {
			return
		}
		meaning := "$"
		if rest != "" {
			if i := strings.IndexByte("$&`'", rest[0]); i >= 0 {
				meaning, rest = [...]string{"$", match, before, after}[i], rest[1:]
			}
		}
		b.add(meaning)
		replacement = rest
	}
}
