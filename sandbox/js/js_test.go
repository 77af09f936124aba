package js

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestReadingNumbers(t *testing.T) {
	for _, c := range []struct{ text, number, parseFloat, parseInt string }{
		{"", "0", "NaN", "NaN"},
		{"\uFEFF 12\n", "12", "12", "12"},
		{"12kg", "NaN", "12", "12"},
		{"-.5e1", "-5", "-5", "NaN"},
		{"5.", "5", "5", "5"},
		{".", "NaN", "NaN", "NaN"},
		{"1e", "NaN", "1", "1"},
		{"1e999", "Infinity", "Infinity", "1"},
		{"-Infinity", "-Infinity", "-Infinity", "NaN"},
		{"inf", "NaN", "NaN", "NaN"},
		{"0x1F", "31", "0", "31"},
		{"-0x1F", "NaN", "0", "-31"},
		{"0x", "NaN", "0", "NaN"},
		{"0b11", "3", "0", "0"},
		{"1_000", "NaN", "1", "1"},
		{"0x" + strings.Repeat("f", 20), "1.2089258196146292e+24", "0", "1.2089258196146292e+24"},
	} {
		got := []string{FormatNumber(Number(c.text)), FormatNumber(ParseFloat(c.text)), FormatNumber(ParseInt(c.text, 0))}
		if want := []string{c.number, c.parseFloat, c.parseInt}; !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", c.text, got, want)
		}
	}
}

func TestFormatNumber(t *testing.T) {
	for want, f := range map[string]float64{
		"0": math.Copysign(0, -1), "1e+21": 1e21, "100000000000000000000": 1e20, "1e-7": 1e-7,
		"0.000001": 1e-6, "1.5e-10": 1.5e-10, "-2.5": -2.5, "NaN": math.NaN(), "9223372036854776000": 1 << 63,
	} {
		if got := FormatNumber(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestNumbersSurviveText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		if f := math.Float64frombits(random.Uint64()); !math.IsNaN(f) && Number(FormatNumber(f)) != f {
			t.Fatalf("%v came back as %v", f, Number(FormatNumber(f)))
		}
	}
}

func TestUnitsSurviveCuttingAndJoining(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []uint16{'a', 0xE9, 0xD55C, 0xD7FF, 0xD83D, 0xDE00, 0xE000}
	for range 2000 {
		units := make([]uint16, random.IntN(8))
		for i := range units {
			units[i] = alphabet[random.IntN(len(alphabet))]
		}
		whole, cut := FromUnits(units), random.IntN(len(units)+1)
		if !slices.Equal(Units(whole), units) || Length(whole) != len(units) {
			t.Fatalf("%x came back as %x", units, Units(whole))
		}
		if joined := Rejoin(FromUnits(units[:cut]) + FromUnits(units[cut:])); joined != whole {
			t.Fatalf("%x cut at %d was rejoined as %x", units, cut, Units(joined))
		}
		if clean := WellFormed(whole); !utf8.ValidString(clean) || Length(clean) != len(units) {
			t.Fatalf("%x was made into %q", units, clean)
		}
	}
}

func TestText(t *testing.T) {
	lone := FromUnits([]uint16{0xD83D})
	for _, c := range [][2]string{
		{Trim("\uFEFF\u3000a\u0085\u2028"), "a\u0085"},
		{ToUpper("straße" + lone + "é"), "STRASSE" + lone + "É"},
		{ToLower("ΟΔΟΣ İ" + lone), "οδος i\u0307" + lone},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
