package cbs

import (
	"encoding/base64"
	"math"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// codeMacros turn text into numbers or ciphers, and back.
func codeMacros() table {
	return table{
		"unicodeencode": withText(func(c *call, text string) string {
			if units, i := js.Units(text), js.Integer(c.number(1)); i >= 0 && i < len(units) {
				return js.FormatNumber(float64(units[i]))
			}
			return "NaN"
		}),
		"unicodedecode": func(c *call) string { return js.FromUnits([]uint16{toUnit(c.number(0))}) },
		"u unicodedecodefromhex ue unicodeencodefromhex": func(c *call) string {
			return js.FromUnits([]uint16{toUnit(js.ParseInt(c.arg(0), 16))})
		},
		"xor xorencrypt xorencode xore": onText(func(text string) string {
			return base64.StdEncoding.EncodeToString(invert([]byte(js.WellFormed(text))))
		}),
		"xordecrypt xordecode xord": onText(func(text string) string {
			return js.DecodeUTF8(string(invert(decodeBase64(text))))
		}),
		"crypt crypto caesar encrypt decrypt": withText((*call).caesar),
	}
}

// toUnit is the unit that String.fromCharCode makes of a number.
func toUnit(f float64) uint16 { return uint16(js.Integer(math.Mod(f, 1<<16))) }

func invert(data []byte) []byte {
	for i := range data {
		data[i] ^= 0xFF
	}
	return data
}

// decodeBase64 is lenient: it takes both alphabets, skips other characters, and
// stops at padding.
func decodeBase64(text string) []byte {
	text, _, _ = strings.Cut(text, "=")
	text = strings.NewReplacer("-", "+", "_", "/").Replace(text)
	text = removeFunc(text, func(r rune) bool { return r != '+' && r != '/' && !isNameRune(r) })
	if len(text)%4 == 1 {
		text = text[:len(text)-1] // less than a byte
	}
	data, _ := base64.RawStdEncoding.DecodeString(text) // nothing that is left can fail
	return data
}

func (c *call) caesar(text string) string {
	shift := c.number(1)
	if math.IsNaN(shift) || c.arg(1) == "" {
		shift = 1 << 15
	}
	units := js.Units(text)
	for i, unit := range units {
		units[i] = toUnit(float64(unit) + shift)
	}
	return js.FromUnits(units)
}
