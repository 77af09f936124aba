package syntax

import (
	"errors"
	"strconv"
	"strings"
)

// Numeral is the value of a number as Lua 5.4 reads it.
type Numeral struct {
	IsFloat bool
	Int     int64
	Float   float64
}

// ParseNumeral reads a decimal or hexadecimal number with an optional sign and
// nothing around it. A decimal integer that does not fit in 64 bits becomes a
// float, and a hexadecimal one wraps around.
func ParseNumeral(text string) (Numeral, bool) {
	body := text
	if body != "" && (body[0] == '-' || body[0] == '+') {
		body = body[1:]
	}
	hex := len(body) > 2 && body[0] == '0' && body[1]|0x20 == 'x'
	switch {
	case body == "" || !isDigit(body[0]) && body[0] != '.' || strings.Contains(body, "_"):
		return Numeral{}, false // Go would read "inf", "nan" and "1_0"
	case hex && all(body[2:], isHexDigit):
		var n int64
		for _, c := range []byte(body[2:]) {
			n = n<<4 | int64(hexValue(c))
		}
		if text[0] == '-' {
			n = -n
		}
		return Numeral{Int: n}, true
	case hex && !strings.ContainsAny(body, "pP"):
		text += "p0"
	case all(body, isDigit):
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return Numeral{Int: n}, true
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	return Numeral{IsFloat: true, Float: f}, err == nil || errors.Is(err, strconv.ErrRange)
}

// parseLuauNumeral reads a decimal number, or a binary or hexadecimal integer,
// with any underscores. An integer past 64 bits is the largest that fits.
func parseLuauNumeral(text string) (Numeral, bool) {
	text = strings.ReplaceAll(text, "_", "")
	var f float64
	var err error
	if len(text) > 1 && text[0] == '0' && (text[1]|0x20 == 'x' || text[1]|0x20 == 'b') {
		var n uint64
		n, err = strconv.ParseUint(text, 0, 64)
		f = float64(n)
	} else {
		f, err = strconv.ParseFloat(text, 64)
	}
	return Numeral{IsFloat: true, Float: f}, err == nil || errors.Is(err, strconv.ErrRange)
}

func all(s string, is func(byte) bool) bool {
	for i := range len(s) {
		if !is(s[i]) {
			return false
		}
	}
	return true
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

func hexValue(c byte) int {
	if isDigit(c) {
		return int(c - '0')
	}
	return int(c|0x20-'a') + 10
}
