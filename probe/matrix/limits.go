package matrix

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/probe/watch"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

const (
	// overrun is how long past its ceiling a runaway may last. A browser takes
	// two seconds to end a busy Worker, and the machine may be slow.
	overrun = 6 * time.Second
	// stall is the least time for which a runaway must have run to count as one.
	stall = 100 * time.Millisecond
)

// runaways starts a rule and a script that never end, side by side through the page, and then runs each bench again.
func (m *matrix) runaways(ctx context.Context) {
	if m.host.Quick {
		m.skip(ctx, "left out by --quick", "limits.runaway-rule", "limits.runaway-script", "limits.next-run")
		return
	}
	var next finding
	type runaway struct {
		id      string
		bench   *bench
		job     job
		ceiling time.Duration
	}
	each([]runaway{
		{"limits.runaway-rule", &m.regex, regexJob(`(a+)+$`, strings.Repeat("a", 64)+"!"+m.marker+"!", ""), protocol.RegexTime},
		{"limits.runaway-script", &m.lua, luaJob("while true do end -- "+m.marker, "while true do end", ""), protocol.LuaTime},
	}, func(_ int, r runaway) {
		if r.bench.stuck != "" {
			m.skip(ctx, r.bench.stuck, r.id)
			next.gap("%s", r.bench.stuck)
			return
		}
		var f finding
		busy, err := m.runAway(ctx, r.bench, r.job, r.ceiling+overrun)
		switch {
		case errors.Is(err, errNotStopped):
			f.fault("the %s Worker was still busy after %v; the ceiling is %v", r.bench.name, r.ceiling+overrun, r.ceiling)
			next.gap("the runaway in the %s Worker was not stopped", r.bench.name)
		case err != nil:
			f.gap("%v", err)
			fallthrough
		default:
			f.controlled(busy >= stall, "the job kept a Worker busy")
			if err := m.perform(ctx, r.bench, r.bench.simple(100_000+rand.IntN(900_000))); err != nil {
				m.takePulse(ctx)
				next.fault("the %s bench does not work after a runaway: %v", r.bench.name, err)
			}
			next.controlled(busy >= stall, "each run came after a runaway, and had a new result")
		}
		m.settle(ctx, r.id, &f, "it was stopped after %v; the ceiling is %v", busy.Round(10*time.Millisecond), r.ceiling)
	})
	m.settle(ctx, "limits.next-run", &next, "both benches gave the right result again")
}

var errNotStopped = errors.New("not stopped")

// runAway returns how long a job keeps a Worker from answering. A page that
// updates as one types may start the job more than once.
func (m *matrix) runAway(ctx context.Context, b *bench, j job, limit time.Duration) (busy time.Duration, err error) {
	before := len(m.tab.Seen().Notes)
	if err := m.press(ctx, b, j); err != nil {
		return 0, err
	}
	wait := m.host.Patience
	for timed := 0; busy < stall || timed < len(m.jobsSince(before, j.sign)); timed++ {
		step, cancel := context.WithTimeout(ctx, wait)
		err := watch.Until(step, func() bool { return len(m.jobsSince(before, j.sign)) > timed })
		cancel()
		if err != nil && timed == 0 {
			return 0, errors.New("the job was not seen to reach a Worker")
		} else if err != nil {
			break
		}
		given := m.jobsSince(before, j.sign)[timed]
		step, cancel = context.WithTimeout(ctx, limit)
		idle, err := given.Realm.Idle(step)
		cancel()
		if err != nil {
			return 0, errNotStopped
		}
		busy, wait = max(busy, idle.Sub(given.At)), time.Second
	}
	return busy, nil
}
