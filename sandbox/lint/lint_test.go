package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func ids(t *testing.T, req protocol.CheckRequest) string {
	m, _ := metered.Start(t, protocol.RegexTime)
	var found []string
	for _, f := range Run(m, &req, protocol.NewState()).Check.Findings {
		found = append(found, f.ID)
	}
	return strings.Join(found, " ")
}

func TestScripts(t *testing.T) {
	const display = `listenEdit("editDisplay", function(id, text) %s return text end)`
	for source, want := range map[string]string{
		`if x then`:                          "syntax",
		`function onStart(id) prnit(1) end`:  "unknown-global",
		`return string.trim("x")`:            "unknown-global",
		`return unpack({}), math.pow(1, 2)`:  "lua51 lua51",
		`function onOuput(id) end`:           "misspelt-handler",
		`function onEditDisplay(id, t) end`:  "misspelt-handler",
		`local function onStart(id) end`:     "local-handler",
		`setChatVar(id, "a", 1) id = 1`:      "top-level",
		`function f(id) getChatVar("a") end`: "missing-id",
		`local function save(name, v) setChatVar(name, v) end function onStart(id) save("a", 1) end`: "missing-id",
		`local function say(id) addChat(id, "char", "x") end ` + fmt.Sprintf(display, "say(id)"):     "wrong-tier",
		`onStart = async(function(id) LLM(id, {}) end)`:                                              "low-level",
		`function onStart(id) sleep(id, 1):await() end`:                                              "await-outside-async",
		`function onStart(id) return getChatVar(id, "a") == "1" end`:                                 "accidental-stop",
		`function onStart(id) local ok = pcall(print) return ok end`:                                 "accidental-stop",
		`listenEdit("display", print)`:                                                               "unknown-event",
		`listenEdit("editInput", async(function(id, t) return t end))`:                               "async-listener",
		`listenEdit("editInput", function(id, t) print(t) end)`:                                      "listener-no-return",
		`return cbs("{{getvr::a}}")`:                                                                 "unknown-macro",
		"prnit(1) -- vaude:ignore unknown-global\nprnit(2)":                                          "unknown-global",
		"-- vaude:ignore lua51\nunpack({})":                                                          "",

		// Correct code.
		`local unpack = unpack or table.unpack return unpack({})`:                                                                                         "",
		`function string.trim(s) return s end return string.trim("x")`:                                                                                    "",
		`_G["a" .. "b"] = 1 return ab + 1`:                                                                                                                "",
		`_G.total = 1 if optional then optional() end return total + 1`:                                                                                   "",
		`function onStart(t) setChatVar(t, "unset") if t then return false end end`:                                                                       "",
		`function onStart(id) return getName(), getChatVar(nil, "a") end`:                                                                                 "",
		`local function ask(id) return sleep(id, 1):await() end onStart = async(function(id) ask(id) end)`:                                                "",
		`function onStart(id) async(function() sleep(id, 1):await() end)() end`:                                                                           "",
		`function onStart(id) sleep(id, 1):await() end onStart = async(onStart)`:                                                                          "",
		`local actions = {go = function(id) sleep(id, 1):await() end} onStart = async(actions.go)`:                                                        "",
		`function go(id) sleep(id, 1):await() end onButtonClick = async(function(id, name) _G[name](id) end)`:                                             "",
		`local function log(a, b) end local function addChat(text) end log(1, 2) addChat("x")`:                                                            "",
		`local function f(id, save) if save then addChat(id, "char", "x") end end function onOutput(id) f(id, true) end ` + fmt.Sprintf(display, "f(id)"): "",
	} {
		if got := ids(t, protocol.CheckRequest{Script: &protocol.Script{Source: source}, NoLowLevel: true}); got != want {
			t.Errorf("%s\n got %q, want %q", source, got, want)
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct{ name, in, out, kind, want string }{
		{"", `(a`, "", "editdisplay", "bad-rule"},
		{"", `a`, "", "editDisplay", "never-runs"},
		{"", `(a)`, "$2", "editdisplay", "missing-group"},
		{"", `a`, "{{getvar::x", "editdisplay", "unclosed-macro"},
		{"", `<s>(.|\s)*?</s>`, "", "editdisplay", "stall"},
		{"", `^(\w+\s?)+$`, "", "editdisplay", "stall"},
		{"vaude:ignore stall", `(a+)+$`, "", "editdisplay", ""},
		{"", `<s>((?:.|\n)*?)</s>`, "$1 costs $50", "editdisplay", ""},
		{"", `\[(.*?)\|(.*?)\|(.*?)\|(.*?)\]`, "{{getvar::$4}}", "editdisplay", ""},
		{"", `(?:\w+,)*\w+`, "", "editdisplay", ""},
		{"", `(a`, "", "disabled", ""},
	} {
		set := &protocol.RuleSet{Dialect: protocol.Risu, Risu: []protocol.RisuRule{{Comment: c.name, In: c.in, Out: &c.out, Type: c.kind}}}
		if got := ids(t, protocol.CheckRequest{Set: set}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
