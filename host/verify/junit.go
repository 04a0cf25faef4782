package verify

import (
	"encoding/xml"
	"strings"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns results as JUnit XML, with a suite for each engine. A crash is
// an error there, and a warning is a test that passes with some output.
func JUnit(results []Result) ([]byte, error) {
	var document struct {
		XMLName xml.Name      `xml:"testsuites"`
		Suites  []*junitSuite `xml:"testsuite"`
	}
	var suite *junitSuite
	for _, r := range results {
		if suite == nil || suite.Name != r.Engine {
			suite = &junitSuite{Name: r.Engine}
			document.Suites = append(document.Suites, suite)
		}
		headline, _, _ := strings.Cut(r.Detail, "\n")
		note := &junitNote{headline, strings.TrimSpace(r.Detail + "\n" + r.Advice)}
		c := junitCase{Name: r.Check, Class: r.Engine, Seconds: r.Seconds}
		switch r.Outcome {
		case Fail:
			c.Failure = note
			suite.Failures++
		case Crash:
			c.Error = note
			suite.Errors++
		case Skip:
			c.Skipped = note
			suite.Skipped++
		case Warn:
			c.Output = "warning: " + note.Text
		}
		suite.Tests++
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
