package starter

import (
	"fmt"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
)

// values defines the host's globals that are not functions.
const values = `---@meta
-- What RisuAI gives a card script, for the Lua language server. Written by "vaude init".

---@class Promise
---@field await fun(self: Promise): any Waits for the result, in an async function, a listener or top-level code.
---@field next fun(self: Promise, ok?: function, fail?: function): Promise
---@field catch fun(self: Promise, fail: function): Promise
---@field finally fun(self: Promise, always: function): Promise

---@type {create: (fun(body: fun(resolve: function, reject: function)): Promise), resolve: (fun(value: any): Promise), all: (fun(promises: Promise[]): Promise)}
Promise = nil

---@type {encode: (fun(value: any): string), decode: (fun(text: string): any)}
json = nil

---JavaScript's null. Unlike nil, it counts as true.
---@type userdata
null = nil
`

// Definitions returns a definition file for the Lua language server (LuaLS).
func Definitions() []byte {
	b := []byte(values)
	for _, class := range hostapi.Classes() {
		b = fmt.Appendf(b, "\n---@class %s\n", class.Name)
		b = appendParams(b, "field", class.Fields)
	}
	for _, f := range hostapi.Functions() {
		b = fmt.Appendf(b, "\n---%s\n", f.Help)
		if f.Tier > hostapi.Display {
			b = fmt.Appendf(b, "---\n---Access: %s.\n", f.Tier)
		}
		b = appendParams(b, "param", f.AllParams())
		switch promised := f.Timing == hostapi.Promise || f.Timing == hostapi.PromiseIfAllowed; {
		case promised:
			b = fmt.Appendf(b, "---@return Promise # of `%s`\n", f.Returns)
		case f.Returns != "":
			b = fmt.Appendf(b, "---@return %s\n", f.Returns)
		}
		var names []string
		for _, param := range f.AllParams() {
			names = append(names, param.Name)
		}
		b = fmt.Appendf(b, "function %s(%s) end\n", f.Name, strings.Join(names, ", "))
	}
	return b
}

func appendParams(b []byte, tag string, params []hostapi.Param) []byte {
	for _, param := range params {
		if param.Optional {
			param.Name += "?"
		}
		b = fmt.Appendf(b, "---@%s %s %s\n", tag, param.Name, param.Type)
	}
	return b
}
