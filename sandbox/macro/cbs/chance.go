package cbs

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

func chanceMacros() table {
	return table{
		"random": func(c *call) string { return c.choose(c.draw()) },
		"pick":   func(c *call) string { return c.choose(hashed(len(c.state.Chat), c.state.Seed)) },
		"roll":   func(c *call) string { return c.roll(func(int) float64 { return c.draw() }) },
		"rollp rollpick": func(c *call) string {
			return c.roll(func(die int) float64 { return hashed(len(c.state.Chat)+15*die, c.state.Seed) })
		},
		"dice": withText(func(c *call, notation string) string {
			pieces := strings.SplitN(notation, "d", 3)
			if len(pieces) < 2 {
				return "NaN"
			}
			return c.throw(js.Number(pieces[0]), js.Number(pieces[1]), func(int) float64 { return c.draw() })
		}),
		"randint": func(c *call) string {
			low, high := c.number(0), c.number(1)
			return js.FormatNumber(math.Floor(c.draw()*(high-low+1)) + low)
		},
		"hash": onText(func(text string) string {
			return fmt.Sprintf("%07s", toFixed(float64(hashed(0, text)*1e7)+1, 0)) // the conversion forbids a fused step
		}),
	}
}

// choose picks the choice at fraction r of the way through the choices.
func (c *call) choose(r float64) string {
	const comma = "§X"
	choices := values(c.args)
	switch only := c.arg(0); {
	case len(c.args) == 0:
		return js.FormatNumber(r)
	case len(c.args) > 1:
	case strings.HasPrefix(only, "[") && strings.HasSuffix(only, "]"):
		choices = c.list(only)
	default:
		choices = values(split(c.meter, strings.NewReplacer(`\,`, comma, ":", ",").Replace(only), ","))
	}
	if len(choices) == 0 {
		return ""
	}
	choice := choices[int(r*float64(len(choices)))]
	if text, ok := choice.(string); ok {
		return strings.ReplaceAll(text, comma, ",")
	}
	return c.stringify(choice)
}

func (c *call) roll(draw func(die int) float64) string {
	if len(c.args) == 0 {
		return "1"
	}
	count, sides := 1.0, 6.0
	switch pieces := strings.SplitN(c.args[0], "d", 3); len(pieces) {
	case 1:
		sides = js.Number(pieces[0])
	case 2:
		count, sides = js.Number(cmp.Or(pieces[0], "1")), js.Number(cmp.Or(pieces[1], "6"))
	}
	if count < 1 || sides < 1 {
		return "NaN"
	}
	return c.throw(count, sides, draw)
}

func (c *call) throw(count, sides float64, draw func(die int) float64) string {
	if math.IsNaN(count) || math.IsNaN(sides) {
		return "NaN"
	}
	total := 0.0
	for die := 0; float64(die) < count; die++ {
		c.meter.Poll()
		total += math.Floor(draw(die)*sides) + 1
	}
	return js.FormatNumber(total)
}

// hashed is the app's repeatable fraction: output n of an sfc32 generator that
// is seeded with four running hashes of word.
func hashed(n int, word string) float64 {
	var seeds [4]uint32
	units, h := js.Units(word), uint32(5515)
	for i := range seeds {
		for _, unit := range units {
			h = 33*h + uint32(unit)
		}
		seeds[i] = h
	}
	a, b, c, d := seeds[0], seeds[1], seeds[2], seeds[3]
	for range n % 1000 {
		a, b, c, d = b^b>>9, 9*c, bits.RotateLeft32(c, 21)+a+b+d, d+1
	}
	return float64(a+b+d) / (1 << 32)
}
