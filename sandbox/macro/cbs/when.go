package cbs

import (
	"slices"
	"strings"

	"github.com/vaude-bench/vaude/sandbox/js"
)

const elseTag = "{{:else}}"

// when opens a #when block. Both branches are evaluated, and one is chosen
// from the expanded body.
func (p *pass) when(header string) *block {
	holds, mode := false, ""
	if items, ok := strings.CutPrefix(header, "#when::"); ok {
		holds, mode = p.reduce(split(p.meter, items, "::"))
	} else if strings.HasPrefix(header, "#when ") {
		holds = truthy(secondWord(header))
	}
	if mode == "legacy" {
		return conditional(holds, p.dedent)
	}
	return &block{finish: func(body string) string { return p.branch(body, holds, mode == "keep") }}
}

// reduce evaluates a condition from the right, with no precedence.
func (p *pass) reduce(items []string) (holds bool, mode string) {
	pop := func() *string {
		if len(items) == 0 {
			return nil
		}
		last := items[len(items)-1]
		items = items[:len(items)-1]
		return &last
	}
	for len(items) > 1 {
		p.meter.Poll()
		right, operator := *pop(), *pop()
		if operator == "keep" || operator == "legacy" {
			mode = operator
		} else {
			right = boolean(p.operate(operator, pop, right))
		}
		items = append(items, right)
	}
	return truthy(items[0]), mode
}

// operate applies an operator, which calls popLeft only if it takes two operands.
func (p *pass) operate(operator string, popLeft func() *string, right string) bool {
	left := func() string { return orUndefined(popLeft()) }
	switch operator {
	case "not":
		return !truthy(right)
	case "and":
		return truthy(left()) && truthy(right)
	case "or":
		return truthy(left()) || truthy(right)
	case "is", "isnot":
		return same(popLeft(), &right) == (operator == "is")
	case ">", "<", ">=", "<=":
		return compare(js.ParseFloat(left()), operator, js.ParseFloat(right))
	case "var":
		return truthy(p.Var(right))
	case "vis", "visnot":
		return (p.Var(left()) == right) == (operator == "vis")
	case "toggle":
		return truthy(p.Global("toggle_" + right))
	case "tis", "tisnot":
		return (p.Global("toggle_"+left()) == right) == (operator == "tis")
	}
	return truthy(right)
}

func (p *pass) branch(body string, holds, keep bool) string {
	if !strings.Contains(body, "\n") {
		then, otherwise, _ := strings.Cut(body, elseTag)
		if holds {
			return then
		}
		return otherwise
	}
	lines := split(p.meter, body, "\n")
	switch at := slices.IndexFunc(lines, func(line string) bool { return js.Trim(line) == elseTag }); {
	case at < 0 && !holds:
		return ""
	case at >= 0 && holds:
		lines = lines[:at]
	case at >= 0:
		lines = lines[at+1:]
	}
	for !keep && len(lines) > 0 && js.Trim(lines[0]) == "" {
		lines = lines[1:]
	}
	for !keep && len(lines) > 0 && js.Trim(lines[len(lines)-1]) == "" {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "\n")
}
