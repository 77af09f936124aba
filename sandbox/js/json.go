package js

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// MaxDepth is how deep a [Value] may be nested. It keeps every walk over one
// within the stack of a browser's Worker.
const MaxDepth = 1000

// ParseJSON is JSON.parse. Unlike Go's decoders it keeps lone surrogates and
// the order of keys. Text nested past [MaxDepth] counts as invalid. It calls
// poll for each value that it builds.
func ParseJSON(text string, poll func()) (v Value, ok bool) {
	p := parser{rest: text, poll: poll}
	v, ok = p.value(0)
	if p.skipSpace(); !ok || p.rest != "" {
		return nil, false
	}
	return v, true
}

type parser struct {
	rest string
	poll func()
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeft(p.rest, " \t\r\n") }

// take moves past token if it comes next.
func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

func (p *parser) value(depth int) (Value, bool) {
	p.poll()
	switch {
	case depth > MaxDepth:
		return nil, false
	case p.take(`"`):
		return p.text()
	case p.take("["):
		return p.array(depth + 1)
	case p.take("{"):
		return p.object(depth + 1)
	case p.take("true"):
		return true, true
	case p.take("false"):
		return false, true
	case p.take("null"):
		return nil, true
	}
	return p.number()
}

func (p *parser) array(depth int) (Value, bool) {
	items := []Value{}
	for !p.take("]") {
		if len(items) > 0 && !p.take(",") {
			return nil, false
		}
		item, ok := p.value(depth)
		if !ok {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func (p *parser) object(depth int) (Value, bool) {
	o := new(Object)
	for !p.take("}") {
		if len(o.keys) > 0 && !p.take(",") || !p.take(`"`) {
			return nil, false
		}
		key, ok := p.text()
		if !ok || !p.take(":") {
			return nil, false
		}
		value, ok := p.value(depth)
		if !ok {
			return nil, false
		}
		o.Set(key, value)
	}
	return o, true
}

func (p *parser) number() (Value, bool) {
	literal := p.rest[:decimalLength(p.rest)]
	unsigned := strings.TrimPrefix(literal, "-")
	whole := countDigits(unsigned, 10)
	fraction, hasPoint := strings.CutPrefix(unsigned[whole:], ".")
	if whole == 0 || whole > 1 && unsigned[0] == '0' || hasPoint && countDigits(fraction, 10) == 0 {
		return nil, false
	}
	p.rest = p.rest[len(literal):]
	return decimal(literal), true
}

// The one-letter escapes of JSON, and the bytes that they stand for.
const (
	escapeLetters = `"\bfnrt/`
	escapedBytes  = "\"\\\b\f\n\r\t/"
)

// text reads a string whose opening quote has been taken.
func (p *parser) text() (string, bool) {
	var decoded []byte
	for s := p.rest; s != "" && s[0] >= ' '; {
		switch {
		case s[0] == '"':
			p.rest = s[1:]
			return string(decoded), true
		case s[0] != '\\':
			plain := PlainPrefix(s)
			decoded, s = append(decoded, s[:plain]...), s[plain:]
		case len(s) >= 6 && s[1] == 'u' && countDigits(s[2:6], 16) == 4:
			decoded, s = AppendRune(decoded, rune(integer(s[2:6], 16))), s[6:]
		default:
			c, ok := Unescape(s[1:min(2, len(s))])
			if !ok {
				return "", false
			}
			decoded, s = append(decoded, c), s[2:]
		}
	}
	return "", false
}

// Stringify is JSON.stringify.
func Stringify(v Value) string { return string(AppendJSON(nil, v)) }

// AppendJSON appends what [Stringify] returns.
func AppendJSON(b []byte, v Value) []byte {
	switch v := v.(type) {
	case string:
		return AppendQuoted(b, v)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return append(b, "null"...)
		}
	case []Value:
		b = append(b, '[')
		for i, item := range v {
			b = AppendJSON(appendComma(b, i), item)
		}
		return append(b, ']')
	case *Object:
		b = append(b, '{')
		for i, key := range v.Keys() {
			b = AppendJSON(append(AppendQuoted(appendComma(b, i), key), ':'), v.Get(key))
		}
		return append(b, '}')
	}
	return append(b, ToString(v)...)
}

func appendComma(b []byte, index int) []byte {
	if index > 0 {
		return append(b, ',')
	}
	return b
}

// AppendQuoted appends s as a JSON string.
func AppendQuoted(b []byte, s string) []byte {
	b = append(b, '"')
	start := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case NeedsEscape(c):
			b, start = AppendEscape(append(b, s[start:i]...), rune(c)), i+1
		case c == surrogateLead && startsSurrogate(s[i:]):
			r, size := DecodeRune(s[i:])
			b, start = AppendEscape(append(b, s[start:i]...), r), i+size
		}
	}
	return append(append(b, s[start:]...), '"')
}

// NeedsEscape reports whether a byte cannot stand for itself in a JSON string.
func NeedsEscape(c byte) bool { return c < ' ' || c == '"' || c == '\\' }

// PlainPrefix counts the bytes at the start of s that stand for themselves in a JSON string.
func PlainPrefix(s string) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	n := 0
	// Eight bytes at a time: x-ones&^x has a high bit in each zero byte of x,
	// and no false one below the first.
	for ; n+8 <= len(s); n += 8 {
		w := binary.LittleEndian.Uint64([]byte(s[n : n+8]))
		quotes, slashes := w^(ones*'"'), w^(ones*'\\')
		if found := ((w-ones*' ')&^w | (quotes-ones)&^quotes | (slashes-ones)&^slashes) & highs; found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(s) && !NeedsEscape(s[n]) {
		n++
	}
	return n
}

// Unescape returns the byte that a backslash and one letter stand for in JSON.
func Unescape(letter string) (c byte, ok bool) {
	i := strings.Index(escapeLetters, letter)
	if len(letter) != 1 || i < 0 {
		return 0, false
	}
	return escapedBytes[i], true
}

// AppendEscape appends the JSON escape of a unit, in its shortest form.
func AppendEscape(b []byte, unit rune) []byte {
	if i := strings.IndexRune(escapedBytes, unit); i >= 0 {
		return append(b, '\\', escapeLetters[i])
	}
	digits := strconv.FormatInt(0x10000+int64(unit), 16)[1:]
	return append(append(b, `\u`...), digits...)
}

// Size is the length of v as JSON or a little more, for a check before writing it.
func Size(v Value) int {
	const scalar = 26 // the longest number and a comma
	size := len(`"",`)
	switch v := v.(type) {
	case string:
		size += len(v)
		for i := range len(v) {
			if NeedsEscape(v[i]) {
				size += len(`u0000`)
			}
		}
	case []Value:
		for _, item := range v {
			size += Size(item)
		}
	case *Object:
		for key, value := range v.values {
			size += Size(key) + Size(value)
		}
	default:
		return scalar
	}
	return size
}
