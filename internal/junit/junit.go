// Package junit writes the XML in which CI services take test results.
package junit

import "encoding/xml"

// A Case is one test. It has passed unless it has a Failure, an Error or a Skipped.
type Case struct {
	Name    string  `xml:"name,attr"`
	Suite   string  `xml:"classname,attr"`
	Seconds float64 `xml:"time,attr"`
	Failure *Note   `xml:"failure"`
	Error   *Note   `xml:"error"`
	Skipped *Note   `xml:"skipped"`
	Output  string  `xml:"system-out,omitempty"`
}

// A Note says why a Case did not pass.
type Note struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// A Suite is the cases with one Case.Suite.
type Suite struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Cases    []Case `xml:"testcase"`
}

// Marshal returns the document. The cases of a suite must follow one another.
func Marshal(cases []Case) ([]byte, error) {
	var document struct {
		XMLName xml.Name `xml:"testsuites"`
		Suites  []*Suite `xml:"testsuite"`
	}
	var s *Suite
	for _, c := range cases {
		if s == nil || s.Name != c.Suite {
			s = &Suite{Name: c.Suite}
			document.Suites = append(document.Suites, s)
		}
		switch {
		case c.Failure != nil:
			s.Failures++
		case c.Error != nil:
			s.Errors++
		case c.Skipped != nil:
			s.Skipped++
		}
		s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
