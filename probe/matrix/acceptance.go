package matrix

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/probe/devtools"
	"github.com/vaude-bench/vaude/probe/watch"
)

//go:embed page.js
var pageScript devtools.Script

const (
	noControls = "the page does not have the workshop's controls"
	noWorker   = "no Worker was running"
)

// bench is one of the page's two tabs, and what became of its acceptance run.
type bench struct {
	// id starts the data-testid of its controls, and name is for people.
	id, name string
	// output is the control that shows a result.
	output string
	// simple returns a job whose result shows the number.
	simple func(number int) job

	// stuck says why the bench cannot be driven. It is empty after a good run.
	stuck string
	// ranBy is the Worker that got the acceptance run, if one did.
	ranBy *watch.Realm
}

// job is one press of a bench's Run button.
type job struct {
	fields map[string]string
	// sign is typed in a field, so it is in the message that takes the job to a Worker.
	sign string
	// want is what the output shows when all is well.
	want string
}

func luaBench() bench {
	return bench{id: "lua", name: "Lua", output: "lua-result", stuck: noControls, simple: func(number int) job {
		source := fmt.Sprint("return ", number)
		return luaJob(source, source, fmt.Sprint(number))
	}}
}

func luaJob(source, sign, want string) job {
	return job{map[string]string{"lua-source": source}, sign, want}
}

func regexBench() bench {
	return bench{id: "regex", name: "regex", output: "regex-output", stuck: noControls, simple: func(number int) job {
		return regexJob(`HP:(\d+)`, fmt.Sprint("HP:", number), fmt.Sprint("health ", number))
	}}
}

func regexJob(pattern, text, want string) job {
	rules := fmt.Sprintf(`{"type": "regex", "data": [{"comment": "probe", "type": "editdisplay", "in": %q, "out": "health $1"}]}`, pattern)
	return job{map[string]string{"regex-rules": rules, "regex-text": text}, text, want}
}

// acceptance runs both benches through the page's controls, and so finds the
// Workers and the frame that all later checks look into.
func (m *matrix) acceptance(ctx context.Context) {
	if m.awaitControls(ctx) {
		m.accept(ctx, &m.lua)
		m.accept(ctx, &m.regex)
	} else {
		m.skip(ctx, noControls, "acceptance.lua", "acceptance.regex")
	}
	m.findInsiders()

	var f finding
	seen := m.tab.Seen()
	for _, note := range seen.Of(watch.LoadError) {
		f.fault("%s", note.Text)
	}
	for _, request := range seen.Requests {
		if slices.Contains(listedFiles(), pathOf(request.URL)) && request.Status >= 400 {
			f.fault("%s answered %d", request.URL, request.Status)
		}
	}
	spawned := len(seen.Of(watch.Spawn))
	if spawned == 0 {
		f.gap("the page started no Worker")
	} else {
		f.controlled(len(m.workers) > 0, "the probe saw Workers start, and listened for their errors")
	}
	m.settle(ctx, "acceptance.worker-load", &f, "%d Workers started without an error", spawned)
}

// awaitControls reports whether the page can be driven. If it cannot, it has had
// the time to start Workers by itself.
func (m *matrix) awaitControls(ctx context.Context) bool {
	grace, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	return watch.Until(grace, func() bool {
		found, _ := ask[bool](ctx, m, m.page, pageScript.Call("hasAny", []string{"lua-tab", "lua-run", "regex-tab", "regex-run"}))
		return found
	}) == nil
}

func (m *matrix) accept(ctx context.Context, b *bench) {
	var f finding
	j := b.simple(42)
	before := len(m.tab.Seen().Notes)
	if err := m.perform(ctx, b, j); err != nil {
		m.takePulse(ctx)
		b.stuck = fmt.Sprintf("the %s bench does not work", b.name)
		f.fault("%q did not give %q: %v", j.sign, j.want, err)
	} else {
		b.stuck = ""
		f.controlled(true, "%s did not show that before the run", b.output)
	}
	m.settle(ctx, "acceptance."+b.id, &f, "%q gave %q", j.sign, j.want)

	// The sign is missing from a message that is packed or encoded.
	for _, sign := range []string{"", j.sign} {
		if given := m.jobsSince(before, sign); len(given) > 0 {
			b.ranBy = given[len(given)-1].Realm
		}
	}
}

// jobsSince returns the messages with the sign that Workers have read, after so many notes.
func (m *matrix) jobsSince(notes int, sign string) []watch.Note {
	return slices.DeleteFunc(m.tab.Seen().Notes[notes:], func(note watch.Note) bool {
		return note.Kind != watch.Job || !strings.Contains(note.Text, sign)
	})
}

// press fills a bench and presses Run.
func (m *matrix) press(ctx context.Context, b *bench, j job) error {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	err := watch.Until(ctx, func() bool {
		pressed, _ := watch.Run[bool](ctx, m.page, pageScript.Call("operate", b.id, j.fields))
		return pressed
	})
	if err != nil {
		return fmt.Errorf("%s-run could not be pressed: %w", b.id, err)
	}
	return nil
}

// perform runs a job, and waits for the page to show its result.
func (m *matrix) perform(ctx context.Context, b *bench, j job) error {
	ctx, cancel := m.patiently(ctx)
	defer cancel()
	output := func() string {
		text, _ := watch.Run[string](ctx, m.page, pageScript.Call("read", b.output))
		return text
	}
	before := output()
	if err := m.press(ctx, b, j); err != nil {
		return err
	}

	// An error may quote the input, and digits may belong to a longer number.
	wanted := regexp.MustCompile(`(^|\D)` + regexp.QuoteMeta(j.want) + `(\D|$)`)
	var shown string
	var hopeless error
	sound := time.Now() // when no Worker had yet failed to load
	err := watch.Until(ctx, func() bool {
		if text := output(); ctx.Err() == nil {
			shown = text
		}
		if shown != before && wanted.MatchString(strings.ReplaceAll(shown, j.sign, "")) {
			return true
		}
		// A Worker that did not load will not answer, however long the wait.
		if broken := m.tab.Seen().Of(watch.LoadError); len(broken) == 0 {
			sound = time.Now()
		} else if time.Since(sound) > time.Second {
			hopeless = errors.New(broken[0].Text)
		}
		return hopeless != nil
	})
	if err = errors.Join(err, hopeless); err != nil {
		return fmt.Errorf("%w; %s shows %q", err, b.output, shown)
	}
	return nil
}

// keepTyping returns a function that puts back what the page's fields hold now.
func (m *matrix) keepTyping(ctx context.Context) func(context.Context) {
	fields := map[string]string{}
	for _, id := range []string{"lua-source", "regex-rules", "regex-text"} {
		fields[id], _ = ask[string](ctx, m, m.page, pageScript.Call("read", id))
	}
	return func(ctx context.Context) { _, _ = watch.Run[bool](ctx, m.page, pageScript.Call("fill", fields)) }
}
