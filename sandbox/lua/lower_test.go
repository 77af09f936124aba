package lua_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/lua/stdlib"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// run returns a script's first result as text, or its failure.
func run(t testing.TB, source lua.Source, timeout time.Duration) (result string, chunk *lua.Chunk, failure *protocol.Failure) {
	m, _ := metered.Start(t, timeout)
	if chunk, failure = lua.Compile(m, source); failure != nil {
		return "", nil, failure
	}
	vm := lua.New(source.Dialect)
	defer vm.Close()
	stdlib.Open(vm, stdlib.Options{Now: time.Now})
	failure = vm.Run(m, func(t *lua.Thread) { result = t.ToString(t.Call1(chunk.Function(vm.Globals))) })
	return result, chunk, failure
}

// lines repeats a format for each number from 1 to n.
func lines(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i+1)) + "\n")
	}
	return text.String()
}

// bothForms leaves a script to the kernels, and then to gopher-lua, which runs a
// function that has a variable to close.
var bothForms = []string{"", "local _ <close> = nil "}

// These press on the limits of gopher-lua, which the lowering has to stay within.
func TestLargeAndDeepScripts(t *testing.T) {
	const prelude = "local id = select(1, function(...) return ... end)\n"
	for name, c := range map[string]struct{ source, want string }{
		"190 locals":                 {lines(190, "local v# = id(#)") + "return 0" + lines(190, "+ v#"), "18145"},
		"190 upvalues":               {lines(190, "local v# = # id()") + "local function f() " + lines(190, "v# = id(v# + 1)") + " end f() return v1 + v190", "193"},
		"200 arguments":              {"return select('#', " + lines(200, "id(#),") + "id(1, 2))", "202"},
		"a long sum":                 {"return 0" + lines(500, "+ id(#)"), "125250"},
		"20,000 calls":               {"n = 0\n" + lines(20_000, "n = id(n + #)") + "return n", "200010000"},
		"a large table":              {"local t = {" + lines(60_000, "id(#),") + "} return #t", "60000"},
		"nested loops":               {"local n = 0\n" + lines(30, "for i# = 1, 1 do") + "n = id(i1 + i30)\n" + lines(30, "end") + "return n", "2"},
		"deep recursion":             {"local function f(n) if n == 0 then return 0 end return 1 + f(n - 1) end return f(150000)", "150000"},
		"tail calls":                 {"local function f(n) if n == 0 then return 'done' end return f(n - 1) end return f(1000000)", "done"},
		"overflow":                   {"local function f() return {f()} end return select(2, pcall(f))", "script:2: stack overflow"},
		"a call without end":         {"local t = {} setmetatable(t, {__call = t}) return select(2, pcall(function() t() end))", "script:2: stack overflow"},
		"too many values":            {"local function f(...) f(1, ...) end return select(2, pcall(f))", "script:2: stack overflow"},
		"texts that share a start":   {"local s = ('a'):rep(600) .. 'b' s = s .. 1 local x, y = s .. 'x', s .. 2.5 local z = x .. x return s:sub(-2) .. x:sub(-3) .. y:sub(-5) .. z:sub(602, 604)", "b1b1xb12.51xa"},
		"a loop that leaves at once": {"for i = 1, 3 do if id(false) then end break end for _ in id(pairs{1}) do break end return 'out'", "out"},
		"closures after an error":    {"local get pcall(function() local x = id(5) get = function() return x end error() end) return get()", "5"},
		"a metamethod sees a local":  {"local n = 0 local t = setmetatable({}, {__index = function() return n end}) n = n + 1 return t.x", "1"},
	} {
		for _, form := range bothForms {
			if got, _, failure := run(t, lua.Source{Name: "script", Text: form + prelude + c.source}, metered.Patient); got != c.want {
				t.Errorf("%s%s: got %q and %v, want %q", form, name, got, failure, c.want)
			}
		}
	}
}

// deep runs a script where gopher-lua takes over all functions.
func deep(script string) string {
	return "local function down(n) if n > 0 then return down(n - 1) end return (function(...) " + script + "\nend)() end return down(10000)"
}

func TestLuauInBothForms(t *testing.T) {
	for script, want := range map[string]string{
		"return `` .. `{1 + 1}` .. `a{nil}b`":                                                                                      "2anilb",
		"local s = '' for i = 1, 4 do if tostring(i) == '2' then continue end s ..= i end return s":                                "134",
		"local n = 0 repeat n += 1 local done = n > 2 if math.abs(n) < 9 then continue end n = 99 until done return n":             "3",
		"local t, calls = {5}, 0 local function at() calls += 1 return 1 end t[at()] //= 2 g = 1 g -= 3 return t[1] .. calls .. g": "21-2",
		"local s = 0 for k, v in {3, 4} do s += math.max(k, v) end return if s > 6 then s / 2 else 0":                              "3.5",
		"local s = '' for v in setmetatable({}, {__iter = function() return next, {a = 1} end}) do s ..= tostring(v) end return s": "a",
		"return #'abc' * 2 % -4 + #{1} // 2":                                                                                       "-2",
	} {
		for _, text := range []string{script, deep(script)} {
			if got, _, failure := run(t, lua.Source{Text: text, Dialect: lua.Luau}, metered.Patient); got != want {
				t.Errorf("%s: got %q and %v, want %q", text, got, failure, want)
			}
		}
	}
}

func TestEachKindOfCycleStopsOnItsLine(t *testing.T) {
	for _, cycle := range []string{
		"while true do end", "repeat until false", "for _ = 1, math.huge do end", "::again:: goto again",
		"local function f(g) return g(g) end f(f)", "for _ in function() return 1 end do end",
		"while true do pcall(function() while true do end end) end",
		"coroutine.wrap(function() while true do end end)()", "string.find(('a'):rep(99), ('a*'):rep(99) .. 'b')",
	} {
		for _, form := range bothForms {
			_, _, failure := run(t, lua.Source{Text: form + "\n" + cycle}, 100*time.Millisecond)
			if failure == nil || failure.Kind != protocol.KindTimeout || failure.Line != 2 {
				t.Errorf("%s%s: got %+v, want a timeout on line 2", form, cycle, failure)
			}
		}
	}
}

func TestCoverageCountsLines(t *testing.T) {
	const script = "for i = 1, 3 do\n  if i > 5 then\n    print(i)\n  end\nend\nlocal function never()\n  return 1\nend"
	for _, form := range bothForms {
		_, chunk, _ := run(t, lua.Source{Cover: true, Text: form + script}, metered.Patient)
		if got := fmt.Sprint(chunk.TakeCoverage()); got != "[{1 1} {2 3} {3 0} {6 1} {7 0}]" {
			t.Errorf("%sgot %s", form, got)
		}
	}
}

// A number's bits must never pass for an object's type.
func TestNoNumberIsTakenForAnObject(t *testing.T) {
	for _, object := range []lua.Value{new(lua.Table), lua.String("text"), lua.NewFunction(nil)} {
		kind := *(*int64)(unsafe.Pointer(&object))
		script := fmt.Sprintf(`local fooled = 0
			for _, n in ipairs{%d, (string.unpack("d", string.pack("j", %[1]d)))} do
				for _, use in ipairs{function() return n.x end, function() n[1] = 1 end, function() return #n end, function() n() end} do
					fooled = fooled + (pcall(use) and 1 or 0)
				end
				fooled = fooled + (n .. "" == tostring(n) and ({[n] = 1})[n] and 0 or 1)
			end
			return fooled`, kind)
		if got, _, failure := run(t, lua.Source{Text: script}, metered.Patient); got != "0" {
			t.Errorf("%T: got %q and %v", object, got, failure)
		}
	}
}

// FuzzRun wants any source to end in a result or a failure, in either dialect and either form.
func FuzzRun(f *testing.F) {
	for _, seed := range []string{
		"local a, b <close> = 1 for i = 1, 3 do if i == 2 then goto c end a = a .. i ::c:: end return a",
		"local function f(g, ...) for k, v in g(...) do repeat local x = g(k) if x then break end until x end return g(g(1) + 1, ...) end return pcall(f, pairs, {1})",
		"type T = {x: number} local t: T = {x = 1} for k, v in t do t[k] += if v then 1 else 2 continue end return `{t.x}`",
		"local o = setmetatable({}, {__call = print}) function o:m(n) return n > 0 and self:m(n - 1) end o.a, o[1] = o:m(2) return ('%5s'):format(#o)",
		"return ('a,b'):gsub('(%w)%f[,]', string.upper), string.unpack('<i2z', string.pack('<i2z', 1, 'a')), coroutine.wrap(load'return ...')(1)",
	} {
		for mode := range 4 {
			f.Add(seed, mode&1 != 0, mode&2 != 0)
		}
	}
	f.Fuzz(func(t *testing.T, text string, luau, lowered bool) {
		source := lua.Source{Text: text}
		if lowered {
			source.Text = deep(text)
		}
		if luau {
			source.Dialect = lua.Luau
		}
		if _, _, failure := run(t, source, 20*time.Millisecond); failure != nil && strings.Contains(failure.Message, "too many registers") && len(text) < 300 {
			t.Errorf("a short script did not fit: %v", failure)
		}
	})
}
