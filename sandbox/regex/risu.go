package regex

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/macro/cbs"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
)

// risuList is the rules of RisuAI sets that stand side by side.
type risuList struct {
	list []*risuRule
	// plainAt is the edit at which the text last had no macros.
	plainAt int
}

type risuRule struct {
	*rule
	row     *protocol.RisuRule
	phase   protocol.Phase
	order   float64
	actions []string
	flags   string
	out     string

	re       *pattern
	template ecma.Template // for re
}

func risuPhase(kind string) protocol.Phase {
	return map[string]protocol.Phase{
		"editinput": protocol.PhaseInput, "editoutput": protocol.PhaseOutput,
		"editprocess": protocol.PhasePrompt, "editdisplay": protocol.PhaseDisplay,
	}[kind]
}

func (l *risuList) add(set *protocol.RuleSet, base []*rule) {
	for i := range set.Risu {
		r := &risuRule{rule: base[i], row: &set.Risu[i], phase: risuPhase(set.Risu[i].Type)}
		r.read()
		r.inspect = r.inspection
		l.list = append(l.list, r)
	}
	slices.SortStableFunc(l.list, func(a, b *risuRule) int {
		if math.IsNaN(a.order - b.order) {
			return 0
		}
		return cmp.Compare(b.order, a.order)
	})
}

func (l *risuList) rules() (rules []*rule) {
	for _, r := range l.list {
		rules = append(rules, r.rule)
	}
	return rules
}

// cutTags returns flags without each <...>, and what was inside those.
func cutTags(flags string) (letters string, insides []string) {
	for {
		before, rest, _ := strings.Cut(flags, "<")
		end := -1
		if rest != "" {
			end = strings.IndexByte(rest[1:], '>')
		}
		if end < 0 {
			return letters + flags, insides
		}
		letters, insides, flags = letters+before, append(insides, rest[:end+1]), rest[end+2:]
	}
}

// knownFlags keeps JavaScript's flags, once each.
func knownFlags(letters string) (flags string) {
	for _, c := range letters {
		if strings.ContainsRune("dgimsuvy", c) && !strings.ContainsRune(flags, c) {
			flags += string(c)
		}
	}
	return flags
}

func (r *risuRule) read() {
	letters := ""
	if r.row.AbleFlag {
		var tags []string
		letters, tags = cutTags(r.row.Flag)
		for _, tag := range tags {
			for item := range strings.SplitSeq(tag, ",") {
				if order, ok := strings.CutPrefix(js.Trim(item), "order "); ok {
					r.order = js.ParseInt(order, 0)
				} else {
					r.actions = append(r.actions, js.Trim(item))
				}
			}
		}
	}
	r.out = strings.ReplaceAll(*cmp.Or(r.row.Out, new("")), "$n", "\n")
	if strings.HasSuffix(r.out, ">") && !slices.Contains(r.actions, "no_end_nl") {
		r.out += "\n"
	}
	if letters = cmp.Or(letters, "g"); r.does("move_top") || r.does("move_bottom") {
		letters = strings.Replace(letters, "g", "", 1)
	}
	r.flags = cmp.Or(knownFlags(letters), "u")
}

// does reports whether the rule has an action, or its directive.
func (r *risuRule) does(action string) bool {
	return strings.HasPrefix(r.out, "@@"+action) || slices.Contains(r.actions, action)
}

const missingOut = `the rule has no "out"`

func (r *risuRule) inspection(p *pass) Inspection {
	found := Inspection{Templates: []string{r.out}}
	switch {
	case r.row.Type == reasonDisabled || r.row.Type == "edittrans": // for the translator, which the bench lacks
		found.Never = reasonDisabled
	case r.phase == "":
		found.Never = protocol.ReasonPhase
	case r.row.In == "":
		found.Never = reasonEmptyPattern
	case r.row.Out == nil:
		found.Broken = missingOut
	default:
		if err := r.prepare(p); err != nil {
			found.Broken = err.Error()
			break
		}
		found.pattern, found.Varies = r.re, slices.Contains(r.actions, "cbs") && !cbs.Plain(r.row.In)
		if r.re.err == nil && !r.does("move_top") && !r.does("move_bottom") {
			found.MissingGroups = missingGroups(r.re, r.out)
		}
	}
	return found
}

// prepare compiles the pattern, again if macros may have changed it.
func (r *risuRule) prepare(p *pass) (err error) {
	source := r.row.In
	if slices.Contains(r.actions, "cbs") {
		p.work()
		if source, err = p.cbs.Expand(source, p.risuOptions(cbs.Regex)); err != nil {
			return err
		}
	}
	if r.re == nil || r.re.source != source {
		if r.re = p.compile(source, r.flags); r.re.err == nil {
			r.template = r.re.Template(r.out)
		}
	}
	return nil
}

func (p *pass) risuOptions(mode cbs.Mode) cbs.Options {
	options := cbs.Options{Mode: mode, Index: p.message.Index}
	if p.phase == protocol.PhaseDisplay || p.phase == protocol.PhasePrompt {
		options.Role = p.message.Role
	}
	return options
}

// expanded returns the text after a macro pass, if it has any macros.
func (l *risuList) expanded(p *pass, mode cbs.Mode) (text string, had bool, err error) {
	if l.plainAt == p.edits || cbs.Plain(p.text.Sketch()) {
		l.plainAt = p.edits
		return "", false, nil
	}
	if p.rule != nil {
		p.work()
	}
	text, err = p.cbs.Expand(p.text.String(), p.risuOptions(mode))
	return text, err == nil, err
}

func (l *risuList) run(p *pass) {
	modes := []cbs.Mode{cbs.Regex, cbs.Regex}
	if p.phase == protocol.PhaseDisplay {
		modes[0] = cbs.Display
	}
	if p.message.Prepared || p.phase != protocol.PhaseDisplay && p.phase != protocol.PhasePrompt {
		modes = modes[1:]
	}
	for _, mode := range modes {
		text, had, err := l.expanded(p, mode)
		if failure, ok := errors.AsType[*protocol.Failure](err); ok {
			p.thrown = failure
			return
		} else if had {
			p.rewrite(text)
		}
	}
	for _, r := range l.list {
		p.begin(r.rule)
		switch {
		case r.phase != p.phase:
			p.skip(protocol.ReasonPhase)
		case r.row.In == "":
			p.skip(reasonEmptyPattern)
		case r.row.Out == nil:
			p.fail(missingOut)
		default:
			l.apply(p, r)
		}
		p.end()
	}
}

func (l *risuList) apply(p *pass, r *risuRule) {
	if err := r.prepare(p); err != nil {
		p.fail(err.Error())
		return
	}
	if !p.use(r.re) {
		return
	}
	from := 0
	if len(r.actions) > 0 || strings.HasPrefix(r.out, "@@") {
		var done bool
		if from, done = r.direct(p); done {
			return
		}
	}
	replaced := p.replace(r.re, from, r.re.Global, func(s *ecma.Scanner) { s.Expand(r.template) })
	switch text, had, err := l.expanded(p, cbs.Regex); {
	case err != nil:
		if p.fail(err.Error()); replaced {
			p.text.Undo()
		}
	case had:
		p.set(text)
	}
}
