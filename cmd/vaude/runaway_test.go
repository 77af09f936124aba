package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func TestNoRunawayCanBeCaught(t *testing.T) {
	for body, want := range map[string]protocol.Kind{
		`while true do end`:                                  protocol.KindTimeout,
		`("a"):rep(40):find(("a*"):rep(40) .. "b")`:          protocol.KindTimeout,
		`local s = "x" while true do s = s .. s end`:         protocol.KindMemory,
		`string.rep("x", 1e9)`:                               protocol.KindMemory,
		`string.rep("x", 1e15)`:                              protocol.KindMemory,
		`local t = {} while true do t = {t, t} end`:          protocol.KindMemory,
		`local t = {} for i = 1, 1e9 do t["k" .. i] = i end`: protocol.KindMemory,
		`("x"):rep(1e6):gsub(".", ("y"):rep(1000))`:          protocol.KindMemory,
		`while true do pcall(print, "flood") end`:            protocol.KindLimit,
	} {
		t.Run(body, func(t *testing.T) {
			cmd := exec.Command("vaude", "bench", "lua", "-", "--json", "--memory", "16MiB")
			if want == protocol.KindTimeout {
				cmd.Args = append(cmd.Args, "--timeout", "300ms")
			}
			cmd.Stdin = strings.NewReader("print('before') pcall(function() " + body + " end) return 'caught'")
			stdout, stderr, status := outcome(t, cmd)
			var result struct {
				Log   []string         `json:"log"`
				Error protocol.Failure `json:"error"`
			}
			err := json.Unmarshal(stdout, &result)
			if err != nil || status != exitFailed || result.Error.Kind != want || len(result.Log) == 0 || result.Log[0] != "before" {
				t.Errorf("status %d, want kind %s after the log: %.300s%s", status, want, stdout, stderr)
			}
		})
	}
}
