package risu

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/lore"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/risu/bridge"
)

func modelActions() map[string]action {
	model := func(name string) action {
		return func(c call) any { return c.stringify(js.NewObject(c.ask(name, c.prompt())...)) }
	}
	return map[string]action{
		"LLMMain": model("main"), "axLLMMain": model("aux"),
		"simpleLLM": func(c call) any {
			return bridge.NewObject(c.ask("main", []protocol.PromptMessage{{Role: "user", Content: c.text(1)}})...)
		},
		"request": func(c call) any {
			response := c.fetch(c.text(1))
			return c.stringify(js.NewObject("status", float64(response.Status), "data", response.Data))
		},
		"getTokens": func(c call) any {
			c.t.Warn("estimate", "getTokens is an estimate here: the app's count depends on the model")
			return float64(lore.Tokens(c.text(1)))
		},
		"generateImage": func(c call) any {
			c.t.Warn("unavailable", "generateImage always fails in the bench")
			return "Error: Image generation failed"
		},
		"similarity": similarity,
	}
}

func (c call) prompt() []protocol.PromptMessage {
	messages := []protocol.PromptMessage{}
	for _, item := range c.listArgument() {
		role := "assistant"
		switch js.Property(item, "role") {
		case "system", "sys":
			role = "system"
		case "user":
			role = "user"
		}
		messages = append(messages, protocol.PromptMessage{Role: role, Content: textField(item, "content")})
	}
	return messages
}

// ask records a model call, and returns the keys and values of its reply.
func (c call) ask(model string, messages []protocol.PromptMessage) []js.Value {
	c.result.LLM = append(c.result.LLM, protocol.LLMCall{Model: model, Messages: messages})
	reply := answer(c, &c.state.Answers.LLM, "llm")
	if reply.Fail {
		reply.Text = "Error: " + reply.Text
	}
	return []js.Value{"success", !reply.Fail, "result", reply.Text}
}

func (c call) fetch(url string) protocol.HTTPAnswer {
	const perMinute, longest = 6, 120
	if c.loop.Elapsed > c.counted+time.Minute {
		c.requests, c.counted = 0, c.loop.Elapsed
	}
	c.requests++
	host, secure := strings.CutPrefix(url, "https://")
	banned := func(prefix string) bool { return strings.HasPrefix(host, prefix) }
	switch response, listed := c.state.Answers.Request[url]; {
	case c.requests > perMinute:
		return protocol.HTTPAnswer{Status: 429, Data: "Too many requests. you can request 5 times per minute"}
	case js.Length(url) > longest:
		return protocol.HTTPAnswer{Status: 413, Data: "URL to large. max is 120 characters"}
	case !secure:
		return protocol.HTTPAnswer{Status: 400, Data: "Only https requests are allowed"}
	case slices.ContainsFunc([]string{"risuai.net", "risuai.xyz", "realm.risuai.net"}, banned):
		return protocol.HTTPAnswer{Status: 400, Data: "request to " + url + " is not allowed"}
	case listed:
		return response
	}
	c.t.Warn("no-answer", "request failed as if offline: add "+url+" to answers.request in the state")
	return protocol.HTTPAnswer{Status: 400, Data: "internal error"}
}

// similarity has no embedding model, so it counts shared words.
func similarity(c call) any {
	c.t.Warn("estimate", "similarity orders by shared words here: the app's order depends on its embedding model")
	words := map[string]bool{}
	for word := range strings.FieldsSeq(js.ToLower(c.text(1))) {
		words[word] = true
	}
	shared := map[bridge.Value]int{}
	var sorted []bridge.Value
	for _, text := range c.texts(2) {
		c.meter.Poll()
		shared[text] = len(slices.DeleteFunc(strings.Fields(js.ToLower(text)), func(word string) bool { return !words[word] }))
		sorted = append(sorted, text)
	}
	slices.SortStableFunc(sorted, func(a, b bridge.Value) int { return cmp.Compare(shared[b], shared[a]) })
	return bridge.NewArray(sorted)
}
