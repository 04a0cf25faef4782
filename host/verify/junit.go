package verify

import (
	"strings"

	"github.com/gkekit/gkekit/internal/junit"
)

// JUnit returns results as JUnit XML, with a suite for each engine. A crash is
// an error there, and a warning is a test that passes with some output.
func JUnit(results []Result) ([]byte, error) {
	var cases []junit.Case
	for _, r := range results {
		headline, _, _ := strings.Cut(r.Detail, "\n")
		note := &junit.Note{Message: headline, Text: strings.TrimSpace(r.Detail + "\n" + r.Advice)}
		c := junit.Case{Name: r.Check, Suite: r.Engine, Seconds: r.Seconds}
		switch r.Outcome {
		case Fail:
			c.Failure = note
		case Crash:
			c.Error = note
		case Skip:
			c.Skipped = note
		case Warn:
			c.Output = "warning: " + note.Text
		}
		cases = append(cases, c)
	}
	return junit.Marshal(cases)
}
