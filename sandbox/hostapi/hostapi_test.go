package hostapi

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestTableIsConsistent(t *testing.T) {
	for i := range Functions() {
		f := &Functions()[i]
		if Lookup(f.Name) != f {
			t.Errorf("%s is listed twice", f.Name)
		}
		if inner := Lookup(f.Wraps); f.Wraps != "" && (inner == nil || inner.Tier != f.Tier || inner.Keyless != f.Keyless) {
			t.Errorf("%s does not agree with %s, which it wraps", f.Name, f.Wraps)
		}
		if f.Raw && !slices.ContainsFunc(Functions(), func(outer Function) bool { return outer.Wraps == f.Name }) {
			t.Errorf("nothing wraps %s", f.Name)
		}
		for _, p := range append(slices.Clone(f.Params), Param{Type: f.Returns}) {
			name := strings.TrimRight(p.Type, "[]?")
			if name != "" && unicode.IsUpper(rune(name[0])) && !slices.ContainsFunc(Classes(), func(c Class) bool { return c.Name == name }) {
				t.Errorf("%s uses the unknown class %s", f.Name, name)
			}
		}
	}
}

func TestSignature(t *testing.T) {
	for name, want := range map[string]string{"cutChat": "cutChat(id, from, [to])", "cbs": "cbs(text)", "getName": "getName(id)"} {
		if got := Lookup(name).Signature(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEventNamed(t *testing.T) {
	for name, handler := range map[string]string{"start": "onStart", "onButtonClick": "onButtonClick", "editInput": "", "Start": "Start"} {
		if got := EventNamed(name); got.Handler != handler {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
