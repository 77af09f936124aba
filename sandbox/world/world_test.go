package world

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/bench/card"
	"github.com/vaude-bench/vaude/fixtures/metered"
	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const house = `
children:
  - class: ServerStorage
    children:
      - {class: Part, name: Key}
      - {class: ModuleScript, name: Secret, source: "return 'secret'"}
      - class: Folder
        name: Box
        children: [{class: ModuleScript, name: Open, source: "return 'open'"}]
  - class: Workspace
    children:
      - class: Part
        name: Door
        properties: {Open: false, Lock: {ref: ServerStorage.Key}, Self: {ref: Workspace.Door}}
        methods:
          Peek: {returns: [{ref: ServerStorage.Key}, 7, {ref: Workspace.Door}]}
          Deep: {returns: [{a: {list: [{ref: ServerStorage.Key}, {ref: Workspace.Door}]}}]}
          Throw: {error: {ref: ServerStorage.Key}}
          Visit: {callsBack: [{ref: ServerStorage.Key}, {ref: Workspace.Door}]}
        children: [{class: Part, name: Hinge}]
      - {class: ModuleScript, name: Util, source: "_G.mine = true return {seen = _G.theirs}"}
      - {class: ModuleScript, name: Broken, source: "\n\nerror('oops')"}
      - {class: Script, name: Main}
script: Workspace.Main
`

// build makes a world of a file's text.
func build(t *testing.T, text string) *World {
	t.Helper()
	file, err := card.ParseWorld("world.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	m, _ := metered.Start(t, metered.Patient)
	w, mistake := New(m, &file.World, protocol.NewState())
	t.Cleanup(w.Close)
	if mistake != nil {
		t.Fatal(file.Explain(mistake))
	}
	return w
}

// expect runs a script, and compares its value as JSON, or "line: message" for an error.
func expect(t *testing.T, w *World, source, want string) *protocol.WorldResult {
	t.Helper()
	result := w.Run(&protocol.Script{Name: "script", Source: source})
	got := string(result.World.Value)
	if result.Error != nil {
		got = fmt.Sprintf("%d: %s", result.Error.Line, result.Error.Message)
	}
	if got != want {
		t.Errorf("%s\n got %s\nwant %s", source, got, want)
	}
	return result.World
}

func at(t *testing.T, w *World, path string) *Instance {
	t.Helper()
	i, err := w.Find(path)
	if err != nil {
		t.Fatal(err)
	}
	return i
}

// spy gives later scripts a global function that says, for each argument, whether it arrived raw.
func spy(w *World, passIn, passOut bool) {
	w.EditDefaultSandbox(map[string]lua.Value{"spy": w.WrapFn("spy", func(_ *lua.Thread, args []lua.Value) []lua.Value {
		return []lua.Value{lua.Bool(instanceOf(args[0]) != nil), w.Game.Value()}
	}, passIn, passOut)})
}

func TestG1MembersAreWrappers(t *testing.T) {
	w := build(t, house)
	spy(w, true, false)
	expect(t, w, `return {spy(workspace.Door) == false, (spy(workspace.Door.Self)), type(workspace.Door.Touched)}`, `[true,false,"userdata"]`)
}

func TestG2ResultsAreWrappedAtAnyDepth(t *testing.T) {
	w := build(t, house)
	expect(t, w, `local a, b, c = workspace.Door:Peek() return {a == nil, b, typeof(c)}`, `[true,7,"Instance"]`)
	expect(t, w, `local list = workspace.Door:Deep().a.list return {#list, list[1] == workspace.Door}`, `[1,true]`)
	expect(t, w, `local ok, e = pcall(workspace.Door.Throw, workspace.Door) return {ok, e == nil}`, `[false,true]`)
}

func TestG3SignalsHideAndWrap(t *testing.T) {
	w := build(t, house+`fire: [{signal: Workspace.Door.Touched, args: [{ref: ServerStorage.Key}, {ref: Workspace.Door}]}]`)
	expect(t, w, `local seen workspace.Door.Touched:Connect(function(a, b) seen = a == nil and b == workspace.Door end)
		local a, b = workspace.Door.Touched:Wait() return {seen, a == nil, b.Name}`, `[true,true,"Door"]`)
	expect(t, w, `return workspace.Door.Touched.Fire`, `1: Fire is not a valid member of RBXScriptSignal`)
}

func TestG4OnlyAdmittedInstancesAreReachable(t *testing.T) {
	w := build(t, house)
	result := expect(t, w, "\nreturn game:GetService('ServerStorage') == nil", `true`)
	if got := result.Audit.Refusals; len(got) != 1 || got[0].Line != 2 || got[0].Route != protocol.RouteResult || got[0].Rule != "no entry allows it" {
		t.Errorf("the audit has %+v", got)
	}
	w.Allow(at(t, w, "ServerStorage.Key"), false)
	expect(t, w, `return {workspace.Door.Lock.Name, workspace.Door.Lock.Parent == nil}`, `["Key",true]`)
}

func TestG5ADenialBeatsAnAllowance(t *testing.T) {
	w := build(t, house+"allow: [{path: DataStoreService}, {path: Workspace.Door.Hinge}]\ndeny: [{path: Workspace.Door, descendants: true}]")
	expect(t, w, `return game:GetService("DataStoreService") == nil and workspace:FindFirstChild("Hinge", true) == nil`, `true`)
	w.Deny(at(t, w, "Workspace.Door"), false)
	expect(t, w, `return workspace:FindFirstChild("Hinge", true).Name`, `"Hinge"`)
}

func TestG6ForbiddenGlobalsAreNil(t *testing.T) {
	w := build(t, house)
	if w.EditDefaultSandbox(map[string]lua.Value{"getfenv": lua.True, "extra": lua.Int(1), "print": lua.False}) {
		t.Error("an edit that sets getfenv went through whole")
	}
	expect(t, w, `return {getfenv or setfenv or loadstring or debug or newproxy or load or io or print or "none", extra}`, `["none",1]`)
	expect(t, w, `string.rep = nil`, `1: attempt to modify a readonly table`)
}

func TestG7MetatablesAreLocked(t *testing.T) {
	expect(t, build(t, house), `return {getmetatable(workspace), (pcall(setmetatable, workspace, {}))}`, `["The metatable is locked",false]`)
}

func TestG8AnObjectHasOneWrapper(t *testing.T) {
	expect(t, build(t, house), `local d = workspace.Door return rawequal(d.Hinge.Parent, d.Self) and rawequal(select(3, d:Peek()), d) and rawequal(d.Touched, d.Self.Touched)`, `true`)
}

func TestG9WrappersAreEqualAsTheirObjectsAre(t *testing.T) {
	expect(t, build(t, house), `local d = workspace.Door return {d == d.Self, d == d.Hinge, d == d:Clone()}`, `[true,false,false]`)
}

func TestG10AWrapperIsAKey(t *testing.T) {
	expect(t, build(t, house), `local t = {[workspace.Door] = "door"} return t[workspace:FindFirstChild("Door")]`, `"door"`)
}

func TestG11AWrapperKeepsItsInstanceAlive(t *testing.T) {
	w := build(t, house)
	w.EditDefaultSandbox(map[string]lua.Value{"collect": w.WrapFn("collect", func(*lua.Thread, []lua.Value) []lua.Value {
		w.audit = auditor{} // which would hold it too
		runtime.GC()
		return nil
	}, false, false)})
	expect(t, w, `local p = Instance.new("Part") p.Name = "Kept" collect() return p.Name`, `"Kept"`)
}

func TestG12CallbacksGetWrappers(t *testing.T) {
	expect(t, build(t, house), `return workspace.Door:Visit(function(key, door) return key == nil and door == workspace.Door end)`, `true`)
}

func TestG13CallbackResultsAreUnwrapped(t *testing.T) {
	w := build(t, house)
	w.EditDefaultSandbox(map[string]lua.Value{"ask": w.WrapFn("ask", func(t *lua.Thread, args []lua.Value) []lua.Value {
		list := w.CallBack(t, "ask", args[0], nil)[0].(*lua.Table)
		return []lua.Value{lua.String(instanceOf(list.GetInt(1)).FullName())}
	}, false, false)})
	expect(t, w, `return ask(function() return {workspace.Door} end)`, `"Workspace.Door"`)
}

func TestG14PassthroughsAndLibrariesAreExempt(t *testing.T) {
	w := build(t, house)
	spy(w, false, false)
	expect(t, w, `local raw, g = spy(workspace) return {raw, g == game}`, `[true,true]`)
	spy(w, true, true)
	expect(t, w, `local raw, g = spy(workspace) return {raw, g == game}`, `[false,false]`)
	// table.pack sees the refused Key, and the script does not.
	expect(t, w, `local packed = workspace.Door:Visit(table.pack) return {packed.n, #packed}`, `[2,1]`)
	// coroutine.resume is not exempt, since it would hand raw values to a thread.
	expect(t, w, `local f, got = Instance.new("BindableFunction") f.OnInvoke = coroutine.resume
		f:Invoke(coroutine.create(function(x) got = x end), workspace) return got == workspace`, `true`)
	expect(t, w, `local f, got = Instance.new("BindableFunction") f.OnInvoke = task.spawn
		f:Invoke(coroutine.create(function(x) got = x end), workspace) return got == workspace`, `true`)
}

func TestG15EachSandboxHasItsOwnG(t *testing.T) {
	expect(t, build(t, house), `x = 1 local empty = next(_G) == nil _G.theirs = true
		return {empty, _G == shared, require(workspace.Util).seen == nil, _G.mine == nil}`, `[true,true,true,true]`)
}

func TestG16Typeof(t *testing.T) {
	expect(t, build(t, house), `return {typeof(game), typeof(game.ChildAdded), typeof(Vector3.zero), type(Vector3.zero), typeof(buffer.create(1))}`,
		`["Instance","RBXScriptSignal","Vector3","vector","buffer"]`)
}

func TestG17RequireLoadsOnlyAdmittedModules(t *testing.T) {
	const invalid = `1: Attempted to call require with invalid argument(s).`
	w := build(t, house+`allow: [{path: ServerStorage.Box.Open}]`)
	expect(t, w, `return require("@game/ServerStorage/Box/Open")`, `"open"`)
	expect(t, w, `return require("../ServerStorage/Secret")`, invalid)
	expect(t, w, `return require(1234)`, invalid)
	expect(t, w, `return require("./Util") ~= require("./Util")`, `true`)
	expect(t, w, `require("./Broken")`, `1: Workspace.Broken:3: oops`)
	expect(t, w, `local m = workspace.Util m.Parent = Instance.new("Folder") return require(m)`, invalid)
}

func TestG18EveryRouteAsksThePolicy(t *testing.T) {
	w := build(t, house+"forbiddenClasses: [BasePart]\nfire: [{signal: Workspace.ChildAdded, args: [{ref: Workspace.Door}]}]")
	result := expect(t, w, `return {workspace.Door == nil, workspace:FindFirstChild("Door") == nil, Instance.new("Part") == nil, workspace.ChildAdded:Wait() == nil}`, `[true,true,true,true]`)
	var routes []string
	for _, refusal := range result.Audit.Refusals {
		routes = append(routes, string(refusal.Route))
	}
	if got := strings.Join(routes, " "); got != "child result new signal" {
		t.Errorf("the refusals came by %s", got)
	}
}

func TestHooksActOnHeldWrappers(t *testing.T) {
	w := build(t, house+`hooks: [{path: Workspace.Door, write: Open, error: locked}]`)
	expect(t, w, `workspace.Door.Open = true`, `1: locked`)
	hook := func(t *lua.Thread, usual Handler, _ lua.Value, args []lua.Value) []lua.Value {
		return usual(t, w.Game, args)
	}
	if w.HookMetamethod(at(t, w, "Workspace.Door"), "tostring", hook) != nil || w.HookMetamethod(w.Game, "nonsense", hook) == nil {
		t.Fatal("only a real metamethod can be hooked")
	}
	expect(t, w, `return {tostring(workspace.Door), tostring(workspace.Door.Hinge)}`, `["Game","Hinge"]`)
	expect(t, w, `game:GetService("HttpService"):GetAsync("x")`, `1: HttpService:GetAsync is disabled`)
}

func TestLuauAndTheEngine(t *testing.T) {
	for source, want := range map[string]string{
		`local t = {n = 7} t.n //= 2 t.n ..= "!" return t.n`:                                                                                        `"3!"`,
		`return {tostring(2^53), 1 // 0 == math.huge, -7 % 3, #string.split("a,b", ",")}`:                                                           `["9007199254740992",true,2,2]`,
		`local n = 0 repeat n += 1 if n < 3 then continue end until n > 3 return n`:                                                                 `4`,
		`local function f(g) local s = 0 for i = 1, 4 do if g(i) then continue end s += i end return s end return f(function(i) return i == 2 end)`: `8`,
		`return {bit32.bxor(5, 3), bit32.arshift(2^31, 31), bit32.extract(0xF0, 4, 4)}`:                                                             `[6,4294967295,15]`,
		`local b = buffer.create(4) buffer.writei16(b, 0, -2) return {buffer.readu16(b, 0), buffer.len(b)}`:                                         `[65534,4]`,
		`buffer.readu8(buffer.create(1), 1)`:                                                                                                        `1: buffer access out of bounds`,
		`local log = {} task.delay(2, table.insert, log, "b") task.defer(table.insert, log, "a") task.wait(60) return {log, time()}`:                `[["a","b"],60]`,
		`return tostring((Vector3.new(1, 2, 3) * 2 - Vector3.one):Cross(Vector3.xAxis))`:                                                            `"0, 5, -3"`,
		`return (CFrame.new(1, 0, 0) * CFrame.Angles(0, math.pi / 2, 0) * Vector3.zAxis):FuzzyEq(Vector3.new(2, 0, 0))`:                             `true`,
		`return {Color3.fromHSV(1 / 3, 1, 1):ToHex(), tostring(UDim2.fromScale(1, 0) + UDim2.fromOffset(2, 3))}`:                                    `["00ff00","{1, 2}, {0, 3}"]`,
		`return {tostring(Enum.Material.Neon), Random.new(1):NextNumber() == Random.new(1):NextNumber()}`:                                           `["Enum.Material.Neon",true]`,
		`return BrickColor.new("Red")`:                              `1: BrickColor exists in the engine, but is not modelled in the bench`,
		`workspace.Door.Anchored = "x"`:                             `1: Unable to assign property Anchored. boolean expected, got string`,
		`workspace.Door.ClassName = ""`:                             `1: Unable to assign property ClassName. Property is read only`,
		`return workspace + 1`:                                      `1: attempt to perform arithmetic on a Instance value`,
		`local d = workspace.Door d:Destroy() d.Parent = workspace`: `1: The Parent property of Door is locked`,
		`local c = workspace.Door:Clone() local hidden = c.Hinge == nil c.Parent = workspace return {hidden, c.Self == c}`: `[true,true]`,
		`task.delay(1, function() Instance.new("Folder", workspace) end) return workspace:WaitForChild("Folder").Name`:     `"Folder"`,
		`local d = workspace.Door local tween = game:GetService("TweenService"):Create(d, TweenInfo.new(2), {Position = Vector3.one})
			tween:Play() tween.Completed:Wait() return {time(), d.CFrame.X}`: `[2,1]`,
	} {
		expect(t, build(t, house), source, want)
	}
}
