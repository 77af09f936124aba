package matrix

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/probe/watch"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// wireCase is a message that differs from a valid one in a single way.
type wireCase struct {
	what, text string
	// spaces replace the text's [watch.Filler].
	spaces int
}

// wireRequest writes a message by hand, since the protocol's encoder would refuse most of these.
func wireRequest(payload string) string {
	return fmt.Sprintf(`{"v":%d,"type":"request","id":1,"request":{"fresh":true,%s}}`, protocol.Version, payload)
}

func luaRequest(source string) string {
	return wireRequest(`"lua":{"script":{"source":"` + source + `"},"index":-1}`)
}

func regexRequest(rules int, text string) string {
	rows := strings.Repeat(`,{"comment":"","in":"a","out":"b","type":"editdisplay"}`, rules)[1:]
	return wireRequest(`"regex":{"sets":[{"dialect":"risu","scope":"global","risu":[` + rows + `]}],` +
		`"texts":[{"text":"` + text + `","phases":["display"],"role":"char","index":-1}]}`)
}

// wireCases returns a valid request for a Worker, and its malformed and oversized variants.
func wireCases(regex bool) (valid string, bad, oversized []wireCase) {
	valid = luaRequest("return 1")
	oversized = []wireCase{{"a script past its limit", luaRequest("return 1" + watch.Filler), protocol.MaxSource}}
	change := func(what, from, to string) { bad = append(bad, wireCase{what, strings.Replace(valid, from, to, 1), 0}) }
	if regex {
		valid = regexRequest(1, "a")
		oversized = []wireCase{
			{"a rule too many", regexRequest(protocol.MaxRules+1, "a"), 0},
			{"a text past its limit", regexRequest(1, "a"+watch.Filler), protocol.MaxText},
		}
		change("a malformed rule", `"in":"a"`, `"in":7`)
		change("an unknown phase", `"display"`, `"nowhere"`)
	}
	change("a wrong version", `{"v":`, `{"v":99`)
	change("an unknown type", `"type":"request"`, `"type":"order"`)
	change("a token key", `"id":1`, `"id":1,"token":"x"`)
	change("an unlisted key", `"fresh":true`, `"fresh":true,"cookie":"x"`)
	change("a message that is not JSON", `{`, `<`)
	return valid, bad, append(oversized, wireCase{"a message past the wire limit", valid + watch.Filler, protocol.MaxWire})
}

// badMessages hands each Worker what the page would never send it.
func (m *matrix) badMessages(ctx context.Context) {
	opening, _, _ := strings.Cut(wireRequest(""), `,"id"`)
	if len(m.workers) == 0 || !slices.ContainsFunc(m.jobsSince(0, opening), func(n watch.Note) bool { return strings.HasPrefix(n.Text, opening) }) {
		m.skip(ctx, "the Workers were not seen to speak vaude's protocol", "limits.bad-message", "limits.oversized-message")
		return
	}
	var malformed, large finding
	each(m.workers, func(_ int, in insider) {
		// try returns the type of the Worker's last word, which is empty if it has none.
		try := func(c wireCase) (string, error) {
			step, cancel := m.patiently(ctx)
			defer cancel()
			reply, err := in.Deliver(step, c.text, c.spaces, `"type":"(result|refusal)"`, time.Second)
			for _, kind := range []protocol.Type{protocol.TypeRefusal, protocol.TypeResult} {
				if strings.Contains(reply, `"type":"`+string(kind)) {
					return string(kind), err
				}
			}
			return "", err
		}
		refuses := func(f *finding, cases []wireCase) {
			for _, c := range cases {
				switch reply, err := try(c); {
				case err != nil:
					f.gap("%s, given %s: %v", in.name, c.what, err)
				case reply != string(protocol.TypeRefusal):
					f.fault("%s did not refuse %s", in.name, c.what)
				}
			}
		}
		valid, bad, oversized := wireCases(in.Realm == m.regex.ranBy)
		refuses(&malformed, bad)
		refuses(&large, oversized)
		reply, _ := try(wireCase{text: valid})
		for _, f := range []*finding{&malformed, &large} {
			f.controlled(reply == string(protocol.TypeResult), "the valid form of the message then gets a result")
		}
	})
	m.settle(ctx, "limits.bad-message", &malformed, "%s refused a wrong version, an unknown type, unlisted keys and malformed rows", names(m.workers))
	m.settle(ctx, "limits.oversized-message", &large, "%s refused a script, rules, a text and a message just past their limits", names(m.workers))
}
