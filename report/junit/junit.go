// Package junit writes the results of checks as JUnit XML, which CI systems show.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"cmt/analyze/checks"
	"cmt/report/term"
)

type counts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type document struct {
	XMLName xml.Name `xml:"testsuites"`
	counts
	Suite struct {
		counts
		Cases []testCase `xml:"testcase"`
	} `xml:"testsuite"`
}

type testCase struct {
	Name    string   `xml:"name,attr"`
	Class   string   `xml:"classname,attr"`
	Failure *verdict `xml:"failure"`
	Error   *verdict `xml:"error"`
	Skipped *verdict `xml:"skipped"`
	Output  string   `xml:"system-out,omitempty"`
}

type verdict struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// Write writes one suite. An unknown result is an error in JUnit's terms, so
// that it doesn't show as green. Nothing is timed: one snapshot gives the same bytes.
func Write(w io.Writer, suite string, report *checks.Report) error {
	var doc document
	doc.counts = counts{
		Name: term.Safe(suite), Tests: len(report.Results),
		Failures: report.Count(checks.Fail), Errors: report.Count(checks.Unknown), Skipped: report.Count(checks.Skipped),
	}
	doc.Suite.counts = doc.counts
	for _, r := range report.Results {
		doc.Suite.Cases = append(doc.Suite.Cases, caseOf(doc.Name, r))
	}
	data, err := xml.MarshalIndent(doc, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}

func caseOf(class string, r checks.Result) testCase {
	lines := []string{r.Message}
	for _, member := range r.Objects {
		if member.Outcome != checks.Pass {
			lines = append(lines, member.Name+": "+member.Message)
		}
	}
	for _, c := range r.History {
		lines = append(lines, fmt.Sprintf("@%d %s: %s", c.Snapshot, c.Outcome, c.Message))
	}
	c := testCase{Name: term.Safe(r.Name), Class: class}
	switch v := (&verdict{Message: term.Safe(r.Message), Details: term.SafeLines(strings.Join(lines, "\n"))}); r.Outcome {
	case checks.Fail:
		c.Failure = v
	case checks.Unknown:
		c.Error = v
	case checks.Skipped:
		c.Skipped = v
	case checks.Pass:
		c.Output = v.Details
	}
	return c
}
