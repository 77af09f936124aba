package ecma

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/meter"
)

// view is characters as the matcher sees them, with surrogates shifted, and
// their sketch. A finished sketch has one edge before it and padding after.
type view struct {
	runes  []rune
	sketch []byte
}

const padding = "\xff\xff\xff\xff\xff\xff\xff" // window-1 edges

func (v *view) begin()  { v.runes, v.sketch = v.runes[:0], append(v.sketch[:0], edge) }
func (v *view) finish() { v.sketch = append(v.sketch, padding...) }

// grow makes room for n more characters.
func (v *view) grow(m *meter.Meter, n int) {
	const bytesEach = 5
	if need := len(v.runes) + n; need > cap(v.runes) || need+window > cap(v.sketch) {
		n = max(n, need/2, 1024)
		m.Reserve((len(v.runes) + n) * bytesEach)
		v.runes, v.sketch = slices.Grow(v.runes, n), slices.Grow(v.sketch, n+window)
	}
}

// Text is a JavaScript string that rules rewrite in turn. It is converted from
// WTF-8 once, and back once. Positions count UTF-16 units.
type Text struct {
	meter *meter.Meter
	units view
	// seen has every byte of the sketch, and some that a rule has since removed.
	seen [256]bool

	// These are made on demand, and dropped when the text changes.
	text     string
	hasText  bool
	points   view    // by code points, for the u and v flags
	pointsAt []int32 // where each one starts, and the end

	draft view // the next text, during an edit
	spans []int
}

// NewText returns an empty text whose work counts against m.
func NewText(m *meter.Meter) *Text {
	t := &Text{meter: m}
	t.Set("")
	return t
}

// Set replaces the text by a WTF-8 string.
func (t *Text) Set(s string) {
	clear(t.seen[:])
	t.Begin()
	t.Write(s)
	t.Commit()
	t.text, t.hasText = s, true
}

// Len is the text's length.
func (t *Text) Len() int { return len(t.units.runes) }

// String returns the text in WTF-8.
func (t *Text) String() string {
	if !t.hasText {
		t.text, t.hasText = t.Slice(0, t.Len()), true
	}
	return t.text
}

// WellFormed returns the text in UTF-8, with U+FFFD for half a pair.
func (t *Text) WellFormed() string {
	if !t.seen[astral] {
		return t.String()
	}
	return js.WellFormed(t.String())
}

// Sketch returns the text's ASCII, with other bytes in place of the other
// characters. It costs nothing, and is valid until the text changes.
func (t *Text) Sketch() string { return unsafe.String(&t.units.sketch[1], t.Len()) }

// Slice returns a part of the text in WTF-8.
func (t *Text) Slice(start, end int) string {
	runes, size := t.units.runes[start:end], end-start
	for _, c := range runes {
		size += int(uint32(0x7F-c)>>31) * 2
	}
	t.meter.Reserve(size)
	b := make([]byte, size)
	n := 0
	for _, c := range runes {
		switch {
		case c < utf8.RuneSelf:
			b[n] = byte(c)
			n++
		case 0x800 <= c && c < shift:
			b[n], b[n+1], b[n+2] = 0xE0|byte(c>>12), 0x80|byte(c>>6)&0x3F, 0x80|byte(c)&0x3F
			n += 3
		default:
			n = len(js.AppendRune(b[:n], c%shift))
		}
	}
	return unsafe.String(unsafe.SliceData(b), n)
}

// Begin starts a new text. The old one can be read and scanned until [Text.Commit].
func (t *Text) Begin() { t.draft.begin() }

// Keep adds a part of the old text to the new one.
func (t *Text) Keep(start, end int) {
	t.draft.grow(t.meter, end-start)
	t.draft.runes = append(t.draft.runes, t.units.runes[start:end]...)
	t.draft.sketch = append(t.draft.sketch, t.units.sketch[start+1:end+1]...)
}

// Write adds a WTF-8 string to the new text.
func (t *Text) Write(s string) {
	d := &t.draft
	d.grow(t.meter, len(s))
	runes := d.runes[len(d.runes):][:len(s)]
	sketch := d.sketch[len(d.sketch):][:len(s)]
	n := 0
	for i := 0; i < len(s); n++ {
		c, b := rune(s[i]), s[i]
		switch {
		case b < utf8.RuneSelf:
			i++
		case b-0xEB < 2 && i+2 < len(s): // most of Hangul
			c = c&0xF<<12 | rune(s[i+1]&0x3F)<<6 | rune(s[i+2]&0x3F)
			b = hangulBase + byte(c)&hangulMask
			i += 3
		default:
			var size int
			c, size = js.DecodeRune(s[i:])
			if i, b = i+size, sketchOf(c); c > 0xFFFF {
				high, low := utf16.EncodeRune(c)
				runes[n], sketch[n], c = high+shift, astral, low
				n++
			}
			if b == astral {
				c += shift
			}
		}
		runes[n], sketch[n], t.seen[b] = c, b, true
	}
	d.runes, d.sketch = d.runes[:len(d.runes)+n], d.sketch[:len(d.sketch)+n]
}

// Commit makes the new text the text.
func (t *Text) Commit() {
	t.draft.finish()
	t.Undo()
}

// Undo takes back the last [Text.Commit], if no new text was begun since.
func (t *Text) Undo() {
	t.units, t.draft = t.draft, t.units
	t.hasText, t.pointsAt = false, t.pointsAt[:0]
}

// byPoints returns the view in which a surrogate pair is one character.
func (t *Text) byPoints() *view {
	if len(t.pointsAt) > 0 {
		return &t.points
	}
	units := t.units.runes
	t.points.begin()
	t.points.grow(t.meter, len(units))
	for i := 0; i < len(units); i++ {
		c := units[i]
		t.points.sketch, t.pointsAt = append(t.points.sketch, t.units.sketch[i+1]), append(t.pointsAt, int32(i))
		if c > shift && i+1 < len(units) {
			if pair := utf16.DecodeRune(c-shift, units[i+1]-shift); pair != utf8.RuneError {
				c, i = pair, i+1
			}
		}
		t.points.runes = append(t.points.runes, c)
	}
	t.points.finish()
	t.pointsAt = append(t.pointsAt, int32(len(units)))
	return &t.points
}
