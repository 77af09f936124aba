package meter

import (
	"runtime"
	"testing"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

func start(t *testing.T, limits protocol.Limits) *Meter {
	t.Helper()
	m := Start(limits, func(*protocol.Progress) {})
	t.Cleanup(m.Close)
	return m
}

var roomy = protocol.Limits{TimeoutMS: 600_000, Memory: 32 * protocol.MiB}

func TestEachCeilingStopsTheJobForGood(t *testing.T) {
	var hoard [][]byte
	for _, test := range []struct {
		want   protocol.Kind
		limits protocol.Limits
		round  func(*Meter)
	}{
		{protocol.KindTimeout, protocol.Limits{TimeoutMS: 1, Memory: roomy.Memory}, (*Meter).Poll},
		{protocol.KindLimit, roomy, func(m *Meter) { m.Log("line") }},
		{protocol.KindMemory, roomy, func(m *Meter) { m.Reserve(roomy.Memory + 1) }},
		{protocol.KindMemory, roomy, func(m *Meter) {
			if len(hoard) < 2*roomy.Memory/1024 {
				hoard = append(hoard, make([]byte, 1024))
			}
			m.Poll()
		}},
	} {
		m := start(t, test.limits)
		stopped := m.Catch(func() {
			for {
				test.round(m)
			}
		})
		if again := m.Catch(m.Poll); stopped.Kind != test.want || again != stopped {
			t.Errorf("got %+v and then %+v, want %s", stopped, again, test.want)
		}
	}
}

func TestGarbageDoesNotCount(t *testing.T) {
	m := start(t, roomy)
	stopped := m.Catch(func() {
		for range 64 {
			m.Reserve(2 * protocol.MiB)
			runtime.KeepAlive(make([]byte, 2*protocol.MiB))
		}
	})
	if stopped != nil {
		t.Error(stopped)
	}
}

func TestStepLiftsTheStopAndALastingItemIsReported(t *testing.T) {
	places := make(chan protocol.Place, 4)
	m := Start(roomy, func(p *protocol.Progress) { places <- *p.At })
	defer m.Close()
	_ = m.Catch(func() { m.Stop(roomy.TimeFailure()) })
	m.Step(1)
	m.At(7)
	for place := range places {
		if place == (protocol.Place{Step: 1, Item: 7}) {
			break
		}
	}
	if stopped := m.Catch(m.Poll); stopped != nil {
		t.Error(stopped)
	}
}

func TestCatchLetsABugThrough(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("recovered %v", cause)
		}
	}()
	_ = start(t, roomy).Catch(func() { panic("bug") })
}
