package tavern

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// macro is what a name stands for.
type macro struct {
	min, max int                      // arguments, counting a body
	accepts  func(args []string) bool // nil accepts any text
	run      func(*call) string
}

// conditional is {{if}}, which is run apart since it expands its own arguments.
var conditional = &macro{min: 2, max: 2}

func lookup(name string) *macro {
	const longest = 32
	if len(name) > longest {
		return nil
	}
	return macros()[strings.ToLower(name)]
}

// table holds the macros by their names in lower case.
type table map[string]*macro

func (t table) add(names string, m *macro) {
	for name := range strings.FieldsSeq(strings.ToLower(names)) {
		t[name] = m
	}
}

func (t table) value(names string, run func(*call) string) { t.add(names, &macro{run: run}) }

var (
	macroTable table
	fillTable  sync.Once
)

// macros returns the table. A sync.OnceValue here would be an initialization
// cycle, since macros expand macros.
func macros() table {
	fillTable.Do(func() {
		macroTable = table{"if": conditional}
		macroTable.addCard()
		macroTable.addChat()
		macroTable.addText()
		macroTable.addClock()
		macroTable.addChance()
		macroTable.addVariables('.', "var")
		macroTable.addVariables('$', "globalvar")
	})
	return macroTable
}

func (t table) addCard() {
	t.value("user notChar", func(c *call) string { return c.state.Persona.Name })
	t.value("char group groupNotMuted charIfNotGroup", func(c *call) string { return cmp.Or(c.opts.Char, c.state.Character.Name) })
	t.value("description charDescription", func(c *call) string { return c.field(c.state.Character.Description) })
	t.value("personality charPersonality", func(c *call) string { return c.field(c.state.Character.Personality) })
	t.value("scenario charScenario", func(c *call) string { return c.field(c.state.Character.Scenario) })
	t.value("greeting charFirstMessage", func(c *call) string { return c.field(c.state.Character.FirstMessage) })
	t.value("mesExamplesRaw", func(c *call) string { return c.field(c.state.Character.Examples) })
	t.value("persona", func(c *call) string { return c.field(c.state.Persona.Description) })
	t.value("authorsNote", func(c *call) string { return c.state.Note })
}

func (t table) addChat() {
	last := func(wanted func(role string) bool) func(*call) string {
		return func(c *call) string {
			for _, message := range slices.Backward(c.state.Chat) {
				if wanted(message.Role) {
					return message.Data
				}
			}
			return ""
		}
	}
	t.value("lastMessage", last(func(string) bool { return true }))
	t.value("lastUserMessage", last(func(role string) bool { return role == protocol.RoleUser }))
	t.value("lastCharMessage", last(func(role string) bool { return role != protocol.RoleUser }))
	t.value("lastMessageId", func(c *call) string {
		if len(c.state.Chat) == 0 {
			return ""
		}
		return strconv.Itoa(len(c.state.Chat) - 1)
	})
}

func (t table) addText() {
	nothing := func(*call) string { return "" }
	t.value("noop else", nothing)
	t.add("// comment", &macro{max: math.MaxInt, run: nothing})
	t.add("newline", repeated("\n"))
	t.add("space", repeated(" "))
	t.add("trim", &macro{max: 1, run: func(c *call) string {
		if len(c.args) == 1 {
			return c.args[0]
		}
		return trimMark
	}})
	t.add("reverse", &macro{min: 1, max: 1, run: func(c *call) string {
		text := c.args[0]
		c.meter.Reserve(2 * len(text))
		reversed := make([]byte, len(text))
		for text != "" {
			_, size := js.DecodeRune(text)
			copy(reversed[len(text)-size:], text[:size])
			text = text[size:]
		}
		return js.Rejoin(string(reversed))
	}})
}

// repeated is the macro that gives one character once, or as often as asked.
func repeated(character string) *macro {
	return &macro{
		max:     1,
		accepts: func(args []string) bool { return len(args) == 0 || isDigits(js.Trim(args[0])) },
		run: func(c *call) string {
			if len(c.args) == 0 {
				return character
			}
			count := js.Integer(js.Number(c.args[0]))
			c.meter.Reserve(count)
			return strings.Repeat(character, count)
		},
	}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (t table) addClock() {
	for name, layout := range map[string]string{"date": "January 2, 2006", "weekday": "Monday", "isotime": "15:04", "isodate": time.DateOnly} {
		t.value(name, func(c *call) string { return c.state.Clock().Format(layout) })
	}
	t.add("time", &macro{max: 1, run: func(c *call) string {
		now := c.state.Clock()
		if len(c.args) == 1 && (strings.HasPrefix(c.args[0], "UTC+") || strings.HasPrefix(c.args[0], "UTC-")) {
			if hours, err := strconv.Atoi(c.args[0][len("UTC"):]); err == nil {
				now = now.Add(time.Duration(hours%24) * time.Hour)
			}
		}
		return now.Format("3:04 PM")
	}})
}

// appOnly reports whether the app has a macro of this name that the bench has
// not, mostly because it reads the app's settings.
func appOnly(name string) bool {
	const names = " datetimeformat timediff idleduration idle_duration" +
		" getvarkey setvarkey getglobalvarkey setglobalvarkey" +
		" mesexamples charprompt charinstruction chardepthprompt charcreatornotes creatornotes" +
		" charversion char_version version charauthorsnote defaultauthorsnote charprefix charnegativeprefix" +
		" firstincludedmessageid firstdisplayedmessageid lastswipeid currentswipeid allchatrange summary" +
		" model maxprompt maxprompttokens maxcontext maxcontexttokens maxresponse maxresponsetokens" +
		" input original banned outlet ismobile lastgenerationtype hasextension" +
		" systemprompt defaultsystemprompt exampleseparator chatseparator chatstart" +
		" reasoningprefix reasoningsuffix reasoningseparator "
	name = strings.ToLower(name)
	return strings.Contains(names, " "+name+" ") || strings.HasPrefix(name, "instruct")
}
