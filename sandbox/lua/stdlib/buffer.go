package stdlib

import (
	"slices"

	"github.com/vaude-bench/vaude/sandbox/meter"
)

// buffer builds a string under the memory ceiling.
type buffer struct {
	meter *meter.Meter
	bytes []byte
}

func (b *buffer) grow(extra int) {
	if extra > cap(b.bytes)-len(b.bytes) {
		b.meter.Reserve(len(b.bytes) + extra)
		b.bytes = slices.Grow(b.bytes, extra)
	}
}

func (b *buffer) write(text string) {
	b.grow(len(text))
	b.bytes = append(b.bytes, text...)
}

func (b *buffer) text() string {
	b.meter.Reserve(len(b.bytes))
	return string(b.bytes)
}

// borrow returns a buffer on the VM's spare bytes. A call that is made while it
// is in use, such as from a gsub callback, gets new ones.
func (s *state) borrow(m *meter.Meter) buffer {
	b := buffer{m, s.spare}
	s.spare = nil
	return b
}

// finish returns a borrowed buffer's text, and takes its bytes back.
func (s *state) finish(b *buffer) string {
	const worthKeeping = 64 << 10
	if cap(b.bytes) <= worthKeeping {
		s.spare = b.bytes[:0]
	}
	return b.text()
}
