package worker

import (
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func check(_ *meter.Meter, _ *protocol.CheckRequest, _ *protocol.State) protocol.Result {
	return protocol.Result{Error: protocol.Failf(protocol.KindRuntime, "this build has no check engine")}
}
