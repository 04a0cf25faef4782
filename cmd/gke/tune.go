package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/cmd/gke/internal/plot"
	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/arena/tune"
	"github.com/gkekit/gkekit/internal/outfile"
)

func init() { register(newTuneCommand) }

func newTuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tune ENGINE --param NAME=LOW:HIGH...",
		Short: "Tune an engine's numeric options by self-play",
		Long: `Tune an engine's numeric options by self-play, with SPSA.

Each pair of games tries values on either side of the current ones, and moves
those towards the winner's. They start at the engine's defaults, or at what -o
gives. A closing match then sets the tuned values against those. The same
command resumes a tuning that was stopped, and a larger --games extends it.`,
		Example: `  gke tune refengine --param cpuct=0.3:3:log --param expand_after=1:8 --size 9 --nodes 500 --jobs 2
  gke tune mine.so --param margin=0:10 --size 9 --time 50ms --games 10000 --sprt 0,20 --out margin`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeEngines,
	}
	var tuning tune.Tuning
	params := cmd.Flags().StringArray("param", nil, "an option and its range, `NAME=LOW:HIGH`, with :log to move it by factors; may be repeated")
	cobra.CheckErr(cmd.MarkFlagRequired("param"))
	flags := addMatchFlags(cmd, 2000, "games to tune with")
	cmd.Flags().IntVar(&tuning.ClosingGames, "closing-games", 200, "games of the closing match; with --sprt, the most, and 20000 unless given")
	cmd.Flags().StringVar(&flags.sprt, "sprt", "", "stop the closing match once the gain is shown to be nearer one of `ELO0,ELO1`[,ALPHA,BETA]")
	cmd.Flags().Float64Var(&tuning.CEnd, "c-end", 0, "how far the last pair tries values either way, as a part of their range (default 1/6)")
	cmd.Flags().Float64Var(&tuning.REnd, "r-end", 0, "the last step for a win, as a part of --c-end (default: 40 over --games, at most 0.1)")
	chart, asJSON := addPlotFlag(cmd, "each option's course"), addJSONFlag(cmd)
	cmd.Flags().Lookup("plot").Usage += " (default: tuning.svg in the folder)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, text := range *params {
			p, err := tune.ParseParam(text)
			if err != nil {
				return usageError{err}
			}
			tuning.Params = append(tuning.Params, p)
		}
		if flagOr(cmd, "c-end", tuning.CEnd, 1) == 0 || flagOr(cmd, "r-end", tuning.REnd, 1) == 0 {
			return usageErrorf("--c-end and --r-end must be above 0")
		}
		if flags.sprt != "" {
			tuning.ClosingGames = flagOr(cmd, "closing-games", tuning.ClosingGames, sprtGames)
		}
		engine, err := flags.entrant(args[0], sideFlags{})
		if err = cmp.Or(err, chart.check(flags.out)); err != nil {
			return err
		}
		if tuning.Settings, err = flags.settings(engine, engine); err != nil {
			return err
		}
		if err := tuning.Validate(); err != nil {
			return usageError{err}
		}
		if chart.path == "" {
			chart.path = filepath.Join(flags.out, "tuning.svg")
			chart.derived = outfile.Derived(chart.path, "a tuning")
		}
		chart.draw = func() ([]byte, error) {
			s, err := tune.Report(flags.out)
			return plotTuning(s), err
		}
		view := runView{cmd: cmd, asJSON: *asJSON, unit: "games"}
		summary, err := tune.Runner{Dir: flags.out, Jobs: flags.jobs, Progress: func(r *match.Result, s tune.Summary) {
			view.tuning(flags.out, r, s)
			chart.refresh()
		}}.Run(cmd.Context(), tuning)
		return view.finish(err, func() error { return showTuning(cmd, summary, *asJSON, chart, flags.failOn) })
	}
	cmd.AddCommand(newTuneReportCommand())
	return cmd
}

func newTuneReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Show where a tuning has got to, or average its shards",
		Example: "  gke tune report gke-tune --plot tuning.svg",
		Args:    cobra.MinimumNArgs(1),
	}
	failOn, chart, asJSON := addFailOnFlag(cmd), addPlotFlag(cmd, "each option's course"), addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if err := chart.check(""); err != nil {
			return err
		}
		summary, err := tune.Report(dirs...)
		if err != nil {
			return err
		}
		chart.draw = func() ([]byte, error) { return plotTuning(summary), nil }
		return showTuning(cmd, summary, *asJSON, chart, failOn)
	}
	return cmd
}

// tuning shows a tuning's progress, and then that of its closing match.
func (v *runView) tuning(dir string, r *match.Result, s tune.Summary) {
	values := strings.Join(engineOptions(s.Options()).list(), " ")
	switch {
	case s.Closing != nil:
		if r == nil {
			_ = v.bar.Clear()
			v.cmd.PrintErrln("The closing match has as A:", values)
		}
		v.match("The closing match", r, *s.Closing)
	case r == nil:
		v.begin(dir, s.Games, s.Planned, fmt.Sprintf("%.40s", values))
	default:
		line := fmt.Sprintf("[%d/%d] %s; %s", s.Games, s.Planned, describeGame(r, "A", "B"), values)
		v.advance(r, line, r.Detail, fmt.Sprintf("%.40s", values))
	}
}

func showTuning(cmd *cobra.Command, s tune.Summary, asJSON bool, chart *plotFile, failOn *failOnFlag) error {
	closing := cmp.Or(s.Closing, new(match.Summary))
	return errors.Join(showResult(cmd, s, slices.Concat(s.Warnings, closing.Warnings), asJSON, printTuning),
		chart.write(), failOn.check(s.Ends, closing.Ends))
}

func printTuning(out io.Writer, s tune.Summary) {
	fmt.Fprintf(out, "%s, %d of %d games\n\n", s.Engine, s.Games, s.Planned)
	table := newTable(out)
	fmt.Fprintln(table, "option\trange\tbefore\ttuned")
	for _, p := range s.Params {
		fmt.Fprintf(table, "%s\t%g to %g\t%g\t%s\n", p.Name, p.Low, p.High, p.Start, p.Option)
	}
	table.Flush()
	fmt.Fprintf(out, "\nTo use them: -o %s\n", strings.Join(engineOptions(s.Options()).list(), " -o "))
	if faults := listFaults(s.Ends); faults != "" {
		fmt.Fprintln(out, "Games that ended badly:", faults)
	}
	if s.MissingShards != "" {
		fmt.Fprintln(out, "Missing shards:", s.MissingShards)
	}
	if s.Closing == nil {
		fmt.Fprintln(out, "No match has tested these values yet.")
		return
	}
	fmt.Fprint(out, "\nThe tuned values (A) against those before (B): ")
	printSummary(out, *s.Closing)
}

// listFaults is listEnds without those of a proper game.
func listFaults(ends map[match.End]int) string {
	ends = maps.Clone(ends)
	delete(ends, match.EndScore)
	delete(ends, match.EndResignation)
	return listEnds(ends)
}

func plotTuning(s tune.Summary) []byte {
	var panels []plot.Panel
	for _, p := range s.Params {
		panel := plot.Panel{Title: p.Name, Note: p.Option, Low: p.Low, High: p.High, Log: p.Log}
		if p.Low <= p.Start && p.Start <= p.High {
			panel.Guides = []plot.Guide{{Y: p.Start, Label: fmt.Sprintf("before: %g", p.Start)}}
		}
		for i, value := range p.History {
			panel.Points = append(panel.Points, plot.Point{X: float64(s.Games*i) / float64(len(p.History)-1), Y: value})
		}
		panels = append(panels, panel)
	}
	return plot.SVG(fmt.Sprintf("Tuning %s, %d of %d games", s.Engine, s.Games, s.Planned), "games", panels)
}
