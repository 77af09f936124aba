package worker

import (
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

type luaEngine struct{}

func (*luaEngine) run(_ *meter.Meter, _ *protocol.LuaRequest, _ *protocol.State) protocol.Result {
	return protocol.Result{Error: protocol.Failf(protocol.KindRuntime, "this build has no lua engine")}
}
