package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/hostapi"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/syntax"
	"github.com/vaude-bench/vaude/sandbox/risu"
	"github.com/vaude-bench/vaude/sandbox/suggest"
)

// successor returns what replaces a name of Lua 5.1, or "".
func successor(name string) string {
	return map[string]string{
		"unpack": "table.unpack", "loadstring": "load", "setfenv": "_ENV", "getfenv": "_ENV", "module": "a table of functions",
		"gcinfo": `collectgarbage("count")`, "bit": "the operators & | ~ << >>", "bit32": "the operators & | ~ << >>",
		"table.getn": "#t", "table.maxn": "#t", "table.setn": "a plain assignment", "table.foreach": "a for loop over pairs",
		"table.foreachi": "a for loop over ipairs", "string.gfind": "string.gmatch", "math.pow": "x ^ y", "math.mod": "x % y",
		"math.log10": "math.log(x, 10)", "math.atan2": "math.atan(y, x)", "math.ldexp": "m * 2.0 ^ e", "math.frexp": "math.log(x, 2)",
		"math.sinh": "math.exp", "math.cosh": "math.exp", "math.tanh": "math.exp",
	}[name]
}

func keysOf(table *lua.Table) (names []string) {
	for name := range table.All() {
		names = append(names, name.String())
	}
	return names
}

func (s *script) checkGlobals() {
	given := risu.Globals()
	known := append(keysOf(given), "io", "debug", "dofile", "loadfile") // the app has these four
	candidates := slices.Clone(known)
	for name := range s.values {
		if v, ok := name.(*syntax.Variable); ok {
			candidates = append(candidates, v.Name)
		} else if name != nil {
			candidates = append(candidates, name.(string))
		}
	}
	slices.Sort(candidates[len(known):])
	seen := map[string]bool{}
	for _, use := range s.file.Env.Uses {
		if s.meter.Poll(); seen[use.Name] || use.Var != nil || s.values[use.Name] != nil {
			continue
		}
		seen[use.Name] = true
		var uses []syntax.Expr
		for _, read := range s.reads[use.Name] {
			if read.Env == s.file.Env {
				uses = append(uses, read)
			}
		}
		if library, ok := given.GetString(use.Name).(*lua.Table); ok && use.Name != "_G" && use.Name != "package" {
			s.checkFields(use.Name, keysOf(library), uses)
		} else if !slices.Contains(known, use.Name) && !s.dynamic && len(s.findings) < maxFindings {
			s.reportMissing(use.Name, suggest.Closest(use.Name, candidates), uses)
		}
	}
}

// checkFields finds the fields of a library that neither it nor the script has.
func (s *script) checkFields(library string, fields []string, uses []syntax.Expr) {
	var missing []string
	byName := map[string][]syntax.Expr{}
	for _, use := range uses {
		index, _ := s.parents[use].(*syntax.Index)
		if index == nil || index.Object != use {
			return // it is passed around, and may gain anything
		}
		switch name, named := index.Key.(*syntax.String); {
		case s.isTarget(index) && !named:
			return
		case s.isTarget(index):
			fields = append(fields, name.Value)
		case named:
			if byName[name.Value] == nil {
				missing = append(missing, name.Value)
			}
			byName[name.Value] = append(byName[name.Value], index)
		}
	}
	for _, name := range missing {
		if near := suggest.Closest(name, fields); near != name {
			if near != "" {
				near = library + "." + near
			}
			s.reportMissing(library+"."+name, near, byName[name])
		}
	}
}

// reportMissing reports each use of a name that is always nil, unless the script tests for that.
func (s *script) reportMissing(name, near string, uses []syntax.Expr) {
	if slices.ContainsFunc(uses, s.isTested) {
		return
	}
	id, fix, what := "unknown-global", "define it, or declare it with local", "is not defined, so it is nil"
	if newer := successor(name); newer != "" {
		id, fix, what = "lua51", "use "+newer, "belongs to an older Lua; the app's Lua 5.4 lacks it"
	} else if near != "" {
		fix, what = "write "+near, fmt.Sprintf("is not defined; did you mean %s?", near)
	}
	for _, use := range uses {
		severity := fault
		switch parent := s.parents[use].(type) {
		case *syntax.Call:
			if parent.Func != use {
				severity = warning
			}
		case *syntax.Index, *syntax.Binary, *syntax.Unary:
		default:
			severity = warning
		}
		s.report(use, id, severity, fix, "%s %s", name, what)
	}
}

// isTested reports whether an expression stands where nil is an expected answer.
func (s *script) isTested(e syntax.Expr) bool {
	switch parent := s.parents[e].(type) {
	case *syntax.If, *syntax.While, *syntax.Repeat:
		return true
	case *syntax.Paren:
		return s.isTested(parent)
	case *syntax.Unary:
		return parent.Op == syntax.Not
	case *syntax.Binary:
		_, againstNil := parent.Right.(*syntax.Nil)
		return parent.Op == syntax.Or || parent.Op == syntax.And && (parent.Left == e || s.isTested(parent)) || againstNil
	case *syntax.Call:
		name, _ := s.called(parent)
		return name == "type" && parent.Func != e
	}
	return false
}

// checkHandlerNames finds functions that the app will never call although they look meant for it.
func (s *script) checkHandlerNames() {
	var lacking, edits []string
	for _, event := range hostapi.Events() {
		if event.IsEdit() {
			edits = append(edits, event.Name)
		} else if s.values[event.Handler] == nil {
			lacking = append(lacking, event.Handler)
		}
	}
	for _, stmt := range s.file.Main.Body.Stmts {
		switch stmt := stmt.(type) {
		case *syntax.LocalFunction:
			if name := stmt.Var.Name; slices.Contains(lacking, name) && s.reads[stmt.Var] == nil {
				s.report(stmt.Var, "local-handler", fault, `remove "local"`, "%s is local, so the app never calls it", name)
			}
		case *syntax.Assign:
			name, _ := key(stmt.Targets[0]).(string)
			if fn, _ := s.handler(stmt.Values[0]); fn == nil || s.reads[name] != nil || hostapi.EventNamed(name).Name != name {
				continue
			}
			if near := suggest.Closest(name, lacking); near != "" {
				severity := warning // it could be the name of a trigger
				if strings.EqualFold(name, near) {
					severity = fault
				}
				s.report(stmt.Targets[0], "misspelt-handler", severity, "rename it to "+near, "no event calls %s; did you mean %s?", name, near)
			} else if near := suggest.Closest(strings.TrimPrefix(name, "on"), edits); near != "" {
				s.report(stmt.Targets[0], "misspelt-handler", warning, fmt.Sprintf("add listenEdit(%q, %s)", near, name), "no event calls %s: edit events go to listeners", name)
			}
		}
	}
}
