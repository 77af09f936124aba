package worker

import "github.com/vaude-bench/vaude/sandbox/protocol"

// Rehearse runs a small job of each usual kind in a worker of its own, which
// answers through send. A browser compiles each function of glue.wasm at its first
// call, and that had better be while the page waits for its user.
func Rehearse(send func(message []byte)) {
	const script = `function onStart(id)
		local words = {}
		for word in ("a b"):gmatch("%a") do words[#words + 1] = ("%s%d"):format(word, #words) end
		setState(id, "words", words)
		log(table.concat(getState(id, "words")) .. "!")
	end`
	rule := protocol.RisuRule{In: `\[(HP|MP):\s*(.+?)\]`, Out: new("$2"), Type: "editdisplay"}
	w := New(send, nil)
	defer w.forget()
	for _, request := range []*protocol.Request{
		{Lua: &protocol.LuaRequest{Script: &protocol.Script{Source: script}, Event: "start", Trace: true}},
		{Regex: &protocol.RegexRequest{
			Sets:  []*protocol.RuleSet{{Dialect: protocol.Risu, Scope: protocol.ScopeGlobal, Risu: []protocol.RisuRule{rule}}},
			Texts: []protocol.Text{{Text: "[HP: 1] {{user}}", Phases: []protocol.Phase{protocol.PhaseDisplay}, Role: protocol.RoleChar}},
			Trace: true,
		}},
	} {
		message, _ := protocol.Encode(&protocol.Message{Type: protocol.TypeRequest, Request: request}) // it is far below each budget
		w.Handle(message)
	}
}
