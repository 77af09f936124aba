package bench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/session"
)

// OrderSets returns the sets in the order in which the apps run them. Each app's
// sets stand together, where its first one stood.
//
// SillyTavern runs global rules, then the preset's, then the card's. RisuAI runs
// the preset's, the card's, then the modules'. Its rule exports fit any of these,
// so one stays behind the set that it was given after. Vaude keeps the given order.
func OrderSets(sets []*protocol.RuleSet) []*protocol.RuleSet {
	scopes := []protocol.Scope{protocol.ScopeGlobal, protocol.ScopePreset, protocol.ScopeCard, protocol.ScopeModule}
	ranks, lastRisu := map[*protocol.RuleSet]int{}, 0
	for _, set := range sets {
		rank := slices.Index(scopes, set.Scope)
		switch set.Dialect {
		case protocol.Risu:
			lastRisu = cmp.Or(rank, lastRisu)
			rank = lastRisu
		case protocol.Vaude:
			rank = 0
		}
		app := slices.IndexFunc(sets, func(s *protocol.RuleSet) bool { return s.Dialect == set.Dialect })
		ranks[set] = app*len(scopes) + rank
	}
	return slices.SortedStableFunc(slices.Values(sets), func(a, b *protocol.RuleSet) int { return ranks[a] - ranks[b] })
}

// RulesJob is rule sets and the texts to run them on.
type RulesJob struct {
	// RegexRequest's sets must be in the order of [OrderSets].
	protocol.RegexRequest
	Limits protocol.Limits
	// State is the chat to run in, or nil for an empty one. It is not changed.
	State *protocol.State
	// OnProgress, if set, hears how many texts are done.
	OnProgress func(done int)
}

// RulesReply is what came of a [RulesJob].
type RulesReply struct {
	// Texts has an item for each text, with its Output filled in. The Error of
	// one that a ceiling stopped names the rule.
	Texts []protocol.TextResult
	// Rules has each rule once, in run order.
	Rules    []RuleReport
	Trace    []protocol.TraceStep
	Warnings []protocol.Warning
	State    *protocol.State
	// Error is a ceiling that stopped the whole job. Then no text has changed.
	Error *protocol.Failure
}

// RuleReport is what one rule did, under its name.
type RuleReport struct {
	Name string `json:"name"`
	// File is the name of the rule's set.
	File string `json:"file"`
	protocol.RuleResult
}

// Label is what messages call the rule.
func (r *RuleReport) Label() string {
	if r.Name == "" {
		return fmt.Sprintf("rule %d of %s", r.Row+1, r.File)
	}
	return fmt.Sprintf("rule %.80q of %s", r.Name, r.File)
}

// RunRules runs a job to its end. A text at which the worker had to be killed
// fails alone: the others are run again in a new worker.
func RunRules(ctx context.Context, workers Workers, job RulesJob) (*RulesReply, error) {
	job.State = cmp.Or(job.State, protocol.NewState())
	run := rulesRun{worker: workers.Regex, job: job, reply: RulesReply{State: job.State.Clone()}}
	if err := run.all(ctx); err != nil {
		return nil, err
	}
	run.finish()
	return &run.reply, nil
}

// rulesRun gathers the replies to one job, which may take several requests.
type rulesRun struct {
	worker *session.Session
	job    RulesJob
	reply  RulesReply
}

func (r *rulesRun) all(ctx context.Context) error {
	if err := r.batch(ctx, r.job.Texts); err != nil || r.reply.Rules != nil || r.reply.Error != nil {
		return err
	}
	// Every text was killed, so no reply has listed the rules.
	err := r.batch(ctx, nil)
	for i := range r.reply.Rules {
		if rule := &r.reply.Rules[i]; rule.Reason == protocol.ReasonNoText {
			rule.Reason = protocol.ReasonNotReached
		}
	}
	return err
}

// batch runs texts in one request, if the worker lives through them.
func (r *rulesRun) batch(ctx context.Context, texts []protocol.Text) error {
	request := r.job.RegexRequest
	request.Texts = texts
	job := session.Job{Request: protocol.Request{Regex: &request, Limits: r.job.Limits}, State: r.reply.State}
	if r.job.OnProgress != nil {
		job.OnProgress = func(reply *session.Reply) { r.job.OnProgress(len(r.reply.Texts) + len(reply.Texts)) }
	}
	reply, err := r.worker.Do(ctx, job)
	switch {
	case err != nil:
		return err
	case reply.Error == nil:
		r.add(reply)
		return nil
	case reply.Error.Kind == protocol.KindLimit || len(texts) == 0:
		r.reply.Error = r.blame(reply.Error, reply.At.Item)
		return nil
	}
	return r.around(ctx, texts, reply)
}

// around runs the texts on both sides of the one at which the worker was killed.
// Those before it run again, since their counts and state died with the worker.
func (r *rulesRun) around(ctx context.Context, texts []protocol.Text, killed *session.Reply) error {
	before, after := texts[:killed.At.Step], texts[killed.At.Step+1:]
	if len(before) > 0 {
		if err := r.batch(ctx, before); err != nil || r.reply.Error != nil {
			return err
		}
	}
	r.reply.Texts = append(r.reply.Texts, protocol.TextResult{Error: killed.Error, Rule: killed.At.Item})
	if len(after) == 0 {
		return nil
	}
	return r.batch(ctx, after)
}

func (r *rulesRun) add(reply *session.Reply) {
	r.reply.State = reply.State
	r.reply.Texts = append(r.reply.Texts, reply.Texts...)
	r.reply.Trace = append(r.reply.Trace, reply.Regex.Trace...)
	for _, warning := range reply.Warnings {
		if !slices.Contains(r.reply.Warnings, warning) {
			r.reply.Warnings = append(r.reply.Warnings, warning)
		}
	}
	for i, result := range reply.Regex.Rules {
		if i == len(r.reply.Rules) {
			r.reply.Rules = append(r.reply.Rules, ruleReport(r.job.Sets, result))
			continue
		}
		r.reply.Rules[i].Add(&result.Outcome)
		r.reply.Rules[i].Hits += result.Hits
	}
}

// finish fills in the outputs that were not sent, and blames each stop on its rule.
func (r *rulesRun) finish() {
	if r.reply.Error != nil {
		r.reply.State = r.job.State.Clone()
		r.reply.Texts = slices.Repeat([]protocol.TextResult{{Same: true}}, len(r.job.Texts))
	}
	for i := range r.reply.Texts {
		text := &r.reply.Texts[i]
		if text.Error != nil {
			text.Same, text.Error = true, r.blame(text.Error, text.Rule)
		}
		if text.Same {
			text.Output = r.job.Texts[i].In(r.job.State)
		}
	}
}

// blame marks the rule of that number as stopped, and returns a failure that names it.
func (r *rulesRun) blame(failure *protocol.Failure, number int) *protocol.Failure {
	return blame(failure, number, r.job.Sets, r.reply.Rules)
}

func blame(failure *protocol.Failure, number int, sets []*protocol.RuleSet, rules []RuleReport) *protocol.Failure {
	place := protocol.RuleResult{Row: number - 1}
	for ; place.Set < len(sets) && place.Row >= sets[place.Set].Len(); place.Set++ {
		place.Row -= sets[place.Set].Len()
	}
	if place.Row < 0 || place.Set == len(sets) {
		return failure
	}
	for i := range rules {
		if rule := &rules[i]; rule.Set == place.Set && rule.Row == place.Row {
			rule.Add(&protocol.Outcome{Status: protocol.StatusError, Error: failure.Message, Pattern: rule.Pattern, Flags: rule.Flags})
		}
	}
	rule := ruleReport(sets, place)
	return protocol.Failf(failure.Kind, "%s: %s", rule.Label(), failure.Message)
}

func ruleReport(sets []*protocol.RuleSet, result protocol.RuleResult) RuleReport {
	set := sets[result.Set]
	return RuleReport{Name: set.RuleName(result.Row), File: set.Name, RuleResult: result}
}
