package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena/regress"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/outfile"
)

// show prints the outcome, and fails if a result is broken or missing.
func (o *regressOutput) show(s regress.Summary) error {
	s.Compare(o.baseline)
	for _, r := range s.Results {
		if *o.asJSON && !o.shown[r.Name()] { // so that the output is a whole baseline
			_ = printJSON(o.cmd.OutOrStdout(), r) // the summary's error tells
		}
	}
	if err := showResult(o.cmd, s, s.Warnings, *o.asJSON, o.print); err != nil {
		return err
	}
	if o.junit != "" {
		document, err := s.JUnit()
		if err == nil {
			err = atomicfile.Write(o.junit, document)
		}
		if err != nil {
			return err
		}
	}
	if len(s.Broken) > 0 || s.Problems < s.Planned {
		return errReported
	}
	return nil
}

func (o *regressOutput) print(out io.Writer, s regress.Summary) {
	reasons := map[string]int{}
	for _, r := range s.Results {
		was := ""
		if r.Baseline != "" {
			was = " (baseline: " + verdictName(r.Baseline) + ")"
		}
		switch {
		case r.Broken():
			fmt.Fprintf(out, "%s %s: %s%s\n%s\n", r.Name(), r.Command, paint(out, red, verdictName(r.Verdict)), was, indentDetail(r.Reason()))
		case r.Fixed():
			fmt.Fprintf(out, "%s %s: %s%s\n", r.Name(), r.Command, paint(out, green, verdictName(r.Verdict)), was)
		case r.Verdict == regress.Skipped:
			reasons[strings.TrimPrefix(r.Detail, "the engine lacks ")]++
		}
	}
	if len(s.Broken)+len(s.Fixed) > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%s, %d of %d problems\n\n", strings.TrimSpace(indentDetail(s.Engine)), s.Problems, s.Planned)
	for _, v := range []regress.Verdict{regress.Passed, regress.UnexpectedPass, regress.Failed, regress.ExpectedFailure, regress.Error, regress.Skipped} {
		fmt.Fprintf(out, "%6d  %s\n", s.Verdicts[v], verdictName(v))
	}
	var lacking []string
	for _, name := range slices.Sorted(maps.Keys(reasons)) {
		lacking = append(lacking, fmt.Sprintf("%s (%d)", name, reasons[name]))
	}
	if lacking != nil {
		fmt.Fprintln(out, "\nThe engine lacks:", listSome(lacking))
	}
	if o.baseline != nil {
		fmt.Fprintf(out, "\nAgainst the baseline: %d broken, %d fixed\n", len(s.Broken), len(s.Fixed))
	}
	if s.MissingShards != "" {
		fmt.Fprintln(out, "\nMissing shards:", s.MissingShards)
	}
}

func verdictName(v regress.Verdict) string {
	return cmp.Or(map[regress.Verdict]string{
		regress.ExpectedFailure: "failed as expected", regress.UnexpectedPass: "unexpectedly passed", regress.Skipped: "left out",
	}[v], string(v))
}

// drawFailures writes a picture of each problem that was asked and not solved,
// and removes that of one which is solved by now. The folder may be empty.
func drawFailures(cmd *cobra.Command, suite *regress.Suite, s regress.Summary, dir string) error {
	if dir == "" || cmd.Context().Err() != nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, r := range s.Results {
		file := outfile.Derived(filepath.Join(dir, strings.NewReplacer("/", "_", `\`, "_", ":", "-").Replace(r.Name())+".svg"), r.Name())
		if r.Verdict.Solved() || r.Verdict == regress.Skipped {
			file.Remove()
			continue
		}
		d, err := suite.Diagram(r)
		var picture []byte
		if err == nil {
			picture, err = drawFailure(d, r)
		}
		if d.Record != "" {
			file.Mode = outfile.ModeOf(d.Record)
		}
		if err != nil {
			warnOfMatch(cmd, fmt.Sprintf("there is no picture of %s: %v", r.Name(), err))
		} else if err := save(cmd, file, picture); err != nil {
			return err
		}
	}
	return nil
}

func drawFailure(d regress.Diagram, r regress.Result) ([]byte, error) {
	report := gkeabi.Report{Explanation: r.Command + "\n" + r.Reason() + "\n"}
	labels := map[goban.Point]string{}
	mark := func(points []goban.Point, sign, meaning string) {
		for _, p := range points {
			labels[p] += sign
		}
		if len(points) > 0 {
			report.Explanation += "\n" + sign + " is " + meaning + "."
		}
	}
	mark(d.Answers, "A", "the engine's answer")
	if d.Negated {
		mark(d.Expected, "X", "ruled out")
	} else {
		mark(d.Expected, "E", "expected")
	}
	mark(d.Subjects, "?", "named in the command")
	for p := range d.Position.Size.Points() {
		if text := labels[p]; text != "" {
			report.Labels = append(report.Labels, gkeabi.Label{Point: p, Text: text})
		}
	}
	return analysis.Picture(d.Position, report, r.Name()+": "+verdictName(r.Verdict))
}
