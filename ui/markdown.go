package ui

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	markup "github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// maxMarkdown is the longest text that is rendered. The renderer cannot be
// interrupted, and some texts cost it the square of their length.
const maxMarkdown = 256 << 10

// renderMarkdown turns a message into HTML for the preview frame, much as a chat
// app does: HTML passes through, and a line break is one. The result is as
// untrusted as the message.
func renderMarkdown(message string) string {
	if len(message) > maxMarkdown {
		return fmt.Sprintf("<p><i>This text is past the preview's limit of %s.</i></p>", protocol.Size(maxMarkdown))
	}
	styles, rest := splitStyles(message)
	source := []byte(rest)
	renderer := markup.New(markup.WithUnsafe(), markup.WithHardWraps(),
		markup.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer()))
	var out strings.Builder
	if err := renderer.Render(&out, source, chatParser().Parse(source)); err != nil {
		return html.EscapeString(err.Error())
	}
	return styles + out.String()
}

var styleElement = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?is)<style[\s>].*?</style\s*>`) })

// splitStyles takes the style elements out of a text, where Markdown would put
// line breaks and emphasis into their CSS.
func splitStyles(text string) (styles, rest string) {
	return strings.Join(styleElement().FindAllString(text, -1), ""), styleElement().ReplaceAllLiteralString(text, "")
}

// chatParser reads CommonMark with tables and strikethrough, and without
// indented code, which would break a status panel's indented HTML.
func chatParser() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(inOrder(
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
			parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(),
			parser.NewHTMLBlockParser(), parser.NewParagraphParser())...),
		parser.WithInlineParsers(inOrder(
			parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(), parser.NewRawHTMLParser(),
			parser.NewEmphasisParser())...),
		parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
}

func inOrder[T any](parsers ...T) (list []util.PrioritizedValue[T]) {
	for i, p := range parsers {
		list = append(list, util.Prioritized(p, i))
	}
	return list
}
