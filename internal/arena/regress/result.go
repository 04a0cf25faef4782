package regress

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/junit"
	"github.com/gkekit/gkekit/internal/textfile"
)

// A Verdict is how a problem went.
type Verdict string

// The verdicts.
const (
	Passed          Verdict = "passed"
	Failed          Verdict = "failed"
	ExpectedFailure Verdict = "expected_failure" // wrong, and marked with * as known to be
	UnexpectedPass  Verdict = "unexpected_pass"  // right, though marked with *
	Skipped         Verdict = "skipped"          // the engine lacks a command
	Error           Verdict = "error"            // it crashed, hung, or refused a command
)

var verdicts = []Verdict{Passed, Failed, ExpectedFailure, UnexpectedPass, Skipped, Error}

func verdictOf(right, marked bool) Verdict {
	switch {
	case right && marked:
		return UnexpectedPass
	case right:
		return Passed
	case marked:
		return ExpectedFailure
	}
	return Failed
}

// Solved reports whether the answer was right.
func (v Verdict) Solved() bool { return v == Passed || v == UnexpectedPass }

// A Result is a problem with its verdict, and a line of results.jsonl.
type Result struct {
	Version  int     `json:"version"`
	File     string  `json:"file"`
	ID       string  `json:"id"`
	Line     int     `json:"line"`
	Command  string  `json:"command"`
	Expected string  `json:"expected"`
	Answer   string  `json:"answer"`
	Verdict  Verdict `json:"verdict"`
	Detail   string  `json:"detail,omitempty"`
	Seconds  float64 `json:"seconds"`
	// Baseline is the verdict in a Baseline, if the result was compared with one
	// that has the problem.
	Baseline Verdict `json:"baseline,omitempty"`
}

func parseResult(line []byte) (r Result, err error) {
	if err = journal.Decode(line, &r); err == nil && (r.File == "" || r.ID == "" || !slices.Contains(verdicts, r.Verdict)) {
		err = errors.New("its file, id or verdict is missing or impossible")
	}
	return r, err
}

// Name is as in "owl.tst:12".
func (r Result) Name() string { return r.File + ":" + r.ID }

// Broken reports whether the result should fail a run: it is worse than its
// baseline or, without one, a failure or an error.
func (r Result) Broken() bool {
	if r.Baseline == "" {
		return r.Verdict == Failed || r.Verdict == Error
	}
	return r.Baseline.Solved() && !r.Verdict.Solved() || r.Baseline != Error && r.Verdict == Error
}

// Fixed reports whether the answer is right, against its baseline or, without
// one, against its mark.
func (r Result) Fixed() bool {
	if r.Baseline == "" {
		return r.Verdict == UnexpectedPass
	}
	return r.Verdict.Solved() && !r.Baseline.Solved()
}

// Reason says what the verdict rests on.
func (r Result) Reason() string {
	if r.Detail != "" {
		return r.Detail
	}
	return fmt.Sprintf("expected [%s], got %.200q", r.Expected, r.Answer)
}

// A Summary is what the results so far say.
type Summary struct {
	Version  int             `json:"version"`
	Engine   string          `json:"engine"`
	Problems int             `json:"problems"` // that have a verdict
	Planned  int             `json:"planned"`
	Verdicts map[Verdict]int `json:"verdicts"`
	// Broken and Fixed name the results that are so.
	Broken        []string `json:"broken"`
	Fixed         []string `json:"fixed"`
	Warnings      []string `json:"warnings,omitempty"`
	MissingShards string   `json:"missing_shards,omitempty"`
	// Results are in order of file and line.
	Results []Result `json:"-"`
}

func summarize(m manifest, results map[string]Result, planned int) Summary {
	s := Summary{
		Version: journal.Version, Engine: m.Engine.Title(),
		Problems: len(results), Planned: planned, Verdicts: map[Verdict]int{},
	}
	for _, v := range verdicts {
		s.Verdicts[v] = 0
	}
	s.Results = slices.SortedFunc(maps.Values(results), func(a, b Result) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	for _, r := range s.Results {
		s.Verdicts[r.Verdict]++
	}
	s.Compare(nil)
	return s
}

// Compare judges the results by a baseline, which may be nil.
func (s *Summary) Compare(b Baseline) {
	s.Broken, s.Fixed = []string{}, []string{}
	shared := 0
	for i := range s.Results {
		r := &s.Results[i]
		if r.Baseline = b[r.Name()]; r.Baseline != "" {
			shared++
		}
		if r.Broken() {
			s.Broken = append(s.Broken, r.Name())
		} else if r.Fixed() {
			s.Fixed = append(s.Fixed, r.Name())
		}
	}
	if b != nil && shared < len(s.Results) {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the baseline lacks %d of the problems, which are judged by their marks", len(s.Results)-shared))
	}
}

// JUnit returns the results as JUnit XML, with a suite for each file. Those
// that are Broken fail there, and others that are not solved count as skipped.
func (s Summary) JUnit() ([]byte, error) {
	var cases []junit.Case
	for _, r := range s.Results {
		headline, _, _ := strings.Cut(r.Reason(), "\n")
		note := &junit.Note{Message: headline, Text: r.Command + "\n" + r.Reason()}
		c := junit.Case{Name: r.ID, Suite: r.File, Seconds: r.Seconds}
		switch {
		case r.Broken() && r.Verdict == Error:
			c.Error = note
		case r.Broken():
			c.Failure = note
		case r.Verdict == Skipped:
			c.Skipped = note
		case !r.Verdict.Solved():
			c.Skipped, note.Message = note, "known to fail: "+headline
		case r.Fixed():
			c.Output = "passed, though it was known to fail"
		}
		cases = append(cases, c)
	}
	if missing := s.Planned - s.Problems; missing > 0 {
		note := &junit.Note{Message: fmt.Sprintf("%d of %d problems have no result", missing, s.Planned)}
		cases = append(cases, junit.Case{Name: "complete", Suite: "gke regress", Error: note})
	}
	return junit.Marshal(cases)
}

// A Baseline holds the verdicts of an earlier run, by the problems' names.
type Baseline map[string]Verdict

// ReadBaseline reads a folder as Report does, or a file with a result on each
// line, which may end with a summary.
func ReadBaseline(path string) (Baseline, error) {
	b := Baseline{}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		s, err := Report(path)
		for _, r := range s.Results {
			b[r.Name()] = r.Verdict
		}
		return b, err
	}
	text, err := textfile.Read(path, 256<<20)
	if err != nil {
		return nil, err
	}
	for i, line := range strings.Split(text, "\n") {
		r, err := parseResult([]byte(line))
		var summary Summary
		switch {
		case err == nil:
			b[r.Name()] = r.Verdict
		case strings.TrimSpace(line) == "", journal.Decode([]byte(line), &summary) == nil && summary.Verdicts != nil:
		default:
			return nil, fmt.Errorf("cannot read %s, line %d: %w", path, i+1, err)
		}
	}
	if len(b) == 0 {
		return nil, fmt.Errorf("%s holds no results", path)
	}
	return b, nil
}
