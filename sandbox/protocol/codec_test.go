package protocol

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func request(body string) string {
	return `{"v":1,"type":"request","id":1,"request":{` + body + `}}`
}

const luaJob = `"lua":{"script":{"source":"return 1"},"index":-1}`

func regexJob(rows, text string) string {
	return `"regex":{"sets":[{"dialect":"risu","scope":"global","risu":[` + rows + `]}],"texts":[` + text + `]}`
}

const (
	row  = `{"comment":"","in":"a","out":"b","type":"editdisplay"}`
	text = `{"text":"a","phases":["display"],"role":"char","index":-1}`
)

var accepted = []string{
	`{"v":1,"type":"hello","hello":{}}`,
	request(luaJob),
	request(`"state":{"vars":{"set":{"token":"a user's own variable"}}},` + luaJob),
	request(`"state":{"answers":{"llm":["text",{"fail":"why"}]}},` + luaJob),
	request(regexJob(row, text)),
	`{"v":1,"type":"progress","id":1,"progress":{"log":["\\\"[[[["],"at":{"step":0,"item":2}}}`,
	`{"v":1,"type":"result","id":1,"result":{"lua":{"value":{"token":[1]}}}}`,
	`{"v":1,"type":"refusal","refusal":{"reason":"no"}}`,
	`{"v":1,"type":"progress","id":1,"progress":{"texts":[{},{"same":true}]}}` + "\x1fone\vtwo\x1f\x1f",
}

func TestDecodeAccepts(t *testing.T) {
	for _, message := range accepted {
		if _, err := Decode([]byte(message)); err != nil {
			t.Errorf("%s: %v", message, err)
		}
	}
}

func TestDecodeRefuses(t *testing.T) {
	for message, want := range map[string]string{
		``:                                   "malformed",
		`null`:                               "version 0",
		`{"v":2,"type":"hello","hello":{}}`:  "version 2",
		`{"v":1,"type":"eval"}`:              `unknown message type "eval"`,
		`{"v":1,"type":"hello"}`:             `must hold the key "hello"`,
		`{"V":1,"type":"hello","hello":{}}`:  `"V"`,
		`{"v":1,"v":1,"type":"hello"}`:       "duplicate",
		`{"v":1,"type":"hello","hello":{}}x`: "malformed",
		`{"v":1,"type":"hello","hello":{},"refusal":{"reason":""}}`:                 "no other payload",
		`{"v":1,"type":"hello","hello":{},"token":"t"}`:                             `"token"`,
		`{"v":1,"type":"result","result":{"lua":{"cookie":"c"}}}`:                   `"cookie"`,
		`{"v":1,"type":"result","result":{"error":{"kind":"fine","message":""}}}`:   `kind "fine"`,
		request(`"state":{"answers":{"llm":[{"fail":"x","token":"t"}]}},` + luaJob): `"token"`,
		request(``): "exactly one job",
		request(luaJob + "," + regexJob(row, text)):                         "exactly one job",
		request(`"lua":{}`):                                                 "no script",
		request(`"limits":{"timeoutMs":5001},` + luaJob):                    "lowered from 5s",
		request(`"limits":{"timeoutMs":751},` + regexJob(row, text)):        "lowered from 750ms",
		request(`"limits":{"memory":-1},` + luaJob):                         "lowered from 128 MiB",
		request(regexJob(`{"in":7}`, text)):                                 "malformed",
		request(regexJob(`{"find":"a"}`, text)):                             `"find"`,
		request(regexJob(row, strings.Replace(text, "display", "boot", 1))): `phase "boot"`,
		request(regexJob(row, strings.Replace(text, "char", "root", 1))):    `role "root"`,
		request(strings.Replace(regexJob(row, text), "risu", "vaude", 1)):   "do not fit",
		request(`"regex":{"sets":[null]}`):                                  "null",
	} {
		if _, err := Decode([]byte(message)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", message, err, want)
		}
	}
}

func TestCeilingsHoldToTheUnit(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, test := range []struct {
		name    string
		ceiling int
		message func(n int) string
	}{
		{"source", MaxSource, func(n int) string { return request(strings.Replace(luaJob, "return 1", x(n), 1)) }},
		{"rules", MaxRules, func(n int) string { return request(regexJob(row+strings.Repeat(","+row, n-1), text)) }},
		{"text", MaxText, func(n int) string { return request(regexJob(row, strings.Replace(text, `"a"`, `"`+x(n)+`"`, 1))) }},
		{"wire", MaxWire, func(n int) string { return accepted[0] + strings.Repeat(" ", n-len(accepted[0])) }},
		{"depth", MaxDepth, func(n int) string {
			return fmt.Sprintf(`{"v":1,"type":"result","result":{"lua":{"value":%s%s}}}`, strings.Repeat("[", n-3), strings.Repeat("]", n-3))
		}},
	} {
		if _, err := Decode([]byte(test.message(test.ceiling))); err != nil {
			t.Errorf("%s at its ceiling: %v", test.name, err)
		}
		_, err := Decode([]byte(test.message(test.ceiling + 1)))
		if failure, ok := errors.AsType[*Failure](err); !ok || failure.Kind != KindLimit {
			t.Errorf("%s past its ceiling: %v", test.name, err)
		}
	}
}

// FuzzDecode checks that nothing a peer sends can crash the receiver, and that
// what is accepted can be sent on unchanged.
func FuzzDecode(f *testing.F) {
	for _, message := range accepted {
		f.Add([]byte(message))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		if m.Request != nil {
			_, _ = new(Definitions).Resolve(m.Request)
			_, _ = m.Request.State.Apply(NewState())
		}
		again := func(m *Message) *Message {
			data, err := Encode(m)
			if err == nil {
				m, err = Decode(data)
			}
			if err != nil {
				t.Fatalf("%s: %v", data, err)
			}
			return m
		}
		if once := again(m); !reflect.DeepEqual(once, again(once)) {
			t.Errorf("%s changes on its way", data)
		}
	})
}
