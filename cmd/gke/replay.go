package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/spf13/cobra"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/joblog"
	"github.com/gkekit/gkekit/internal/outfile"
	"github.com/gkekit/gkekit/internal/suspend"
)

func init() { register(newReplayCommand) }

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay ENGINE LOG",
		Short: "Run the last job of an engine's log again",
		Long: `Run the last job of a log again, with the options that it had. The log is what
the option log_file or the variable GKE_LOG_FILE wrote, on any target.

A job that the host stopped is stopped after the same time. The exit status is 1
if a job fails, crashes or hangs.`,
		Example: `  gke replay dist/linux-amd64/mine.so users.log
  gke replay dist/windows-386/mine.dll users.log --all --sgf position.sgf`,
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeFiles(libraryFiles, []string{"log", "txt"}),
	}
	r := &replayer{cmd: cmd, flags: addEngineFlags(cmd), asJSON: addJSONFlag(cmd), engines: map[string]*host.Engine{}, noted: map[string]bool{}}
	all := cmd.Flags().Bool("all", false, "run every job, each instance's on an engine of its own")
	record := cmd.Flags().String("sgf", "", "first write the last job's position to this `file`")
	cmd.Flags().DurationVar(&r.timeout, "timeout", 10*time.Second, "stop a job that never ended in the log after this time, and call it hung after as much again")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if r.timeout <= 0 {
			return usageErrorf("--timeout must be more than 0")
		}
		jobs, err := joblog.Read(args[1], *all)
		if err == nil && *record != "" {
			err = writePosition(*record, args[1])
		}
		if err != nil {
			return err
		}
		defer r.close()
		for _, job := range jobs {
			if err := r.replay(args[0], job); err != nil {
				return fmt.Errorf("%s:%d: %w", args[1], job.Line, err)
			}
		}
		return nil
	}
	return cmd
}

func writePosition(path, log string) error {
	last, err := joblog.Read(log, false)
	if err != nil {
		return err
	} else if last[0].Request.Kind == gkeabi.KindPrepare {
		return fmt.Errorf("%s:%d only starts the engine, so there is no position for --sgf", log, last[0].Line)
	}
	return atomicfile.WriteMode(path, sgf.Marshal(sgf.New(last[0].Request.Position)), outfile.ModeOf(log))
}

type replayer struct {
	cmd     *cobra.Command
	flags   *engineFlags
	asJSON  *bool
	timeout time.Duration

	engines map[string]*host.Engine // by the log's instance
	noted   map[string]bool
}

type replayed struct {
	Line    int      `json:"line"`
	Kind    string   `json:"kind"`
	Moves   int      `json:"moves"`
	Move    string   `json:"move,omitempty"`
	Score   *float64 `json:"score,omitempty"`
	Nodes   int64    `json:"nodes"`
	Stopped bool     `json:"stopped"`
	Seconds float64  `json:"seconds"`
}

func (r *replayer) replay(name string, job *joblog.Job) error {
	engine, err := r.engineFor(name, job)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(r.cmd.Context())
	defer stop()
	defer suspend.AfterFunc(job.StopAfter(r.timeout), stop).Stop()
	result, err := engine.Run(ctx, job.Request, nil)
	if err != nil || r.cmd.Context().Err() != nil {
		return cmp.Or(err, r.cmd.Context().Err())
	}
	if job.Final {
		defer engine.Close()
	}

	position := job.Request.Position
	line := replayed{job.Line, joblog.KindName(job.Request.Kind), len(position.Moves), "", result.Score, result.Nodes, result.Stopped, result.Elapsed.Seconds()}
	if result.Move.Kind != goban.NoMove {
		line.Move = position.Size.MoveName(result.Move)
	}
	if *r.asJSON {
		return printJSON(r.cmd.OutOrStdout(), line)
	}
	text := fmt.Sprintf("line %d: %s", line.Line, line.Kind)
	if job.Request.Kind != gkeabi.KindPrepare {
		text += fmt.Sprintf(" on %v after %d moves: %s, %d nodes", position.Size, line.Moves, cmp.Or(line.Move, "no move"), line.Nodes)
	}
	if result.Score != nil {
		text += ", " + goban.FormatScore(math.Round(*result.Score*10)/10)
	}
	if result.Stopped {
		text += ", stopped"
	}
	_, err = fmt.Fprintf(r.cmd.OutOrStdout(), "%s, %.2f s\n", text, line.Seconds)
	return err
}

// engineFor returns the prepared engine of a job's instance, with its options.
func (r *replayer) engineFor(name string, job *joblog.Job) (engine *host.Engine, err error) {
	if engine = r.engines[job.Instance]; engine == nil {
		source, err := r.flags.find(name)
		if err != nil {
			return nil, err
		}
		if engine, err = source.With(host.WithGrace(r.timeout)).Open(r.cmd.Context()); err != nil {
			return nil, err
		}
		r.engines[job.Instance] = engine
	}
	values, notes := job.Settings(engine.Info().Options)
	// A logged default may be a relative path, which starts at the library and not here.
	maps.DeleteFunc(values, func(name, value string) bool {
		now, err := engine.Option(name)
		return err == nil && now == value
	})
	maps.Copy(values, r.flags.options)
	for _, note := range notes {
		if !r.noted[note] {
			r.noted[note] = true
			warner(r.cmd)(note)
		}
	}
	for name, value := range values {
		if err := engine.SetOption(name, value); err != nil {
			return nil, err
		}
	}
	if job.Request.Kind == gkeabi.KindPrepare {
		return engine, nil
	}
	ctx, stop := context.WithTimeout(r.cmd.Context(), max(r.timeout, 2*time.Minute))
	defer stop()
	return engine, prepare(ctx, engine)
}

func (r *replayer) close() {
	for engine := range maps.Values(r.engines) {
		_ = engine.Close() // the jobs' outcomes are what counts
	}
}
