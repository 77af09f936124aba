package report

import (
	"strings"

	"github.com/vaude-bench/vaude/bench/diff"
)

// Diff writes a text diff, with "-" and "+" in the margin.
func (p *Printer) Diff(lines []diff.Line) {
	for _, line := range lines {
		if line.Op == diff.Gap {
			p.Printf("%s", Dim.Of("  … "+Count(line.Hidden, "line")))
			continue
		}
		mark := margin(line.Op)
		parts := []Styled{mark, Plain.Of(" ")}
		for _, part := range line.Parts {
			style := mark.style
			if part.Changed {
				style += ";" + reverse
			}
			parts = append(parts, style.Of(part.Text))
		}
		p.Printf("%s", parts)
	}
}

// Changes writes a state diff: a line for each short value, a text diff for the others.
func (p *Printer) Changes(changes []diff.Change) {
	const short = 80
	for _, c := range changes {
		mark, path, values := margin(c.Op), OneLine(c.Path), c.Before+c.After
		switch {
		case len(values) > short || strings.Contains(values, "\n"):
			p.Printf("%s %s:", mark, path)
			p.Indented(4).Diff(c.Lines)
		case c.Op == diff.Changed:
			p.Printf(`%s %s: "%s" → "%s"`, mark, path, Red.Of(c.Before), Green.Of(c.After))
		default:
			p.Printf(`%s %s: "%s"`, mark, path, mark.style.Of(values))
		}
	}
}

func margin(op diff.Op) Styled {
	switch op {
	case diff.Removed:
		return Red.Of("-")
	case diff.Added:
		return Green.Of("+")
	case diff.Changed:
		return Yellow.Of("~")
	default:
		return Dim.Of(" ")
	}
}
