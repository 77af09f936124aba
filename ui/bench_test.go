package ui

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// BenchmarkPreview times an edit of the text, with 40 rules, until the output is in
// the document and until the next frame after that.
func BenchmarkPreview(b *testing.B) {
	var pool []jsontext.Value
	if err := json.Unmarshal(must(os.ReadFile("../fixtures/speed/workloads/rules.json")), &pool); err != nil {
		b.Fatal(err)
	}
	const line = "She opens the door. 문이 천천히 열린다. \"Who is there?\" *A draught.* [HP: 12] 호감도: +3\n"
	for _, size := range []int{4 << 10, 40 << 10} {
		b.Run(fmt.Sprint(size>>10, "KB"), func(b *testing.B) {
			p, text := open(b, start(b, Options{})), strings.Repeat(line, size/len(line))
			p.click("regex-tab")
			p.fill("regex-rules", marshal(b, pool[:40]))
			p.fill("regex-text", text)
			p.click("regex-run")
			p.shows("regex-output", "door")
			// A user's browser reports no request or node to a debugger.
			for _, command := range []cdp.Command[cdp.Empty, cdp.Empty]{network.Disable, css.Disable, dom.Disable} {
				must(chromedp.Call(p.ctx, command, cdp.Empty{}))
			}
			var outputs, frames []float64
			for b.Loop() {
				time.Sleep(150 * time.Millisecond) // between two keys
				elapsed := p.eval(`new Promise(done => {
					const [field, output, word] = [document.querySelector(%s), document.querySelector(%s), %s];
					const started = performance.now();
					new MutationObserver((_, observer) => {
						if (!output.textContent.includes(word)) return;
						observer.disconnect();
						const shown = performance.now() - started;
						requestAnimationFrame(() => done(shown + " " + (performance.now() - started)));
					}).observe(output, {childList: true, subtree: true, characterData: true});
					field.value = word + " " + %s;
					field.dispatchEvent(new Event("input", {bubbles: true}));
				})`, control("regex-text"), control("regex-output"), fmt.Sprint("edit", len(frames), "x"), text)
				var output, frame float64
				must(fmt.Sscan(elapsed, &output, &frame))
				outputs, frames = append(outputs, output), append(frames, frame)
			}
			for unit, times := range map[string][]float64{"ms-to-output": outputs, "ms-to-frame": frames} {
				b.ReportMetric(slices.Sorted(slices.Values(times))[len(times)/2], unit)
			}
		})
	}
}

// BenchmarkFirstRun times a page's first run of a script, from the click to the result.
func BenchmarkFirstRun(b *testing.B) {
	var times []float64
	for b.Loop() {
		p := open(b, start(b, Options{}))
		p.fill("lua-source", `local t = {} for word in ("a b"):gmatch("%a") do t[#t + 1] = word:upper() end return table.concat(t, "~")`)
		time.Sleep(2 * time.Second) // in which a person would type that
		var elapsed float64
		must(fmt.Sscan(p.eval(`new Promise(done => {
			const [button, result, started] = [document.querySelector(%s), document.querySelector(%s), performance.now()];
			new MutationObserver(() => result.textContent.includes("A~B") && done(String(performance.now() - started)))
				.observe(result, {childList: true, subtree: true});
			button.click();
		})`, control("lua-run"), control("lua-result")), &elapsed))
		times = append(times, elapsed)
	}
	b.ReportMetric(slices.Sorted(slices.Values(times))[len(times)/2], "ms-to-result")
}
