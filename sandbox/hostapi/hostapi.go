// Package hostapi describes what RisuAI gives a card script: its functions and
// its events.
//
// It is plain data, and runs nothing, so either side of the boundary may import
// it. The bindings, the manual's reference, the linter and the editor
// definitions all come from it.
package hostapi

import (
	"slices"
	"strings"
)

// Tier is a level of access. Each includes those below it.
type Tier int

// The tiers.
const (
	// Anyone needs no key. It is all that top-level code has.
	Anyone Tier = iota
	// Display is the key of an editDisplay listener.
	Display
	// Normal is the key of every other handler and listener.
	Normal
	// LowLevel is the key of a handler in a card that has low-level access.
	LowLevel
)

func (t Tier) String() string { return [...]string{"any", "display", "normal", "low-level"}[t] }

// Timing is how a function delivers its result.
type Timing int

// The timings.
const (
	// Direct returns the result.
	Direct Timing = iota
	// Promise returns a promise of it; a refused call, a promise of nil.
	Promise
	// PromiseIfAllowed returns a promise of it; a refused call, nothing.
	PromiseIfAllowed
	// Awaits waits for it, so the caller must be able to await.
	Awaits
)

// Param is an argument of a [Function].
type Param struct {
	Name string
	// Type is in the notation of the Lua language server. It may name a [Classes] item.
	Type     string
	Optional bool
}

// Function is a global function of the host.
type Function struct {
	Name string
	Tier Tier
	// Keyless is set if the function does not take the access key first.
	Keyless bool
	// Params are the arguments after the key.
	Params []Param
	// Returns is the type of the result, or of what its promise gives. It is
	// empty if there is none.
	Returns string
	Timing  Timing
	// Wraps names the function that this one calls through the globals, and
	// which checks the key.
	Wraps string
	// Raw is set if scripts are meant to call a wrapper instead.
	Raw bool
	// Later is set if RisuAI added the function after 2026.1.90.
	Later bool
	// Help is one line of Markdown.
	Help string
}

// Signature is the call as the manual writes it, such as "cutChat(id, from, [to])".
func (f *Function) Signature() string {
	var names []string
	for _, p := range f.AllParams() {
		if p.Optional {
			p.Name = "[" + p.Name + "]"
		}
		names = append(names, p.Name)
	}
	return f.Name + "(" + strings.Join(names, ", ") + ")"
}

// AllParams returns the arguments, with the key if the function takes one.
func (f *Function) AllParams() []Param {
	if f.Keyless {
		return f.Params
	}
	return append([]Param{{Name: "id", Type: "string"}}, f.Params...)
}

// Functions returns every function, in the manual's order. Do not change them.
func Functions() []Function { return functions }

// Lookup returns the function of that name, or nil.
func Lookup(name string) *Function {
	if i := slices.IndexFunc(functions, func(f Function) bool { return f.Name == name }); i >= 0 {
		return &functions[i]
	}
	return nil
}

// Class is a kind of table that functions take or return.
type Class struct {
	Name   string
	Fields []Param
}

// Classes returns the kinds of table that the functions' types name.
func Classes() []Class {
	return []Class{
		{"Message", []Param{{"role", text, false}, {"data", text, false}, {"time", integer, true}}},
		{"PromptMessage", []Param{{"role", text, false}, {"content", text, false}}},
		{"Reply", []Param{{"success", boolean, false}, {"result", text, false}}},
		{"ModelOptions", []Param{{"streaming", boolean, true}}},
		{"LoreEntry", []Param{
			{"comment", text, false}, {"content", text, false}, {"key", text, false}, {"secondkey", text, false},
			{"alwaysActive", boolean, false}, {"insertorder", number, false}, {"mode", text, false},
			{"selective", boolean, false}, {"useRegex", boolean, true},
		}},
		{"LoreOptions", []Param{
			{"alwaysActive", boolean, true}, {"insertOrder", number, true}, {"key", text, true},
			{"secondKey", text, true}, {"regex", boolean, true},
		}},
	}
}

// NoAnswer is in the error of a call whose scripted answers have run out. The app has no such error.
const NoAnswer = "has no scripted answer left"
