package ui

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// BenchmarkPreview times an edit of the text until the page shows its output, with 40 rules.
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
			var times []float64
			for b.Loop() {
				elapsed := p.eval(`new Promise(done => {
					const [field, output, word] = [document.querySelector(%s), document.querySelector(%s), %s];
					const started = performance.now();
					new MutationObserver((_, observer) => {
						if (!output.textContent.includes(word)) return;
						observer.disconnect();
						requestAnimationFrame(() => done(performance.now() - started));
					}).observe(output, {childList: true, subtree: true, characterData: true});
					field.value = word + " " + %s;
					field.dispatchEvent(new Event("input", {bubbles: true}));
				})`, control("regex-text"), control("regex-output"), fmt.Sprint("edit", len(times), "x"), text)
				times = append(times, must(strconv.ParseFloat(elapsed, 64)))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2], "median-ms")
		})
	}
}
