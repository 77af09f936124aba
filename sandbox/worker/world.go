package worker

import (
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func runWorld(_ *meter.Meter, _ *protocol.WorldRequest, _ *protocol.State) protocol.Result {
	return protocol.Result{Error: protocol.Failf(protocol.KindRuntime, "this build has no world engine")}
}
