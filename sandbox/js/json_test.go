package js

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func TestJSON(t *testing.T) {
	for text, want := range map[string]string{
		` [1e2, 1.10, -0, 1e999, true, null] `:  `[100,1.1,0,null,true,null]`,
		`{"b":1,"2":2,"01":0,"1":3,"b":4}`:      `{"1":3,"2":2,"b":4,"01":0}`,
		`"\u00e9\/\u0001\n\ud83c\udf75 \ud83c"`: `"é/\u0001\n🍵 \ud83c"`,
	} {
		if v, ok := ParseJSON(text, func() {}); !ok || Stringify(v) != want {
			t.Errorf("%s: got %s, want %s", text, Stringify(v), want)
		}
	}
}

func TestConversions(t *testing.T) {
	v, _ := ParseJSON(`[1.50,null,true,[2,[3]],{"a":1}]`, func() {})
	if got, want := ToString(v), "1.5,,true,2,3,[object Object]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if !Truthy([]Value{}) || Truthy(0.0) || ToNumber([]Value{"4"}) != 4 || Property("a🍵", "length") != 3.0 {
		t.Error("a conversion differs from JavaScript's")
	}
}

func FuzzParseJSON(f *testing.F) {
	for _, seed := range []string{
		`{"a":[1,-2.5e3,"\u00e9\n",null]}`, `[1,]`, `[,1]`, `01`, `1.`, `.5`, `+1`, `-Infinity`, `"\x"`, `{"a"}`, `{,}`, "\"\n\"", ``,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, ok := ParseJSON(text, func() {})
		valid := jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if ok != valid && strings.Count(text, "[")+strings.Count(text, "{") < MaxDepth {
			t.Fatalf("parsed is %v, but valid is %v", ok, valid)
		}
		if _, again := ParseJSON(Stringify(v), func() {}); !again {
			t.Fatalf("%s cannot be read back", Stringify(v))
		}
	})
}
