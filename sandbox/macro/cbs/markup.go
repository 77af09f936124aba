package cbs

import (
	"cmp"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

// Private characters that the app turns back into brackets when it renders.
const (
	openBrace  = "\uE9B8"
	closeBrace = "\uE9B9"
	openParen  = "\uE9BA"
	closeParen = "\uE9BB"
)

func markupMacros() table {
	return table{
		"button": func(c *call) string {
			return `<button class="button-default" risu-trigger="` + c.arg(1) + `">` + c.arg(0) + "</button>"
		},
		"risu": func(c *call) string {
			size := cmp.Or(c.argOr(0, ""), "45")
			return `<img src="/logo2.png" style="height:` + size + "px;width:" + size + `px" />`
		},
		"ruby furigana": func(c *call) string {
			return "<ruby>" + c.arg(0) + "<rp> (</rp><rt>" + c.arg(1) + "</rt><rp>) </rp></ruby>"
		},
		"tex latex katex": func(c *call) string { return "$$" + c.arg(0) + "$$" },
		"codeblock":       withText((*call).codeBlock),
		"comment": func(c *call) string {
			if c.Mode == Display {
				return `<div class="risu-comment">` + c.arg(0) + "</div>"
			}
			return ""
		},
		"file": (*call).file,

		"decbo displayescapedcurlybracketopen":            constant(openBrace),
		"decbc displayescapedcurlybracketclose":           constant(closeBrace),
		"bo ddecbo doubledisplayescapedcurlybracketopen":  constant(openBrace + openBrace),
		"bc ddecbc doubledisplayescapedcurlybracketclose": constant(closeBrace + closeBrace),
		"( debo displayescapedbracketopen":                constant(openParen),
		") debc displayescapedbracketclose":               constant(closeParen),
		"< deabo displayescapedanglebracketopen":          constant("\uE9BC"),
		"> deabc displayescapedanglebracketclose":         constant("\uE9BD"),
		"dec displayescapedcolon":                         constant("\uE9BE"),
		"; displayescapedsemicolon":                       constant("\uE9BF"),

		// Other layers of the app resolve these.
		"asset emotion audio bg bgm video videoimg image img path raw source inlay inlayed inlayeddata": (*call).keep,
		"slot position": (*call).keep,
	}
}

func (c *call) codeBlock(first string) string {
	last := c.args[len(c.args)-1]
	c.meter.Reserve(len("&quot;") * len(last))
	code := strings.NewReplacer(`"`, "&quot;", "'", "&#39;", "<", "&lt;", ">", "&gt;").Replace(last)
	if len(c.args) > 1 {
		return `<pre-hljs-placeholder lang="` + first + `">` + code + "</pre-hljs-placeholder>"
	}
	return "<pre><code>" + code + "</code></pre>"
}

func (c *call) file() string {
	switch {
	case c.Mode == Display:
		return `<br><div class="risu-file">` + c.arg(0) + "</div><br>"
	case len(c.args) < 2:
		return c.keep()
	}
	return js.DecodeUTF8(string(decodeBase64(c.args[1])))
}
