package js

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Number is JavaScript's Number(s): NaN unless all of s, trimmed, is a number.
func Number(s string) float64 {
	s = Trim(s)
	if s == "" {
		return 0
	}
	if radix := radixOfPrefix(s); radix != 10 {
		if digits := s[2:]; countDigits(digits, radix) == len(digits) {
			return integer(digits, radix)
		}
		return math.NaN()
	}
	if decimalLength(s) != len(s) {
		return math.NaN()
	}
	return decimal(s)
}

// ParseFloat is JavaScript's parseFloat: the number that s starts with, or NaN.
func ParseFloat(s string) float64 {
	s = TrimStart(s)
	if n := decimalLength(s); n > 0 {
		return decimal(s[:n])
	}
	return math.NaN()
}

// ParseInt is JavaScript's parseInt, for a radix from 2 to 36. Radix 0 stands
// for a missing one: 16 after "0x", else 10.
func ParseInt(s string, radix int) float64 {
	s = TrimStart(s)
	sign := 1.0
	if strings.HasPrefix(s, "-") {
		sign = -1
	}
	s = s[signLength(s):]
	if (radix == 0 || radix == 16) && radixOfPrefix(s) == 16 {
		s, radix = s[2:], 16
	} else if radix == 0 {
		radix = 10
	}
	return sign * integer(s[:countDigits(s, radix)], radix)
}

// FormatNumber is JavaScript's String(f).
func FormatNumber(f float64) string {
	switch size := math.Abs(f); {
	case size < 1<<53 && f == math.Trunc(f):
		return strconv.FormatInt(int64(f), 10)
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size >= 1e21 || size < 1e-6:
		return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// Round is Math.round: a half goes towards positive infinity.
func Round(f float64) float64 {
	floor := math.Floor(f)
	if f-floor >= 0.5 {
		return floor + 1
	}
	return floor
}

// Integer reads f as JavaScript reads an index or a count: truncated, with NaN
// as 0. Values beyond any length that can exist are clamped.
func Integer(f float64) int {
	if math.IsNaN(f) {
		return 0
	}
	return int(max(-math.MaxInt32, min(f, math.MaxInt32)))
}

// SliceIndex places an argument of slice or splice in a list of the given
// length: a negative one counts from the end, and the result is clamped.
func SliceIndex(f float64, length int) int {
	i := Integer(f)
	if i < 0 {
		return max(length+i, 0)
	}
	return min(i, length)
}

// At is Array.prototype.at. It returns nil for an index that is out of range.
func At[T any](list []T, f float64) *T {
	i := Integer(f)
	if i < 0 {
		i += len(list)
	}
	if i < 0 || i >= len(list) {
		return nil
	}
	return &list[i]
}

func radixOfPrefix(s string) int {
	if len(s) >= 2 && s[0] == '0' {
		switch s[1] {
		case 'x', 'X':
			return 16
		case 'o', 'O':
			return 8
		case 'b', 'B':
			return 2
		}
	}
	return 10
}

func signLength(s string) int {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return 1
	}
	return 0
}

// countDigits is the number of digits that s starts with.
func countDigits(s string, radix int) int {
	for i := range len(s) {
		digit := radix
		if c := s[i]; '0' <= c && c <= '9' {
			digit = int(c - '0')
		} else if c |= 0x20; 'a' <= c && c <= 'z' {
			digit = int(c-'a') + 10
		}
		if digit >= radix {
			return i
		}
	}
	return len(s)
}

// decimalLength is the length of the decimal literal that s starts with.
func decimalLength(s string) int {
	end := signLength(s)
	if strings.HasPrefix(s[end:], "Infinity") {
		return end + len("Infinity")
	}
	digits := countDigits(s[end:], 10)
	end += digits
	if strings.HasPrefix(s[end:], ".") {
		fraction := countDigits(s[end+1:], 10)
		digits, end = digits+fraction, end+1+fraction
	}
	if digits == 0 {
		return 0
	}
	if end < len(s) && s[end]|0x20 == 'e' {
		start := end + 1 + signLength(s[end+1:])
		if exponent := countDigits(s[start:], 10); exponent > 0 {
			end = start + exponent
		}
	}
	return end
}

func decimal(literal string) float64 {
	f, _ := strconv.ParseFloat(literal, 64) // out of range, it gives the infinity that is wanted
	return f
}

// integer is the double nearest to the digits, or NaN if there are none.
func integer(digits string, radix int) float64 {
	const maxDigits = 1024 // more than this overflow a double in any radix
	if digits == "" {
		return math.NaN()
	}
	if n, err := strconv.ParseUint(digits, radix, 64); err == nil {
		return float64(n)
	}
	if digits = strings.TrimLeft(digits, "0"); len(digits) > maxDigits {
		return math.Inf(1)
	}
	n, _ := new(big.Int).SetString(digits, radix)
	f, _ := n.Float64()
	return f
}
