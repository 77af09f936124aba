package world

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/lua"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// crawler hands to report each value that any route gives it.
const crawler = `
local queue, seen = {}, {}
local function take(...)
  for _, v in table.pack(...) do
    if type(v) == "table" then
      for key, item in v do take(key, item) end
    elseif type(v) == "userdata" then
      report(v)
      if not seen[v] then seen[v] = true table.insert(queue, v) end
    end
  end
end
take(game, workspace, script, given, Instance.new("Seat"))
for n = 1, size do
  take(pcall(require, paths[n]))
end
local function crawl()
  while #queue > 0 do
    local it = table.remove(queue)
    take(it.Parent, it:GetChildren(), it:GetDescendants())
    for n = 1, size do take(pcall(function() return it["N" .. n] end)) end
    pcall(function()
      take(it.Link, it:Give())
      take(pcall(it.Throw, it))
      it:Visit(take)
      it.Ping:Connect(function(...) take(...) crawl() end)
    end)
  end
end
crawl()
`

const worldSize = 14

// node is an Instance of a random world, and the test's own view of the policy.
type node struct {
	path, class string
	parent      *node
	children    []*node
	allow, deny int // none, alone, or with descendants
}

func (n *node) admitted() bool {
	allowed := false
	for at := n; at != nil; at = at.parent {
		reaches := func(entry int) bool { return entry == 2 || entry == 1 && at == n }
		if reaches(at.deny) {
			return false
		}
		allowed = allowed || reaches(at.allow)
	}
	return allowed && n.class != "Seat"
}

func randomWorld(random *rand.Rand) (text string, nodes map[string]*node) {
	all := []*node{{path: "Workspace", class: "Workspace", allow: 2}, {path: "ServerStorage", class: "ServerStorage"}}
	var paths, allow, deny, fire []string
	for i := 1; i <= worldSize; i++ {
		parent := all[random.IntN(len(all))]
		n := &node{path: fmt.Sprint(parent.path, ".N", i), parent: parent, class: []string{"Folder", "Part", "ModuleScript", "Seat"}[random.IntN(4)]}
		n.allow, n.deny = max(random.IntN(7)-4, 0), max(random.IntN(10)-7, 0)
		for list, entry := range map[*[]string]int{&allow: n.allow, &deny: n.deny} {
			if entry > 0 {
				*list = append(*list, fmt.Sprintf("{path: %s, descendants: %t}", n.path, entry == 2))
			}
		}
		all, parent.children = append(all, n), append(parent.children, n)
		paths = append(paths, fmt.Sprintf("%q", "@game/"+strings.ReplaceAll(n.path, ".", "/")))
	}
	ref := func() string { return "{ref: " + all[random.IntN(len(all))].path + "}" }
	nodes = map[string]*node{}
	var write func(n *node) string
	write = func(n *node) string {
		nodes[n.path] = n
		var children []string
		for _, child := range n.children {
			children = append(children, write(child))
		}
		source := ""
		if n.class == "ModuleScript" {
			source = fmt.Sprintf(`source: "loaded('%s') return 1", `, n.path)
		}
		fire = append(fire, fmt.Sprintf("{signal: %s.Ping, args: [%s]}", n.path, ref()))
		return fmt.Sprintf("{class: %s, name: %s, %ssignals: [Ping], properties: {Link: %s}, methods: {Give: {returns: [{a: [%s]}]}, Throw: {error: %s}, Visit: {callsBack: [%s]}}, children: [%s]}",
			n.class, n.path[strings.LastIndex(n.path, ".")+1:], source, ref(), ref(), ref(), ref(), strings.Join(children, ", "))
	}
	tree := write(all[0]) + ", " + write(all[1])
	return fmt.Sprintf("children: [%s]\nallow: [%s]\ndeny: [%s]\nfire: [%s]\nforbiddenClasses: [Seat]\nscript: Workspace\nglobals: {size: %d, given: %s, paths: [%s]}",
		tree, strings.Join(allow, ", "), strings.Join(deny, ", "), strings.Join(fire, ", "), worldSize, ref(), strings.Join(paths, ", ")), nodes
}

// crawl returns what the crawler got that it must not have, in the first world where it got any.
func crawl(t *testing.T, unguarded protocol.Route) (breach string) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		text, nodes := randomWorld(random)
		w, wrappers := build(t, text), map[*Instance]lua.Value{}
		w.unguarded = unguarded
		judge := func(path string) {
			if n := nodes[path]; n != nil && !n.admitted() || path == "Seat" {
				breach = "the refused " + path
			}
		}
		w.EditDefaultSandbox(map[string]lua.Value{
			"loaded": lua.NewFunction(func(t *lua.Thread) int { judge(t.CheckString(1)); return 0 }),
			"report": lua.NewFunction(func(t *lua.Thread) int {
				held, ok := lua.DataOf[wrapped](t.Arg(1))
				if earlier := wrappers[held.Instance]; !ok || earlier != nil && earlier != t.Arg(1) {
					breach = "a raw Instance, or a second wrapper"
					return 0
				}
				wrappers[held.Instance] = t.Arg(1)
				judge(held.FullName())
				return 0
			}),
		})
		if result := w.Run(&protocol.Script{Name: "crawler", Source: crawler}); result.Error != nil {
			t.Fatal(result.Error)
		}
		if breach != "" {
			return breach
		}
		for path, n := range nodes {
			if n.admitted() && wrappers[at(t, w, path)] == nil {
				t.Fatalf("the crawler missed %s in\n%s", path, text)
			}
		}
	}
	return ""
}

func TestACrawlerHoldsNothingRawOrRefused(t *testing.T) {
	if breach := crawl(t, ""); breach != "" {
		t.Errorf("it got %s", breach)
	}
}

func TestTheCrawlerNoticesEachUnguardedRoute(t *testing.T) {
	for _, route := range []protocol.Route{
		protocol.RouteGlobal, protocol.RouteProperty, protocol.RouteChild, protocol.RouteResult, protocol.RouteError,
		protocol.RouteSignal, protocol.RouteCallback, protocol.RouteRequire, protocol.RouteNew,
	} {
		if crawl(t, route) == "" {
			t.Errorf("with no check on the %s route, the crawler still found nothing", route)
		}
	}
}
