package cbs

import "github.com/vaude-bench/vaude/sandbox/js"

// What a fresh web install of the app has.
const (
	freshModel   = "gemini-3-flash-preview"
	freshContext = "4000"
)

// settingMacros read what a state does not hold. Each use is reported.
func settingMacros() table {
	fresh := func(value string) macro { return func(c *call) string { return c.assume(value) } }
	unknown := func(what string) macro { return func(c *call) string { return c.unknowable(what) } }
	return table{
		"model axmodel": fresh(freshModel),
		"maxcontext":    fresh(freshContext),
		"jbtoggled prefillsupported prefill moduleenabled": fresh("0"),
		"firstmsgindex firstmessageindex":                  fresh("-1"),
		"triggerid":                                        fresh("null"),
		"emotionlist assetlist chardisplayasset":           fresh("[]"),
		"moduleassetlist":                                  fresh(""),
		"globalnote systemnote ujb":                        func(c *call) string { return c.assume(c.field("")) },
		"mainprompt systemprompt jb jailbreak":             unknown("the app's prompts"),
		"screenwidth screenheight":                         unknown("the size of the window"),
		"metadata":                                         withText((*call).metadata),
	}
}

// assume answers as a fresh install would, and says so.
func (c *call) assume(value string) string {
	c.warn("macro-assumed", "{{%.60s}} depends on the app's settings or the card's assets; the bench gave %q, as a fresh install would",
		c.content, value)
	return value
}

// unknowable keeps a tag for which the bench has no answer, and says so.
func (c *call) unknowable(dependsOn string) string {
	c.warn("macro-not-evaluated", "{{%.60s}} depends on %s, so the bench left it as text; the app would replace it", c.content, dependsOn)
	return c.keep()
}

func (c *call) metadata(key string) string {
	switch js.ToLower(key) {
	case "mobile", "local", "node":
		return c.assume("0")
	case "risutype":
		return c.assume("web")
	case "version":
		return "2026.1.90"
	case "major", "majorver", "majorversion":
		return "2026"
	case "language", "locale", "lang":
		return c.assume("en")
	case "browserlanguage", "browserlocale", "browserlang":
		return c.unknowable("the browser's language")
	case "maxcontext":
		return c.assume(freshContext)
	case "modelname", "modelshortname":
		return c.assume("Gemini Flash 3 Preview")
	case "modelinternalid":
		return c.assume(freshModel)
	case "modelformat":
		return c.assume("5")
	case "modelprovider":
		return c.assume("2")
	case "modeltokenizer":
		return c.assume("10")
	case "imateapot":
		return "🫖"
	}
	return "Error: " + key + " is not a valid metadata key."
}
