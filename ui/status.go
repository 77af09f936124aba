package ui

import (
	"fmt"
	"net/http"

	"github.com/vaude-bench/vaude/bench/build"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// status is what the page's Isolation tab shows. The probe records its version.
type status struct {
	Version       string    `json:"version"`
	UIOrigin      string    `json:"uiOrigin"`
	SandboxOrigin string    `json:"sandboxOrigin"`
	Degraded      bool      `json:"degraded"`
	Ceilings      []ceiling `json:"ceilings"`
}

type ceiling struct {
	Name  string `json:"name"`
	Limit string `json:"limit"`
}

func (s *Server) status(*http.Request) (status, error) {
	size := protocol.Size
	return status{build.Version(), s.uiOrigin, s.sandboxOrigin, s.degraded(), []ceiling{
		{"Time", fmt.Sprintf("%v for a Lua event, %v for a text", protocol.LuaTime, protocol.RegexTime)},
		{"Memory", fmt.Sprintf("%s live, %s for a whole Worker", size(protocol.MaxMemory), size(protocol.MaxResident))},
		{"Script", size(protocol.MaxSource)},
		{"Rules", fmt.Sprintf("%d in a pass, on a text of %s", protocol.MaxRules, size(protocol.MaxText))},
		{"State", fmt.Sprintf("%s, %d messages", size(protocol.MaxState), protocol.MaxMessages)},
		{"Log", fmt.Sprintf("%d lines", protocol.MaxLogLines)},
		{"One message", fmt.Sprintf("%s, nested %d deep", size(protocol.MaxWire), protocol.MaxDepth)},
	}}, nil
}
