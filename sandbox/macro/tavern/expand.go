package tavern

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// maxNesting is how deep macros may lie within one another.
const maxNesting = 200

// expansion is one call of Expand, or the expansion of a card field within it.
type expansion struct {
	*Engine
	opts    Options
	whole   string
	depth   int
	inField bool
	fields  map[string]string // expanded card fields, by their source
}

// call is one use of a macro.
type call struct {
	*expansion
	args []string
	at   int
}

// resolve takes p through all the steps of an expansion.
func (x *expansion) resolve(p piece) string {
	return finish(x.run(piece{modernize(p.text), p.at}))
}

// run replaces the tags of p, left to right.
func (x *expansion) run(p piece) string {
	if !strings.Contains(p.text, "{{") {
		return p.text
	}
	if x.depth++; x.depth > maxNesting {
		x.meter.Stop(protocol.Failf(protocol.KindLimit, "macros are nested past the limit of %d levels", maxNesting))
	}
	tags, _ := parse(x.meter, p)
	parts := make([]string, 0, 2*len(tags)+1)
	done, size := 0, len(p.text)
	for i := 0; i < len(tags); i++ {
		t := &tags[i]
		end := t.end
		if t.closer > 0 {
			i, end = t.closer, tags[t.closer].end
			t.args = append(t.args, p.slice(t.end, tags[i].start))
		}
		result := x.runTag(t, p.slice(t.start, end))
		parts = append(parts, p.text[done:t.start], result)
		done, size = end, size+len(result)
		x.meter.Poll()
	}
	x.depth--
	x.meter.Reserve(size)
	return strings.Join(append(parts, p.text[done:]), "")
}

// runTag returns what t stands for. Its body, if any, is its last argument.
func (x *expansion) runTag(t *tag, source piece) string {
	if t.sigil != 0 {
		return x.shorthand(t)
	}
	if t.macro == conditional && !t.closing && t.takes(0) {
		return x.escape(x.branch(t))
	}
	c := call{expansion: x, args: make([]string, len(t.args)), at: source.at}
	for i, arg := range t.args {
		c.args[i] = x.run(arg)
	}
	problem, faulty := t.problem()
	if !faulty {
		args := c.args
		if last := len(args) - 1; t.closer > 0 && !t.keepSpace {
			c.args = append(slices.Clip(args[:last]), dedent(args[last]))
		}
		if t.macro.accepts == nil || t.macro.accepts(c.args) {
			return x.escape(t.macro.run(&c))
		}
		problem, c.args = t.badArgument(), args
	}
	x.warn(problem)
	return x.asWritten(source, t.args, c.args)
}

// asWritten returns a tag's source with its arguments replaced by their values.
func (x *expansion) asWritten(source piece, args []piece, values []string) string {
	var out strings.Builder
	for i, arg := range args {
		x.meter.Reserve(len(values[i]))
		out.WriteString(source.text[:arg.at-source.at])
		out.WriteString(values[i])
		source = source.from(arg.at - source.at + len(arg.text))
	}
	out.WriteString(source.text)
	return out.String()
}

func (x *expansion) escape(result string) string {
	if !x.opts.EscapeRegex {
		return result
	}
	x.meter.Reserve(2 * len(result))
	return regexEscaper().Replace(result)
}

func (x *expansion) warn(p Problem) {
	w := protocol.Warning{ID: p.ID, Message: p.Message}
	if len(x.warnings) < maxWarnings && !slices.Contains(x.warnings, w) {
		x.warnings = append(x.warnings, w)
	}
}

// branch runs {{if}}, expanding only the part that is chosen.
func (x *expansion) branch(t *tag) string {
	holds := x.holds(t.args[0])
	chosen, otherwise := x.splitAtElse(t.args[1])
	if !holds {
		chosen = otherwise
	}
	if t.keepSpace {
		return x.resolve(chosen)
	}
	return dedent(x.resolve(chosen))
}

func (x *expansion) holds(condition piece) bool {
	negated := strings.HasPrefix(condition.text, "!")
	if negated {
		condition = condition.from(1).trimLeft()
	}
	value := x.resolve(condition)
	if m := lookup(value); m != nil && m.min == 0 {
		value = x.resolve(piece{"{{" + value + "}}", condition.at})
	} else if len(value) > 1 && (value[0] == '.' || value[0] == '$') && variableName(value[1:]) == value[1:] {
		value = x.escape(x.variables(value[0]).get(value[1:]))
	}
	return isFalse(value) == negated
}

// splitAtElse cuts a body at the first {{else}} that is not an inner {{if}}'s.
func (x *expansion) splitAtElse(body piece) (before, after piece) {
	tags, _ := parse(x.meter, body)
	for i := 0; i < len(tags); i++ {
		switch t := &tags[i]; {
		case t.macro == conditional && t.closer > 0:
			i = t.closer
		case t.macro != nil && !t.closing && strings.EqualFold(t.name, "else"):
			return body.slice(0, t.start), body.from(t.end)
		}
	}
	return body, piece{}
}

func isFalse(value string) bool {
	word := js.Trim(value)
	return value == "" || word == "0" || strings.EqualFold(word, "false") || strings.EqualFold(word, "off")
}

// field expands a field of the card, once in an expansion.
func (x *expansion) field(source string) string {
	if x.inField {
		return ""
	}
	value, known := x.fields[source]
	if !known {
		inner := expansion{Engine: x.Engine, whole: source, depth: x.depth, inField: true}
		value = strings.ReplaceAll(inner.resolve(piece{text: js.Trim(source)}), "\r", "")
		if x.fields == nil {
			x.fields = map[string]string{}
		}
		x.fields[source] = value
	}
	return value
}
