package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/reportjson"
)

const defaultHangAfter = 2 * time.Minute

// A Runner runs a suite.
type Runner struct {
	// Dir is the folder of the results, from which the same run resumes. If it is
	// empty, a folder in the user's cache serves until the run is complete.
	Dir string
	// Jobs is how many engines work at once. Zero means one.
	Jobs  int
	Shard arena.Shard
	// KeepEngine lets an engine run on from one position of a file to the next.
	// What it remembers may then make its answers depend on Jobs and Shard.
	KeepEngine bool
	// HangAfter is how long an engine may stay silent once its time is up. Zero
	// means 2 minutes.
	HangAfter time.Duration
	// Progress, if set, is called with no result when the folder has been read,
	// and then after each problem, by one goroutine at a time.
	Progress func(r *Result, done, planned int)
}

// A session is one call of Run.
type session struct {
	Runner
	engine *profile

	mu       sync.Mutex
	todo     []*section
	planned  int
	results  map[string]Result
	lines    *journal.Journal
	warnings []string
}

// Run asks the problems that the folder lacks. If ctx ends first it returns the
// context's error. With any error, the Summary holds the results that are safe.
func (r Runner) Run(ctx context.Context, engine Engine, suite *Suite) (Summary, error) {
	r.Shard = cmp.Or(r.Shard, arena.Shard{Index: 1, Count: 1})
	if err := r.Shard.Validate(); err != nil {
		return Summary{}, err
	}
	if r.Jobs < 0 || r.Jobs > arena.MaxJobs || r.HangAfter < 0 {
		return Summary{}, fmt.Errorf("a run has 1 to %d jobs, and the wait for a hung engine cannot be negative", arena.MaxJobs)
	}
	profile, first, err := identify(ctx, engine, engine.Request.Limits.Time+cmp.Or(r.HangAfter, defaultHangAfter))
	if err != nil {
		return Summary{}, err
	}
	s := &session{Runner: r, engine: profile}
	workers := []*worker{{session: s, program: first}}
	defer workers[0].dismiss()
	if err := profile.check(suite); err != nil {
		return Summary{}, err
	}
	m, err := newManifest(s, suite)
	if err != nil {
		return Summary{}, err
	}
	closeFolder, err := s.open(m)
	if err != nil {
		return Summary{}, err
	}
	defer closeFolder()
	s.plan(suite)
	if s.Progress != nil {
		s.Progress(nil, len(s.results), s.planned)
	}

	for len(workers) < r.Jobs {
		workers = append(workers, &worker{session: s})
	}
	group, working := errgroup.WithContext(ctx)
	for _, w := range workers {
		group.Go(func() error { return w.work(working) })
	}
	err = group.Wait()
	summary := summarize(m, s.results, s.planned)
	summary.Warnings = s.warnings
	return summary, err
}

// plan lists the shard's sections that lack a result.
func (s *session) plan(suite *Suite) {
	number := 0
	for _, sec := range suite.sections {
		problems := sec.problems()
		if len(problems) == 0 {
			continue
		}
		if number++; (number-1)%s.Shard.Count != s.Shard.Index-1 {
			continue
		}
		s.planned += len(problems)
		if slices.ContainsFunc(problems, func(st *step) bool { return s.results[sec.result(st).Name()].Verdict == "" }) {
			s.todo = append(s.todo, sec)
		}
	}
}

func (s *session) deal() (sec *section) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.todo) > 0 {
		sec, s.todo = s.todo[0], s.todo[1:]
	}
	return sec
}

// save keeps a result, unless an earlier run has one for that problem.
func (s *session) save(r Result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, done := s.results[r.Name()]; done {
		return nil
	}
	if err := s.lines.Append(r); err != nil {
		return fmt.Errorf("%w; the results so far are safe, and the same command resumes", err)
	}
	if s.results[r.Name()] = r; s.Progress != nil {
		s.Progress(&r, len(s.results), s.planned)
	}
	return nil
}

func (s *session) warn(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if warning := fmt.Sprintf(format, args...); !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}

// A worker has one engine at a time.
type worker struct {
	*session
	program  Program // nil until it is needed
	file     string  // of the last section, if the engine has had one
	lastLine int     // of that file that it has been sent
}

func (w *worker) dismiss() {
	if w.program != nil {
		w.program.Close()
	}
	w.program, w.file, w.lastLine = nil, "", 0
}

func (w *worker) work(ctx context.Context) error {
	defer w.dismiss()
	for sec := w.deal(); sec != nil; sec = w.deal() {
		if w.file != "" && (!w.KeepEngine || w.file != sec.file) {
			w.dismiss()
		}
		lacking := "" // a command without which no further problem can be set up
		for _, st := range sec.steps {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if st.problem != nil && !st.problem.omitted {
				r, err := w.solve(ctx, sec, st, lacking)
				if err == nil {
					err = w.save(r)
				}
				if err != nil {
					return err
				}
			}
			if st.changesPosition() && !w.engine.can(st) {
				lacking = cmp.Or(lacking, st.name)
			}
		}
	}
	return nil
}

// solve asks a problem. Its error is one that must stop the whole run.
func (w *worker) solve(ctx context.Context, sec *section, st *step, lacking string) (Result, error) {
	r := sec.result(st)
	if !w.engine.can(st) {
		lacking = st.name
	}
	if lacking != "" {
		r.Verdict, r.Detail = Skipped, "the engine lacks "+lacking
		return r, nil
	}
	if w.program == nil {
		var err error
		if w.program, _, err = w.engine.start(ctx); err != nil {
			return r, cmp.Or(ctx.Err(), err)
		}
	}
	w.file = sec.file
	err := w.setUp(ctx, sec, st.line)
	if err == nil {
		began := time.Now()
		r.Answer, err = w.send(ctx, st)
		r.Seconds = reportjson.Round(time.Since(began).Seconds())
		// Only a program's own refusal may be the known failure: a library's can be a crash.
		if errors.Is(err, errRefused) && st.problem.fails && w.engine.direct {
			r.Verdict, r.Detail = ExpectedFailure, fmt.Sprintf("%.2000s", err)
			return r, nil
		}
	}
	if err == nil {
		r.Verdict = verdictOf(st.problem.accepts(r.Answer), st.problem.fails)
		return r, nil
	}
	r.Verdict, r.Detail = Error, fmt.Sprintf("%.2000s", err)
	w.dismiss() // the next problem is set up again, on a new engine
	select {
	case <-ctx.Done():
	case <-time.After(arena.SignalDelay):
	}
	return r, cmp.Or(ctx.Err(), arena.Unchanged(w.engine.identity))
}

// setUp sends what the engine has yet to hear of before a line.
func (w *worker) setUp(ctx context.Context, sec *section, line int) error {
	for _, st := range sec.between(w.lastLine, line) {
		switch {
		case st.problem != nil && !st.changesPosition():
		case !w.engine.can(st):
			w.warn("the engine lacks %s, so the problems ran without it", st.name)
		default:
			_, err := w.send(ctx, st)
			if errors.Is(err, errRefused) && !st.changesPosition() {
				w.warn("%s:%d: %v", sec.file, st.line, err)
			} else if err != nil {
				return fmt.Errorf("line %d: %w", st.line, err)
			}
		}
	}
	return nil
}

var errRefused = errors.New("failed")

func (w *worker) send(ctx context.Context, st *step) (string, error) {
	w.lastLine = st.line
	reply, err := w.engine.do(ctx, w.program, st)
	if err == nil && reply.Failed {
		return "", fmt.Errorf("%s %w: %s", st.name, errRefused, reply.Text)
	}
	return reply.Text, err
}
