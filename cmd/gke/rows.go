package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/arena/rows"
)

func init() { register(newRowsCommand) }

type rowsFlags struct {
	runner  rows.Runner // the flags that need no parsing
	request *requestFlags
	shard   string
	komi    float64
}

func newRowsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rows ENGINE RECORDS...",
		Short: "Turn game records into rows for KataGo's trainer",
		Long: `Turn game records into training rows in KataGo's npz format. The engine is the
teacher: it gives the policy, value, score and ownership of each position.

A folder, such as a match's, stands for the records in it, and - for standard input.
Each game is saved as it is done, so the same command resumes a run that was
stopped, and more records extend it.`,
		Example: `  gke rows neural selfplay --nodes 200 --jobs 2 --out rows
  gke rows neural games/ --nodes 1 --size 19 --shard 2/8 --out rows/2`,
		Args:              cobra.MinimumNArgs(2),
		ValidArgsFunction: completeEngineAndRecords,
	}
	f, flags := &rowsFlags{request: addRequestFlags(cmd)}, cmd.Flags()
	engine, asJSON, charset := addEngineFlags(cmd), addJSONFlag(cmd), addCharsetFlag(cmd)
	flags.StringVar(&f.runner.Dir, "out", "gke-rows", "`folder` for the rows")
	flags.IntVar(&f.runner.Jobs, "jobs", 1, "engines to run at once")
	flags.StringVar(&f.shard, "shard", "1/1", "take only part `I/N` of the games")
	flags.IntVar(&f.runner.Size, "size", 0, "lines that a row has room for, the trainer's -pos-len (default: those of the largest board)")
	flags.Float64Var(&f.komi, "komi", 0, "komi (default: the record's)")
	flags.DurationVar(&f.runner.HangAfter, "hang-after", 0, "silence past the time limit that counts as a hang (default 2m)")
	flags.Lookup("threads").Usage = "threads to offer each engine (default 1)"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := checkEngineFirst(args[0]); err != nil {
			return err
		}
		runner, err := f.parse(cmd)
		if err != nil {
			return usageError{err}
		}
		if runner.Teacher, err = engine.source(args[0]); err != nil {
			return err
		}
		view := runView{cmd: cmd, asJSON: *asJSON, unit: "games"}
		view.watchRows(&runner)
		summary, err := runner.Run(cmd.Context(), rowsRecords(cmd.InOrStdin(), args[1:], *charset))
		if err == nil && summary.Failed > 0 {
			err = fmt.Errorf("%d of the files or games gave no rows", summary.Failed)
		}
		return view.finish(err, func() error { return showResult(cmd, summary, nil, *asJSON, printRows) })
	}
	cmd.AddCommand(newRowsReportCommand())
	return cmd
}

func newRowsReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "report DIR...",
		Short:   "Add up a folder of rows or its shards, and name what is missing",
		Example: "  gke rows report rows",
		Args:    cobra.MinimumNArgs(1),
	}
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		summary, err := rows.Report(dirs...)
		if err != nil {
			return err
		}
		return showResult(cmd, summary, summary.Warnings, *asJSON, printRows)
	}
	return cmd
}

func (f *rowsFlags) parse(cmd *cobra.Command) (r rows.Runner, err error) {
	r, given := f.runner, cmd.Flags().Changed
	switch {
	case r.Dir == "":
		return r, usageErrorf("--out needs the name of a folder")
	case r.Jobs < 1 || r.Jobs > arena.MaxJobs:
		return r, usageErrorf("--jobs must be from 1 to %d", arena.MaxJobs)
	case given("size") && goban.Square(r.Size).Validate() != nil:
		return r, usageErrorf("--size must be from %d to %d", goban.MinSize, goban.MaxSize)
	case goban.ValidateKomi(f.komi) != nil:
		return r, usageErrorf("--%w", goban.ValidateKomi(f.komi))
	case r.HangAfter < 0:
		return r, usageErrorf("--hang-after cannot be negative")
	}
	if given("komi") {
		r.Komi = &f.komi
	}
	if given("rules") {
		r.Rules = &f.request.rules.rules
	}
	if r.Request, err = f.request.request(); err == nil {
		r.Shard, err = arena.ParseShard(f.shard)
	}
	return r, err
}

// rowsRecords lists the records that arguments stand for.
func rowsRecords(stdin io.Reader, args []string, charset sgf.Charset) (records []rows.Record) {
	found, _ := outputs{}.findRecords(args)
	for _, r := range found {
		read := func() (*sgf.File, error) { return r.read(stdin, charset) }
		if info, err := os.Stat(r.path); r.path == "-" || err != nil || !info.Mode().IsRegular() {
			read = sync.OnceValues(read) // a pipe cannot be read again
		}
		records = append(records, rows.Record{Name: r.String(), Read: read})
	}
	return records
}

// watchRows shows a run's progress, its warnings and its failures.
func (v *runView) watchRows(runner *rows.Runner) {
	say := func(words ...any) {
		if v.bar != nil {
			_ = v.bar.Clear()
		}
		v.cmd.PrintErrln(words...)
	}
	runner.Warn = func(message string) { say("gke: warning:", message) }
	runner.Fail = func(err error) { say("gke:", err) }
	runner.Progress = func(r *rows.Result, s rows.Summary) {
		state := fmt.Sprint(s.Rows, " rows")
		if r == nil {
			v.begin(runner.Dir, s.Games, s.Planned, state)
			return
		}
		v.advance(r, fmt.Sprintf("[%d/%d] %s, game %d: %d rows", s.Games, s.Planned, r.Record, r.Game, r.Rows), "", state)
	}
}

func printRows(w io.Writer, s rows.Summary) {
	fmt.Fprintf(w, "%d rows from %d of %d games, taught by %s. Train with -pos-len %d.\n", s.Rows, s.Games, s.Planned, s.Engine, s.Size)
	if s.Duplicates > 0 {
		fmt.Fprintln(w, "Games left out as duplicates:", s.Duplicates)
	}
	if s.MissingShards != "" {
		fmt.Fprintln(w, "Missing shards:", s.MissingShards)
	}
}
