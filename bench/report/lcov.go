package report

import (
	"fmt"

	"github.com/vaude-bench/vaude/bench/suite"
	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// LCOV returns coverage as an LCOV trace file. A rule counts as the line on
// which it starts; where rules have no lines of their own, FILE#rules has one
// for each.
func LCOV(c *suite.Coverage) []byte {
	var b []byte
	for _, script := range c.Scripts {
		b = appendRecord(b, script)
	}
	for rules := c.Rules; len(rules) > 0; {
		end, ownLines := 1, rules[0].Line > 0
		for ; end < len(rules) && rules[end].Row > 0; end++ {
			ownLines = ownLines && rules[end].Line > rules[end-1].Line
		}
		record := suite.ScriptCoverage{File: rules[0].File}
		if !ownLines {
			record.File += "#rules"
		}
		for _, rule := range rules[:end] {
			if !ownLines {
				rule.Line = rule.Row + 1
			}
			record.Lines = append(record.Lines, protocol.LineHits{Line: rule.Line, Hits: rule.Hits})
		}
		b, rules = appendRecord(b, record), rules[end:]
	}
	return b
}

func appendRecord(b []byte, file suite.ScriptCoverage) []byte {
	b = fmt.Appendf(b, "SF:%s\n", OneLine(file.File))
	for _, line := range file.Lines {
		b = fmt.Appendf(b, "DA:%d,%d\n", line.Line, line.Hits)
	}
	return fmt.Appendf(b, "LF:%d\nLH:%d\nend_of_record\n", len(file.Lines), len(file.Lines)-len(file.Missed()))
}
