package tavern

import (
	"crypto/sha256"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/vaude-bench/vaude/sandbox/js"
)

func (t table) addChance() {
	t.add("random", &macro{max: math.MaxInt, run: func(c *call) string { return c.choose(c.draws()) }})
	t.add("pick", &macro{max: math.MaxInt, run: func(c *call) string {
		return c.choose(seeded(c.state.Seed + "\x00" + c.whole + "\x00" + strconv.Itoa(c.at)))
	}})
	t.add("roll", &macro{min: 1, max: 1, run: (*call).roll})
}

func seeded(seed string) *rand.Rand { return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed)))) }

// Reseed gives what follows draws of its own, whatever was drawn before.
func (e *Engine) Reseed(salt int) { e.random, e.salt = nil, salt }

// draws is the engine's one stream of random numbers.
func (e *Engine) draws() *rand.Rand {
	if e.random == nil {
		e.random = seeded(strconv.Itoa(e.salt) + " " + e.state.Seed)
	}
	return e.random
}

// choose returns one argument, or one item of a lone argument's list.
func (c *call) choose(random *rand.Rand) string {
	switch len(c.args) {
	case 0:
		return ""
	case 1:
		const comma = "\x00comma\x00"
		const itemSize = 16
		c.meter.Reserve(itemSize * strings.Count(c.args[0], ","))
		items := strings.Split(strings.ReplaceAll(c.args[0], `\,`, comma), ",")
		return strings.ReplaceAll(js.Trim(items[random.IntN(len(items))]), comma, ",")
	}
	return c.args[random.IntN(len(c.args))]
}

var dice = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([1-9]\d*)?[dD]([1-9]\d*)([+-]\d+)?$`) })

func (c *call) roll() string {
	formula := c.args[0]
	if isDigits(formula) {
		formula = "d" + formula
	}
	parts := dice().FindStringSubmatch(formula)
	if parts == nil {
		return ""
	}
	sides, total := js.Number(parts[2]), js.Number(parts[3])
	for count := max(js.Number(parts[1]), 1); count > 0; count-- {
		c.meter.Poll()
		total += 1 + math.Floor(c.draws().Float64()*sides)
	}
	return js.FormatNumber(total)
}
