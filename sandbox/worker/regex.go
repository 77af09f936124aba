package worker

import (
	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

type regexEngine struct{}

func (*regexEngine) run(_ *meter.Meter, _ *protocol.RegexRequest, _ *protocol.State) protocol.Result {
	return protocol.Result{Error: protocol.Failf(protocol.KindRuntime, "this build has no regex engine")}
}
