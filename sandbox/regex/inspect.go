package regex

import (
	"strings"

	"github.com/vaude-bench/vaude/sandbox/meter"
	"github.com/vaude-bench/vaude/sandbox/protocol"
	"github.com/vaude-bench/vaude/sandbox/regex/ecma"
	"github.com/vaude-bench/vaude/sandbox/regex/syntax"
)

// Inspection is what can be said of a rule without a text.
type Inspection struct {
	Row int
	// Never is the reason for which every pass skips the rule, or empty.
	Never string
	// Broken says why the rule fails whenever it runs, or is empty.
	Broken string
	// Varies is set if macros decide the pattern.
	Varies bool
	// MissingGroups lists the replacement's tokens that name no group.
	MissingGroups []string
	// Templates are the fields in which the app expands macros.
	Templates []string

	// Warnings are what a run would say of the rule.
	Warnings []protocol.Warning
	// Regexp is nil unless the pattern compiles.
	Regexp *ecma.Regexp

	pattern *pattern
}

// Inspect reads a set's rules for the linter. It returns them in run order.
func (e *Engine) Inspect(m *meter.Meter, set *protocol.RuleSet, state *protocol.State) []Inspection {
	p := e.newPass(m, &protocol.RegexRequest{Sets: []*protocol.RuleSet{set}}, state)
	p.message = &protocol.Text{Index: -1}
	all := make([]Inspection, len(p.rules))
	for i, r := range p.rules {
		p.begin(r)
		found := r.inspect(p)
		if re := found.pattern; re != nil && re.err != nil {
			found.Broken = re.err.Cause
		} else if re != nil {
			found.Regexp = re.Regexp
		}
		for _, w := range p.warnings {
			w.Message = strings.TrimPrefix(w.Message, r.label())
			found.Warnings = append(found.Warnings, w)
		}
		found.Row, p.warnings = r.Row, nil
		all[i] = found
	}
	return all
}

// refused is a pattern that an app rejects before JavaScript sees it.
func refused(source, cause string) *pattern {
	return &pattern{source: source, err: &syntax.Error{Cause: cause, At: -1}}
}

// missingGroups lists the tokens of a JavaScript template that look like groups
// and are none. $1 to $9 count only as a single digit: "$50" is a price.
func missingGroups(re *pattern, template string) (missing []string) {
	for template != "" {
		token, size := re.Token(template)
		digits := leadingDigits(template[1:])
		switch {
		case template[0] != '$':
		case size == 1 && len(digits) == 1 && digits != "0" && (re.Groups() > 0 || digits == "1"):
			missing = append(missing, "$"+digits)
		case strings.HasPrefix(template, "$<") && size > 1 && token.Groups == nil:
			missing = append(missing, template[:size])
		}
		template = template[size:]
	}
	return missing
}
