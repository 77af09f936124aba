package ui

import (
	"testing"
)

func TestBothWorkersGreetThroughThePage(t *testing.T) {
	s := start(t, Options{})
	workers := open(t, s).workers(s)
	if _, err := workers.Lua.Hello(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := workers.Regex.Hello(t.Context()); err != nil {
		t.Error(err)
	}
}
