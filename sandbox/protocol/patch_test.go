package protocol

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
)

// scramble gives a value, field by field, content from a small range, so that
// two scrambled values share parts. It reaches fields that are added later too.
func scramble(r *rand.Rand, v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString([]string{"", "a", "토큰"}[r.IntN(3)])
	case reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(r.Int64N(2))
	case reflect.Float64:
		v.SetFloat(float64(r.IntN(2)))
	case reflect.Struct:
		for _, field := range v.Fields() {
			scramble(r, field)
		}
	case reflect.Slice:
		for range r.IntN(5) {
			v.Set(reflect.Append(v, scrambled(r, v.Type().Elem())))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range r.IntN(3) {
			v.SetMapIndex(scrambled(r, v.Type().Key()), scrambled(r, v.Type().Elem()))
		}
	default:
		panic(v.Kind())
	}
}

func scrambled(r *rand.Rand, t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	scramble(r, v)
	return v
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestPatchTurnsAnyStateIntoAnyOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	state := func() *State {
		s := scrambled(r, reflect.TypeFor[State]()).Interface().(State)
		s.Now = []string{"", "2026-01-02T03:04:05Z"}[r.IntN(2)]
		return &s
	}
	for range 1000 {
		from, to := state(), state()
		before := asJSON(t, from)
		var patch *Patch
		if err := json.Unmarshal([]byte(asJSON(t, Diff(from, to))), &patch); err != nil {
			t.Fatal(err)
		}
		got, err := patch.Apply(from)
		if err != nil || asJSON(t, got) != asJSON(t, to) || asJSON(t, from) != before {
			t.Fatalf("from %s\nto   %s\ngave %s, %v", before, asJSON(t, to), asJSON(t, got), err)
		}
		if Diff(to, got) != nil {
			t.Fatalf("equal states differ: %s", asJSON(t, to))
		}
	}
}

func TestPatchCarriesOnlyTheChange(t *testing.T) {
	from := NewState()
	from.Chat = []ChatMessage{{Data: "a"}, {Data: "b"}, {Data: "c"}}
	to := from.Clone()
	to.Chat[1].Data = "B"
	if got, want := asJSON(t, Diff(from, to)), `{"chat":{"at":1,"remove":1,"insert":[{"role":"","data":"B"}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestApplyRefuses(t *testing.T) {
	for want, patch := range map[string]*Patch{
		"past the end":   {Chat: &Splice[ChatMessage]{Remove: 1}},
		"20000 messages": {Chat: &Splice[ChatMessage]{Insert: make([]ChatMessage, MaxMessages+1)}},
		"32 MiB":         {Note: new(strings.Repeat("x", MaxState))},
		"not a time":     {Now: new("soon")},
	} {
		if _, err := patch.Apply(NewState()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestDefinitionsCrossOnce(t *testing.T) {
	var sender, receiver Definitions
	script := &Script{Source: "return 1"}
	var seen []*Script
	for i, wantSource := range []string{"return 1", ""} {
		short := sender.Shorten(&Request{Lua: &LuaRequest{Script: script}})
		if short.Lua.Script.Source != wantSource {
			t.Errorf("request %d carries %q", i, short.Lua.Script.Source)
		}
		whole, err := receiver.Resolve(short)
		if err != nil {
			t.Fatal(err)
		}
		seen = append(seen, whole.Lua.Script)
	}
	if seen[0] != seen[1] {
		t.Error("the reference gave another script")
	}
	if _, err := receiver.Resolve(&Request{Lua: &LuaRequest{Script: &Script{Ref: 2}}}); err == nil {
		t.Error("an unknown reference was resolved")
	}
}
