package worker

import (
	"strings"
	"testing"
)

func TestTheRehearsalReachesBothEngines(t *testing.T) {
	var said string
	Rehearse(func(message []byte) { said += string(message) })
	for _, want := range []string{"a0b1!", `"output":"1 User"`} {
		if !strings.Contains(said, want) {
			t.Errorf("%s is not in %s", want, said)
		}
	}
}
