// Package js does to numbers and text what JavaScript does, for the engines
// that must match an app written in it. It runs no user code, so any package
// may import it.
//
// A JavaScript string is a list of UTF-16 units, and may hold half of a
// surrogate pair. Here it is a Go string in WTF-8: UTF-8, in which a lone
// surrogate takes three bytes like any other unit. Text that has no lone
// surrogate is plain UTF-8. After joining strings call [Rejoin], and before
// text leaves an engine call [WellFormed].
package js

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
)

// Unit is a type that can hold a UTF-16 unit.
type Unit interface{ ~uint16 | ~rune }

// surrogateLead is the first byte of each surrogate in WTF-8, and of some Hangul.
const surrogateLead = 0xED

// DecodeRune is [utf8.DecodeRuneInString] that also reads a lone surrogate.
func DecodeRune(s string) (r rune, size int) {
	if startsSurrogate(s) {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

func startsSurrogate(s string) bool {
	return len(s) >= 3 && s[0] == surrogateLead && s[1]&0xE0 == 0xA0 && s[2]&0xC0 == 0x80
}

// AppendRune is [utf8.AppendRune] that also writes a surrogate. A low one that
// follows a high one makes a pair with it.
func AppendRune(b []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(b, r)
	}
	if start := len(b) - 3; start >= 0 && b[start] == surrogateLead {
		before, _ := DecodeRune(string(b[start:]))
		if pair := utf16.DecodeRune(before, r); pair != utf8.RuneError {
			return utf8.AppendRune(b[:start], pair)
		}
	}
	return append(b, surrogateLead, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

// Units returns the UTF-16 units of s. A byte that is not WTF-8 gives U+FFFD.
func Units(s string) []uint16 { return AppendUnits(make([]uint16, 0, len(s)), s) }

// AppendUnits appends the UTF-16 units of s to dst.
func AppendUnits[U Unit](dst []U, s string) []U {
	for i := 0; i < len(s); {
		if s[i] < utf8.RuneSelf {
			dst = append(dst, U(s[i]))
			i++
			continue
		}
		r, size := DecodeRune(s[i:])
		i += size
		if r > 0xFFFF {
			high, low := utf16.EncodeRune(r)
			dst = append(dst, U(high), U(low))
		} else {
			dst = append(dst, U(r))
		}
	}
	return dst
}

// FromUnits returns the string of the given units, or code points.
func FromUnits[U Unit](units []U) string {
	return string(AppendFromUnits(make([]byte, 0, len(units)), units))
}

// AppendFromUnits appends the WTF-8 form of units, or code points, to dst.
func AppendFromUnits[U Unit](dst []byte, units []U) []byte {
	for _, u := range units {
		if u < utf8.RuneSelf {
			dst = append(dst, byte(u))
		} else {
			dst = AppendRune(dst, rune(u))
		}
	}
	return dst
}

// Length is the number of UTF-16 units in s.
func Length(s string) int {
	units := 0
	for i := 0; i < len(s); units++ {
		if s[i] < utf8.RuneSelf {
			i++
			continue
		}
		r, size := DecodeRune(s[i:])
		i += size
		if r > 0xFFFF {
			units++
		}
	}
	return units
}

// HasLoneSurrogate reports whether s holds a surrogate in its three-byte form.
func HasLoneSurrogate(s string) bool {
	for {
		i := strings.IndexByte(s, surrogateLead)
		if i < 0 {
			return false
		}
		if startsSurrogate(s[i:]) {
			return true
		}
		s = s[i+1:]
	}
}

// Rejoin mends a concatenation: two halves of a pair that now stand side by
// side become one character again.
func Rejoin(s string) string {
	if !HasLoneSurrogate(s) {
		return s
	}
	return FromUnits(Units(s))
}

// WellFormed returns s as UTF-8, with U+FFFD for each lone surrogate.
func WellFormed(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	return string(utf16.Decode(Units(s)))
}

// DecodeUTF8 reads bytes as a browser's TextDecoder does: each broken sequence,
// however much of it was right, becomes one U+FFFD.
func DecodeUTF8(data string) string {
	if utf8.ValidString(data) {
		return data
	}
	text, _ := unicode.UTF8.NewDecoder().String(data) // it replaces, and never fails
	return text
}
