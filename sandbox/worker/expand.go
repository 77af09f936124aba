package worker

import (
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func expand(_ *meter.Meter, _ *protocol.ExpandRequest, _ *protocol.State) protocol.Result {
	return protocol.Result{Error: protocol.Failf(protocol.KindRuntime, "this build has no expand engine")}
}
