package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/plot"
	"github.com/gkekit/gkekit/internal/arena/match"
)

func init() { register(newMatchCommand) }

func newMatchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "match A B",
		Short: "Play two engines against each other, and say which is stronger",
		Long: `Play two engines against each other, and say which is stronger.

A and B are names, libraries or gtp:COMMAND LINE. Games come in pairs that share an
opening, with colours swapped. Each is saved as it ends, so the same command
resumes a match that was stopped, and a larger --games extends it.`,
		Example: `  gke match new.so old.so --size 9 --nodes 1000 --games 400 --jobs 2 --out patch-1
  gke match new.so old.so --size 9 --time 100ms --sprt 0,20 --out patch-2
  gke match mine.dll "gtp:gnugo --mode gtp" --clock 5m+3s --out against-gnugo`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles),
	}
	flags := addMatchFlags(cmd, 100, "games to play; with --sprt, the most, and 20000 unless given")
	cmd.Flags().StringVar(&flags.sprt, "sprt", "", "stop once A's lead is shown to be nearer one of `ELO0,ELO1`[,ALPHA,BETA], such as 0,20")
	sideA, sideB := addSideFlags(cmd, "A"), addSideFlags(cmd, "B")
	chart, asJSON := addPlotFlag(cmd, "the Elo after each game"), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.sprt != "" {
			flags.given.Games = flagOr(cmd, "games", flags.given.Games, sprtGames)
		}
		a, errA := flags.entrant(args[0], *sideA)
		b, errB := flags.entrant(args[1], *sideB)
		if err := cmp.Or(errA, errB, chart.check(flags.out)); err != nil {
			return err
		}
		flags.warnOfReplacedOptions(args...)
		settings, err := flags.settings(a, b)
		if err != nil {
			return err
		}
		chart.draw = func() ([]byte, error) { return plotMatch(flags.out) }
		view := runView{cmd: cmd, asJSON: *asJSON, unit: "games"}
		summary, err := match.Runner{Dir: flags.out, Jobs: flags.jobs, Progress: func(r *match.Result, s match.Summary) {
			view.match(flags.out, r, s)
			chart.refresh()
		}}.Run(cmd.Context(), settings)
		return view.finish(err, func() error {
			return errors.Join(showSummary(cmd, summary, *asJSON), chart.write(), flags.failOn.check(summary.Ends))
		})
	}
	cmd.AddCommand(newMatchReportCommand())
	return cmd
}

func newMatchReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Add up a match or its shards, and name what is missing",
		Example: `  gke match report patch-1
  gke match report patch-2/1 patch-2/2`,
		Args: cobra.MinimumNArgs(1),
	}
	failOn, chart, asJSON := addFailOnFlag(cmd), addPlotFlag(cmd, "the Elo after each game"), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if err := chart.check(""); err != nil {
			return err
		}
		summary, err := match.Report(dirs...)
		if err != nil {
			return err
		}
		chart.draw = func() ([]byte, error) { return plotMatch(dirs...) }
		return errors.Join(showSummary(cmd, summary, *asJSON), chart.write(), failOn.check(summary.Ends))
	}
	return cmd
}

func showSummary(cmd *cobra.Command, s match.Summary, asJSON bool) error {
	return showResult(cmd, s, s.Warnings, asJSON, printSummary)
}

// match shows a match's progress.
func (v *runView) match(dir string, r *match.Result, s match.Summary) {
	if r == nil {
		v.begin(dir, s.Games, s.Planned, matchScore(s))
		return
	}
	v.advance(r, fmt.Sprintf("[%d/%d] %s; %s", s.Games, s.Planned, describeGame(r, "A", "B"), matchScore(s)), r.Detail, matchScore(s))
	if s.Duplicates > 0 && !v.warned { // now, before hours go into the same few games
		v.warned = true
		_ = v.bar.Clear()
		warnOfMatch(v.cmd, "games have begun to repeat; see --openings and --opening-moves")
	}
}

// plotMatch draws the Elo with its interval, and the course of any SPRT.
func plotMatch(dirs ...string) ([]byte, error) {
	history, s, err := match.History(dirs...)
	if err != nil {
		return nil, err
	}
	estimate, interval := eloText(s.Elo)
	elo := plot.Panel{Title: "Elo of A over B, with its 95% interval", Guides: []plot.Guide{{Y: 0}}}
	if s.Pairs != [5]int{} {
		elo.Note = estimate + " (" + interval + ")"
	}
	llr := plot.Panel{Title: "Log-likelihood ratio", Points: []plot.Point{{}}}
	for i, c := range history {
		// During a clean sweep the line runs along an edge.
		low, high := *cmp.Or(c.Elo.Low, new(math.Inf(-1))), *cmp.Or(c.Elo.High, new(math.Inf(1)))
		elo.Points = append(elo.Points, plot.Point{X: float64(c.Games), Y: *cmp.Or(c.Elo.Estimate, new(low+high)), Low: low, High: high})
		if i >= len(history)/8 { // the first intervals would dwarf the rest
			elo.Low = min(elo.Low, *cmp.Or(c.Elo.Low, new(min(high, 0)-400)))
			elo.High = max(elo.High, *cmp.Or(c.Elo.High, new(max(low, 0)+400)))
		}
		llr.Points = append(llr.Points, plot.Point{X: float64(c.Games), Y: c.LLR, Low: c.LLR, High: c.LLR})
		llr.Low, llr.High = min(llr.Low, c.LLR), max(llr.High, c.LLR)
	}
	panels := []plot.Panel{elo}
	if t := s.Test; t != nil {
		llr.Note = fmt.Sprintf("%.2f", t.LLR)
		llr.Guides = []plot.Guide{{Y: t.Upper, Label: fmt.Sprintf("H1: %g Elo", t.Elo1)}, {Y: t.Lower, Label: fmt.Sprintf("H0: %g Elo", t.Elo0)}}
		llr.Low, llr.High = min(llr.Low, t.Lower*1.2), max(llr.High, t.Upper*1.2)
		panels = append(panels, llr)
	}
	return plot.SVG(fmt.Sprintf("%s (A) against %s (B), %d of %d games", s.A.Name, s.B.Name, s.Games, s.Planned), "games", panels), nil
}
