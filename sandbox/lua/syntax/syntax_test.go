package syntax

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// lua5.4's own messages are compared in fixtures/lua54.

func newMeter(t testing.TB) *meter.Meter {
	m := meter.Start(protocol.Ceilings(time.Hour), func(*protocol.Progress) {})
	t.Cleanup(m.Close)
	return m
}

func mustParse(t *testing.T, text string, dialect Dialect) *File {
	t.Helper()
	file, err := Parse(newMeter(t), text, dialect)
	if err != nil {
		t.Fatalf("%s\n%v", text, err)
	}
	return file
}

// outline writes a node as its type and children, or as its value if it is a leaf.
func outline(node Node) string {
	switch n := node.(type) {
	case *Name:
		return n.Name
	case *String:
		return fmt.Sprintf("%q", n.Value)
	case *Number:
		if n.IsFloat {
			return fmt.Sprintf("%.1f", n.Float)
		}
		return fmt.Sprint(n.Int)
	}
	var children []string
	Walk(node, func(child Node) bool {
		if child != node {
			children = append(children, outline(child))
		}
		return child == node
	})
	name := strings.TrimPrefix(fmt.Sprintf("%T", node), "*syntax.")
	return strings.TrimPrefix(name, "Block") + "(" + strings.Join(children, " ") + ")"
}

var trees = []struct {
	dialect      Dialect
	source, want string
}{
	{Lua54, "return a+b*c, -a^b, a..b..c, a<b==c", "Return(Binary(a Binary(b c)) Unary(Binary(a b)) Binary(a Binary(b c)) Binary(Binary(a b) c))"},
	{Lua54, "a.b:c'x'{1,k=2,[3]=4};", `CallStmt(Call(Call(Index(a "b") "c" "x") Table(1 "k" 2 3 4)))`},
	{Lua54, "function a.b:c() end", `Assign(Index(Index(a "b") "c") Function(()))`},
	{Lua54, "return '\\65\\x41\\u{20AC}\\z \n \\\r\n', [==[\r\na\r\n]]]==], 0x.8p1, 0xA", `Return("AA€\n" "a\n]]" 1.0 10)`},
	{Lua54, "\uFEFF#!/usr/bin/lua\r\ncontinue()", "CallStmt(Call(continue))"},
	{Lua54, "for i=1,2 do goto e local x ::e:: ; ::f:: end", "NumericFor(1 2 (Goto() Local() Label() Label()))"},
	{Luau, "local a: {[string]: number?}, f: <T>(x: T, ...any) -> (T, ...T) = 1_0, 0b11", "Local(10.0 3.0)"},
	{Luau, "export type A<T, U... = ...any> = | {read x: T} | typeof(y) & M.B<(), C<T>>\ntype = 1", "Assign(type 1.0)"},
	{Luau, "@native local function f<T...>(a: (number), ...: T...): () end", "LocalFunction(Function(()))"},
	{Luau, "type function f(t) return t end goto ..= (x :: any) :: string", "CompoundAssign(goto Paren(Paren(Paren(x))))"},
	{Luau, "for k: string in t do continue(1) a //= 2 continue end", "GenericFor(t (CallStmt(Call(continue 1.0)) CompoundAssign(a 2.0) Continue()))"},
	{Luau, "return if a then 1 elseif b then 2 else 3 + 4", "Return(IfElse(a 1.0 IfElse(b 2.0 Binary(3.0 4.0))))"},
	{Luau, "return `a{b}\\{{ {c} }{`{d}`}`, ``", `Return(Interpolation("a" b "{" Table(c) Interpolation(d)) Interpolation())`},
}

func TestTrees(t *testing.T) {
	for _, test := range trees {
		if got := outline(mustParse(t, test.source, test.dialect).Main.Body); got != "("+test.want+")" {
			t.Errorf("%s\n got %s\nwant (%s)", test.source, got, test.want)
		}
	}
}

func TestResolution(t *testing.T) {
	file := mustParse(t, "local a = a\r\nlocal function f() a = f end\r\nlocal _ENV = {}\r\nreturn g", Lua54)
	var got []string
	Walk(file.Main, func(node Node) bool {
		if n, ok := node.(*Name); ok && n.Var != nil {
			got = append(got, fmt.Sprint(n.Name, n.Start, n.Var.Line(), n.Var.Assigned, n.Var.Captured))
		} else if ok {
			got = append(got, fmt.Sprint(n.Name, " in ", n.Env.Line(), len(n.Env.Uses)))
		}
		return true
	})
	const want = "a in 0 1, a{32 2 20} 1 true true, f{36 2 24} 2 false true, g in 3 1"
	if text := strings.Join(got, ", "); text != want {
		t.Errorf("got %s", text)
	}
}

var faults = []struct {
	dialect      Dialect
	source, want string
}{
	{Lua54, "x = 1\n  goto a\n\n", "2:3 4: no visible label 'a' for <goto> at line 2"},
	{Lua54, "\uFEFFx += 1", "1:3 1: syntax error near '+'"},
	{Lua54, "x = `a`", "1:5 1: unexpected symbol near '`'"},
	{Lua54, "x = " + strings.Repeat("(", 999), "1:202 1: C stack overflow"},
	{Lua54, "x = a" + strings.Repeat("+a", 9999), "1:10002 1: expression too long (limit is 5000 operations) near '+'"},
	{Luau, "type T = " + strings.Repeat("{", 9999), "1:1009 1: too many nested levels (limit is 1000) near '{'"},
	{Luau, "return a & b", "1:10 1: <eof> expected near '&'"},
	{Luau, "local a: = 1", "1:10 1: type expected near '='"},
	{Luau, "local a: (b, c) = 1", "1:17 1: '->' expected near '='"},
	{Luau, "x = 0x1p4", "1:5 1: malformed number near '0x1p4'"},
	{Luau, "x = `a{b`", "1:9 1: '}' expected near '`'"},
	{Luau, "x = `{{1}}`", `1:6 1: double braces in an interpolated string (write '\{' for a brace) near '{'`},
	{Luau, "x = f\n(g)()", "2:1 2: ambiguous syntax (function call or new statement) near '('"},
	{Luau, "continue", "1:1 1: continue outside loop at line 1"},
	{Luau, "repeat if a then continue end local b until b", "1:18 1: continue at line 1 jumps over local 'b', which 'until' uses"},
}

func TestFaults(t *testing.T) {
	for _, test := range faults {
		_, err := Parse(newMeter(t), test.source, test.dialect)
		if err == nil {
			t.Errorf("%.60s parses", test.source)
		} else if got := fmt.Sprintf("%d:%d %v", err.Pos.Line, err.Pos.Column, err); got != test.want {
			t.Errorf("%.60s\n got %s\nwant %s", test.source, got, test.want)
		}
	}
}

func TestStringHasNoHeader(t *testing.T) {
	if _, err := ParseString(newMeter(t), "#!lua", Lua54); err == nil {
		t.Error("load would accept a #! line")
	}
}

// FuzzParse checks that an error lies in the source, and each node in its parent.
func FuzzParse(f *testing.F) {
	for _, test := range append(trees, faults...) {
		f.Add(test.source[:min(len(test.source), 200)], test.dialect == Luau)
	}
	m := newMeter(f)
	f.Fuzz(func(t *testing.T, source string, luau bool) {
		dialect := Lua54
		if luau {
			dialect = Luau
		}
		file, err := Parse(m, source, dialect)
		if err != nil {
			if err.Pos.Line < 1 || int(err.Pos.Line) > err.Line || int(err.Pos.Offset) > len(source) {
				t.Fatalf("%+v", *err)
			}
			return
		}
		Walk(file.Main, func(parent Node) bool {
			outer := parent.Range()
			Walk(parent, func(child Node) bool {
				if s := child.Range(); s.Start.Offset < outer.Start.Offset || s.End.Offset < s.Start.Offset || s.End.Offset > outer.End.Offset {
					t.Fatalf("%T at %v is not in %T at %v", child, s, parent, outer)
				}
				return child == parent
			})
			if jump, ok := parent.(*Goto); ok && jump.Label == nil {
				t.Fatal("a goto has no label")
			}
			return true
		})
	})
}

func BenchmarkParse(b *testing.B) {
	const part = `
-- Applies one hit.
function hit(id, name, amount)
  local state = getState(id, "party") or { members = {}, turn = 0 }
  for index, member in ipairs(state.members) do
    if member.name == name and member.hp > 0 then
      member.hp = math.max(0, member.hp - amount * 1.5)
      log(string.format("<b>%s</b> takes %d damage\n", name, amount))
    end
  end
end`
	source, m := strings.Repeat(part, 300_000/len(part)), newMeter(b)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		if _, err := Parse(m, source, Lua54); err != nil {
			b.Fatal(err)
		}
	}
}
