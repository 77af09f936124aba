package ui

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/fixtures/examples"
)

// delveStudio returns a studio folder with the example card in it.
func delveStudio(t *testing.T) string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, must(fs.Sub(examples.Files, "delve"))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (p *tab) openFromStudio(name string) { p.click(fmt.Sprintf("studio-files [title=%q]", name)) }

func (p *tab) frameShows(frame, want string) {
	p.t.Helper()
	p.until(want, `document.querySelector(%s).contentDocument.body?.innerText`, control(frame))
}

func TestLuaRunsFailsStopsAndCarriesItsState(t *testing.T) {
	p := open(t, start(t, Options{}))
	run := func(source, want string) {
		t.Helper()
		p.fill("lua-source", source)
		p.click("lua-run")
		p.shows("lua-result", want)
	}
	run("return 6 * 7", "42")
	run("local t\nreturn t.x", "attempt to index a nil value (local 't')")
	p.fill("lua-source", "while true do end")
	p.click("lua-run")
	p.click("lua-stop")
	p.shows("lua-result", "Stopped")
	run(`return "안녕 " .. "こんにちは"`, "안녕 こんにちは")

	p.fill("lua-source", `function onStart(id) local n = (tonumber(getChatVar(id, "n")) or 0) + 1 setChatVar(id, "n", n) return "turn " .. n end`)
	p.until("start", `document.querySelector(%s).innerText`, control("lua-event"))
	p.fill("lua-event", "start")
	p.click("lua-run")
	p.shows("lua-result", "turn 1")
	p.click("lua-carry")
	p.click("lua-run")
	p.shows("lua-result", "turn 2")
}

func TestRegexFollowsEditsOnceRun(t *testing.T) {
	p := open(t, start(t, Options{}))
	p.click("regex-tab")
	p.fill("regex-rules", string(must(examples.Files.ReadFile("rules.json"))))
	p.fill("regex-text", "**[HP:42]**")
	p.click("regex-run")
	p.shows("regex-output", "**❤ 42 health**")
	p.until("<strong>❤ 42 health</strong>", `document.querySelector(%s).contentDocument.body.innerHTML`, control("regex-preview-frame"))
	p.shows("trace-steps", "Show health")
	p.fill("regex-text", "[HP:7] left")
	p.shows("regex-output", "❤ 7 health left")
	p.fill("regex-stream", "5")
	p.until("true", `document.querySelector(%s).innerText === "[HP:7"`, control("regex-output"))
}

func TestMarkupStaysTextAndThePreviewLoadsNothing(t *testing.T) {
	var requests atomic.Int32
	canary := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer canary.Close()
	markup := fmt.Sprintf(`<img class=planted src=%s onerror=top.ran=1><style>@import url(%[1]s);</style><script>top.ran=1</script>seen`, canary.URL)
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "<img class=planted>.lua"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p := open(t, start(t, Options{Dir: dir}))
	p.shows("studio-files", "<img")
	p.fill("lua-source", fmt.Sprintf(`local m = %q function onStart(id) print(m) alertNormal(id, m) setChatVar(id, m, m) addChat(id, "user", m) error(m) end`, markup))
	p.until("start", `document.querySelector(%s).innerText`, control("lua-event"))
	p.fill("lua-event", "start")
	p.click("lua-run")
	p.shows("lua-result", markup)
	p.click("regex-tab")
	p.fill("regex-rules", fmt.Sprintf(`{"type": "regex", "data": [{"comment": %q, "in": "(seen)", "out": %[1]q, "type": "editdisplay"}]}`, markup))
	p.fill("regex-text", markup)
	p.click("regex-run")
	p.shows("rule-list", "<img")
	p.frameShows("regex-preview-frame", "seen")
	p.click("scene-tab")
	p.fill("scene-user", markup)
	p.click("scene-send")
	p.shows("scene-steps", "<img")
	p.click("world-tab")
	p.fill("world-source", fmt.Sprintf(`local part = Instance.new("Part") part.Name = %q print(part)`, markup))
	p.click("world-run")
	p.shows("world-result", markup)
	if got := p.eval(`[window.ran, document.querySelectorAll(".planted").length]`); got != ",0" || requests.Load() != 0 {
		t.Errorf("ran and planted: %s; requests: %d", got, requests.Load())
	}
}

func TestASceneIsPlayedAndSavedAsAPassingTest(t *testing.T) {
	dir := delveStudio(t)
	p := open(t, start(t, Options{Dir: dir}))
	p.openFromStudio("scene.yaml")
	p.shows("scene-switches", "delve.lua")
	p.click("scene-run")
	p.frameShows("scene-chat-frame", "HP 19/20")
	p.eval(`document.querySelector(%s).contentDocument.querySelector("[risu-btn=buy-torch]").click()`, control("scene-chat-frame"))
	p.frameShows("scene-chat-frame", "torch x1")
	p.click("scene-save")
	p.shows("notices", "Saved delve-2.test.yaml")

	suites := must(new(suite.Loader).Suites(filepath.Join(dir, "delve-2.test.yaml")))
	if result := must(suite.Run(t.Context(), suites, suite.Options{Workers: bench.Local})); !result.OK || suites[0].Use[0] != "delve.json" {
		t.Errorf("the saved test uses %v and gives %+v", suites[0].Use, result)
	}
}

func TestEditsAreSavedKeptAndNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.lua")
	write := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("print('never run')\r\n")
	p := open(t, start(t, Options{Dir: dir}))
	p.openFromStudio("a.lua")
	p.shows("lua-source", "never run")
	if shown := p.eval(`document.querySelector(%s).innerText`, control("lua-result")); strings.TrimSpace(shown) != "" {
		t.Errorf("opening a file ran it: %q", shown)
	}
	p.fill("lua-source", "return 1\n")
	p.click("lua-save")
	p.shows("notices", "Saved a.lua")
	if text := must(os.ReadFile(path)); string(text) != "return 1\r\n" {
		t.Errorf("the file holds %q", text)
	}
	write("return 'from elsewhere'")
	p.shows("lua-source", "from elsewhere")
	p.fill("lua-source", "return 'unsaved'")
	write("return 'from elsewhere, again'")
	p.shows("lua-conflict", "changed")
	if p.eval(`dispatchEvent(new Event("beforeunload", {cancelable: true}))`) != "false" {
		t.Error("closing the page would not warn of the unsaved edit")
	}
	p.eval(`Event.prototype.preventDefault = () => {}`) // or the reload would wait for an answer
	p.do(chromedp.Reload())
	p.shows("lua-source", "unsaved")
}

func TestAStoppedServerIsExplained(t *testing.T) {
	s := start(t, Options{})
	p := open(t, s)
	p.click("isolation-tab")
	p.shows("isolation", s.sandboxOrigin)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	p.until("vaude ui", `document.querySelector("#banners").innerText`)
}
