package suite

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vaude-bench/vaude/bench"
	"github.com/vaude-bench/vaude/bench/document"
	"github.com/vaude-bench/vaude/bench/scene"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// Options says how suites run.
type Options struct {
	// Workers starts the workers for one lane of tests.
	Workers func() bench.Workers
	// Jobs is the number of lanes, or 0 for one a processor.
	Jobs int
	// Only, if set, picks tests by name.
	Only   *regexp.Regexp
	Limits protocol.Limits
	// Update rewrites stale snapshots, and Cover asks for [Result.Coverage].
	Update, Cover bool
}

// defaultJobs bounds the memory that a large machine gives to workers unasked.
const defaultJobs = 8

// Result is what came of a run.
type Result struct {
	OK     bool `json:"ok"`
	Passed int  `json:"passed"`
	Failed int  `json:"failed"`
	// Updated counts the snapshots that were rewritten.
	Updated int `json:"updated"`
	// Tests are in the order of the files.
	Tests    []TestResult `json:"tests"`
	Coverage *Coverage    `json:"coverage,omitzero"`
	// Warnings has each warning of any file or step once.
	Warnings []protocol.Warning `json:"warnings"`
	Nanos    int64              `json:"nanos"`
}

// TestResult is what came of one test.
type TestResult struct {
	Name     string    `json:"name"`
	File     string    `json:"file"`
	Line     int       `json:"line"`
	OK       bool      `json:"ok"`
	Failures []Failure `json:"failures,omitempty"`
	// Log is what the scripts of a failed test wrote.
	Log   []string `json:"log,omitempty"`
	Nanos int64    `json:"nanos"`
}

// task is one test, and what the run keeps of it besides its result.
type task struct {
	suite *Suite
	index int

	TestResult
	warnings  []protocol.Warning
	snapshots map[*document.Node]*document.Node
}

// Run plays the tests, several at a time, each in a worker that holds nothing
// of any other. With no result, the error says why a test could not be played;
// with one, why a snapshot could not be written.
func Run(ctx context.Context, suites []*Suite, opts Options) (*Result, error) {
	started := time.Now()
	var tasks []*task
	for _, s := range suites {
		for i, test := range s.Tests {
			if opts.Only == nil || opts.Only.MatchString(test.Name) {
				tasks = append(tasks, &task{suite: s, index: i})
			}
		}
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("no tests found: no test's name matches %q", opts.Only)
	}
	var tally *tally
	if opts.Cover {
		tally = newTally(tasks)
	}
	if err := runAll(ctx, tasks, opts, tally); err != nil {
		return nil, err
	}
	result := summarize(tasks)
	if opts.Cover {
		result.Coverage = tally.coverage()
	}
	var err error
	result.Updated, err = update(tasks)
	result.Nanos = time.Since(started).Nanoseconds()
	return result, err
}

// runAll stops at the first error.
func runAll(ctx context.Context, tasks []*task, opts Options, tally *tally) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var next atomic.Int64
	var lanes sync.WaitGroup
	for range min(len(tasks), cmp.Or(opts.Jobs, min(runtime.GOMAXPROCS(0), defaultJobs))) {
		lanes.Go(func() {
			workers := opts.Workers()
			defer workers.Close()
			for i := int(next.Add(1)) - 1; i < len(tasks) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := tasks[i].run(ctx, workers, opts, tally); err != nil {
					cancel(err)
				}
			}
		})
	}
	lanes.Wait()
	return context.Cause(ctx)
}

func (t *task) run(ctx context.Context, workers bench.Workers, opts Options, tally *tally) error {
	test := &t.suite.Tests[t.index]
	setup, err := t.suite.setup(t.index)
	if err != nil {
		return err
	}
	if _, err := workers.Lua.Hello(ctx); err != nil { // so that its start is no test's time
		return err
	}
	started := time.Now()
	played, err := scene.Play(ctx, workers, scene.Options{Setup: setup, Steps: test.Actions(), Limits: opts.Limits, Cover: opts.Cover})
	if err != nil {
		return err
	}
	j := judge{ctx: ctx, workers: workers}
	if opts.Update {
		j.snapshots = map[*document.Node]*document.Node{}
	}
	failures := j.verdict(test.Steps, played.Steps)
	t.TestResult = TestResult{Name: test.Name, File: t.suite.Name, Line: test.node.Place().Line,
		OK: len(failures) == 0, Failures: failures, Nanos: time.Since(started).Nanoseconds()}
	t.warnings, t.snapshots = played.Warnings, j.snapshots
	for _, step := range played.Steps {
		t.warnings = append(t.warnings, step.Warnings...)
		if !t.OK {
			t.Log = append(t.Log, step.Log...)
		}
	}
	if opts.Cover {
		tally.add(played.Usage)
	}
	if err := cmp.Or(played.Lost(), j.err); err != nil {
		return fmt.Errorf("%s: the test %.80q could not be played: %w", test.node.Place(), test.Name, err)
	}
	return nil
}

func summarize(tasks []*task) *Result {
	result := &Result{}
	warned := map[protocol.Warning]bool{}
	for _, t := range tasks {
		if result.Tests = append(result.Tests, t.TestResult); t.OK {
			result.Passed++
		} else {
			result.Failed++
		}
		for _, w := range t.warnings {
			if !warned[w] {
				warned[w], result.Warnings = true, append(result.Warnings, w)
			}
		}
	}
	result.OK = result.Failed == 0
	return result
}
