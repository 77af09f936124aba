package matrix

import (
	"context"
	"fmt"
	"time"
)

// takePulse ends the measurement if the UI listener gives no answer at all. A host
// that has died or hung refuses everything, which must count neither for nor against it.
func (m *matrix) takePulse(ctx context.Context) {
	if a := m.send(ctx, get(m.ui, nil, statusPath)[0]); a.status == 0 && ctx.Err() == nil {
		m.abort(fmt.Errorf("the host does not answer: %w", a.err))
	}
}

// monitor takes the pulse until ctx ends, so that a hang costs one wait and not one for each step.
func (m *matrix) monitor(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(500 * time.Millisecond):
			m.takePulse(ctx)
		}
	}
}
