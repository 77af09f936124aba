package report

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"
	"time"

	"github.com/vaude-bench/vaude/bench/suite"
)

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Time     seconds `xml:"time,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr"`
	Time      seconds       `xml:"time,attr"`
	Failure   *junitFailure `xml:"failure"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// seconds is a number of nanoseconds, written without an exponent.
type seconds int64

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

// JUnit returns the results as the XML that CI services read, with a testsuite for each file.
func JUnit(result *suite.Result) []byte {
	root := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Tests: len(result.Tests), Failures: result.Failed, Time: seconds(result.Nanos)}}
	for i, test := range result.Tests {
		file := OneLine(test.File)
		if i == 0 || result.Tests[i-1].File != test.File {
			root.Suites = append(root.Suites, junitSuite{Name: file})
		}
		s := &root.Suites[len(root.Suites)-1]
		c := junitCase{Name: OneLine(test.Name), ClassName: file, File: file, Line: test.Line, Time: seconds(test.Nanos)}
		if !test.OK {
			var text strings.Builder
			p := &Printer{out: bufio.NewWriter(&text)}
			p.failures(&test)
			_ = p.Flush() // a builder takes everything
			c.Failure = &junitFailure{OneLine(test.Failures[0].Message), text.String()}
			s.Failures++
		}
		s.Tests, s.Time, s.Cases = s.Tests+1, s.Time+c.Time, append(s.Cases, c)
	}
	data, _ := xml.MarshalIndent(root, "", "  ") // these types cannot fail
	return []byte(xml.Header + string(data) + "\n")
}
