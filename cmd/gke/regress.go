package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gnulink/gtpengine"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/regress"
)

func init() { register(newRegressCommand) }

// regressOutput is what becomes of the results, in a run and in a report.
type regressOutput struct {
	cmd                 *cobra.Command
	baselinePath, junit string
	asJSON              *bool
	baseline            regress.Baseline
	shown               map[string]bool // as the run went
}

func addRegressOutput(cmd *cobra.Command) *regressOutput {
	o := &regressOutput{cmd: cmd, shown: map[string]bool{}}
	cmd.Flags().StringVar(&o.baselinePath, "baseline", "", "fail only for what is worse than in this `path`: an earlier --out, or its --json")
	cmd.Flags().StringVar(&o.junit, "junit", "", "also write the results to this `file`, as JUnit XML")
	o.asJSON = addJSONFlag(cmd)
	return o
}

// prepare finds the mistakes in these flags before any work is done.
func (o *regressOutput) prepare(out string) (err error) {
	if o.baselinePath != "" {
		o.baseline, err = regress.ReadBaseline(o.baselinePath)
	}
	return cmp.Or(err, checkOutput(o.junit, out))
}

func newRegressCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "regress ENGINE FILE.tst...",
		Short: "Run regression problems, in the format of GNU Go and gogui-regress",
		Long: `Run regression problems, in the format of GNU Go and gogui-regress.

A problem is a numbered GTP command, with the expected answer below it:

  loadsgf games/ladder.sgf 31
  10 reg_genmove black
  #? [D4|E3]

A folder stands for its .tst files, and @FILE for those that FILE lists. The same
command resumes a run that was stopped. The exit status is 1 if a problem failed
that is not marked with *, or with --baseline, if one did worse than before.`,
		Example: `  gke regress refengine examples/problems.tst --nodes 3000
  gke regress new.so suite --nodes 5000 --jobs 4 --baseline old-results --pictures failures
  gke regress "gtp:gnugo --mode gtp" owl.tst --junit owl.xml`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles, []string{"tst"}),
	}
	var runner regress.Runner
	var shard, only, pictures string
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.IntVar(&runner.Jobs, "jobs", 1, "engines to run at once")
	flags.StringVar(&only, "only", "", "run only the problems whose name and command match this `regexp`, such as genmove or 'owl.tst:12 '")
	flags.StringVar(&runner.Dir, "out", "", "`folder` that keeps the results, and the pictures")
	flags.StringVar(&pictures, "pictures", "", "`folder` for an SVG picture of each failure (default: pictures in --out)")
	flags.StringVar(&shard, "shard", "1/1", "run only part `I/N` of the positions, for gke regress report to merge")
	output, engines, request := addRegressOutput(cmd), addEngineFlags(cmd), addRequestFlags(cmd)
	flags.Lookup("threads").Usage = "threads to offer the engine (default 1)"
	flags.Lookup("rules").Usage += " (default: each record's)"
	flags.BoolVar(&runner.KeepEngine, "keep-engine", false, "start the engine once for each file, and not for each position")
	flags.DurationVar(&runner.HangAfter, "hang-after", 0, "silence past --time that counts as a hang (default 2m)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		engine, err := regressEngine(cmd, args[0], engines, request)
		if err != nil {
			return err
		}
		if runner.Shard, err = arena.ParseShard(shard); err != nil {
			return usageError{err}
		} else if runner.Jobs < 1 || runner.Jobs > arena.MaxJobs || runner.HangAfter < 0 {
			return usageErrorf("--jobs must be from 1 to %d, and --hang-after cannot be negative", arena.MaxJobs)
		} else if runner.Shard.Count > 1 && runner.Dir == "" {
			return usageErrorf("--shard needs --out, for gke regress report to read")
		}
		suite, err := readSuite(cmd, args[1:], only)
		if err == nil {
			err = output.prepare(runner.Dir)
		}
		if err == nil && pictures != "" {
			err = os.MkdirAll(pictures, 0o777)
		}
		if err != nil {
			return err
		}
		if pictures == "" && runner.Dir != "" {
			pictures = filepath.Join(runner.Dir, "pictures")
		}
		view := runView{cmd: cmd, asJSON: *output.asJSON, unit: "problems"}
		runner.Progress = func(r *regress.Result, done, planned int) {
			if r == nil {
				view.begin(cmp.Or(runner.Dir, "An unfinished run"), done, planned, "")
				return
			}
			line := ""
			if r.Baseline = output.baseline[r.Name()]; r.Verdict != regress.Skipped {
				line = fmt.Sprintf("[%d/%d] %s: %s", done, planned, r.Name(), verdictName(r.Verdict))
			}
			output.shown[r.Name()] = true
			view.advance(r, line, "", fmt.Sprintf("%.30s", r.File))
		}
		summary, err := runner.Run(cmd.Context(), engine, suite)
		if engine.Source.Command() != "" && engine.Dial == nil && (summary.Problems == 0 || summary.Verdicts[regress.Skipped] > 0) {
			warnOfMatch(cmd, "with limits, --rules, --seed or -o, a program is not sent its own commands: give those settings on its command line")
		}
		return view.finish(err, func() error {
			return cmp.Or(drawFailures(cmd, suite, summary, pictures), output.show(summary))
		})
	}
	cmd.AddCommand(newRegressReportCommand())
	return cmd
}

func regressEngine(cmd *cobra.Command, name string, engines *engineFlags, flags *requestFlags) (e regress.Engine, err error) {
	if e.Request, err = flags.request(); err != nil {
		return e, err
	}
	e.Rules = flags.rules.name
	e.Source, err = engines.source(name)
	// Only the host can pass these on to a program.
	if e.Source.Command() != "" && len(e.Source.Options()) == 0 && !slices.ContainsFunc([]string{"time", "nodes", "threads", "seed", "rules"}, cmd.Flags().Changed) {
		e.Dial = func() (regress.Program, error) { return gtpengine.Dial(e.Source.Command()) }
	}
	return e, err
}

func readSuite(cmd *cobra.Command, paths []string, only string) (*regress.Suite, error) {
	pattern, err := regexp.Compile(only)
	if err != nil {
		return nil, usageErrorf("--only: %w", err)
	}
	suite, err := regress.Read(paths...)
	if err != nil {
		return nil, err
	}
	for _, warning := range suite.Warnings {
		warnOfMatch(cmd, warning)
	}
	if suite.Only(pattern); suite.Len() == 0 {
		return nil, fmt.Errorf("no problem matches --only %q", only)
	}
	return suite, nil
}

func newRegressReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Add up a run or its shards, or compare it with a baseline",
		Example: "  gke regress report new-results --baseline old-results --junit results.xml",
		Args:    cobra.MinimumNArgs(1),
	}
	output := addRegressOutput(cmd)
	cmd.RunE = func(_ *cobra.Command, dirs []string) error {
		if err := output.prepare(""); err != nil {
			return err
		}
		summary, err := regress.Report(dirs...)
		if err != nil {
			return err
		}
		return output.show(summary)
	}
	return cmd
}
