// Package rows turns game records into training rows in KataGo's format, with an
// engine as the teacher. docs/training.md describes them.
package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/reportjson"
	"github.com/gkekit/gkekit/internal/userdata"
)

// A Runner writes rows into a folder.
type Runner struct {
	Dir   string
	Shard arena.Shard
	// Jobs is how many engines work at once. Zero means one.
	Jobs int

	Teacher host.Source
	// Request has the limits, the threads and the seed for each position.
	Request gkeabi.Request
	// HangAfter is how long the engine may stay silent once its time is up. Zero
	// means 2 minutes.
	HangAfter time.Duration

	// Size is the side of the square that each board lies in. Zero means the
	// folder's, or for a new one that of the largest board.
	Size int
	// Rules and Komi, if set, replace those of the records.
	Rules *goban.Rules
	Komi  *float64

	// One goroutine at a time calls these, which must be set. Progress gets no
	// result when the folder has been read, and then each game's. Fail is told of
	// a file or a game that gives no rows, after which the others go on.
	Progress func(*Result, Summary)
	Warn     func(message string)
	Fail     func(error)
}

// A session is one call of Run.
type session struct {
	Runner
	info     host.Info
	identity host.Identity
	restarts bool // the engine starts afresh for each game

	mu      sync.Mutex
	summary Summary
	lines   *journal.Journal
	warned  []string
}

// Run writes the rows of the games that the folder lacks. If ctx ends first it
// returns the context's error. With any error, the Summary holds what is safe.
func (r Runner) Run(ctx context.Context, records []Record) (Summary, error) {
	r.Shard, r.Request.Threads = cmp.Or(r.Shard, arena.Shard{Index: 1, Count: 1}), max(r.Request.Threads, 1)
	if err := r.Shard.Validate(); err != nil {
		return Summary{}, err
	}
	// The engine and the records come first, so that a mistake in naming them leaves no folder.
	s := &session{Runner: r}
	first := s.newTeacher()
	defer first.Close()
	m, err := s.identify(ctx, first)
	if err != nil {
		return Summary{}, err
	}
	games, largest, err := s.survey(records, ctx.Err)
	if err != nil {
		return s.summary, err
	} else if largest == 0 {
		return s.summary, errors.New("there is no game to learn from")
	}
	unlock, err := arena.Lock(s.Dir, "run")
	if err != nil {
		return s.summary, err
	}
	defer unlock()
	if games, err = s.open(m, games, largest); err != nil {
		return s.summary, err
	}
	s.Progress(nil, s.summary)

	group, working := errgroup.WithContext(ctx)
	tasks := make(chan task)
	for i := range max(s.Jobs, 1) {
		teacher := first
		if i > 0 {
			teacher = s.newTeacher()
		}
		group.Go(func() error { return s.work(working, teacher, tasks) })
	}
	s.deal(working, games, tasks)
	if err = group.Wait(); err == nil && s.summary.Games < s.summary.Planned {
		err = ctx.Err()
	}
	return s.summary, err
}

// open takes up the folder, and returns those of the games that it lacks.
func (s *session) open(m manifest, games []game, largest int) ([]game, error) {
	path := filepath.Join(s.Dir, manifestFile)
	var old manifest
	_, _ = arena.ReadManifest(path, &old) // Adopt tells of an error
	s.Size = cmp.Or(s.Size, old.Size, largest)
	m.Size, m.Games = s.Size, old.Games
	adopt := func() error {
		text, err := arena.NewManifest(m)
		if err != nil {
			return err
		}
		return text.Adopt(path, kind, new(manifest), "games")
	}
	if err := adopt(); err != nil {
		return nil, err
	}
	done := map[string]bool{}
	s.lines = &journal.Journal{Path: filepath.Join(s.Dir, arena.Results)}
	if err := s.lines.Resume(damagedLine, s.summary.collect(s.Dir, done)); err != nil {
		return nil, err
	}
	halfWritten, _ := fs.Glob(os.DirFS(s.Dir), dataFolder+"/.*.tmp")
	for _, name := range halfWritten {
		os.Remove(filepath.Join(s.Dir, name))
	}
	games = slices.DeleteFunc(games, func(g game) bool {
		if g.side > s.Size {
			s.fail(fmt.Errorf("%v: its board has %d lines, and the rows in %s have room for %d", g, g.side, s.Dir, s.Size))
		}
		return g.side > s.Size || done[g.id.file()]
	})
	m.Games = s.summary.Games + len(games)
	s.summary.Version, s.summary.Engine, s.summary.Size, s.summary.Planned = journal.Version, m.Engine.Title(), m.Size, m.Games
	return games, errors.Join(adopt(), os.MkdirAll(filepath.Join(s.Dir, dataFolder), userdata.DirMode))
}

// A task is a game that has been read again.
type task struct {
	game
	root *sgf.Node
}

// deal hands out games, and reads each record when its turn comes.
func (s *session) deal(ctx context.Context, games []game, tasks chan<- task) {
	defer close(tasks)
	var file *sgf.File
	var err error
	for i, g := range games {
		if i == 0 || g.record != games[i-1].record {
			file, err = g.record.Read()
		}
		if err != nil || g.number > len(file.Games) {
			s.fail(fmt.Errorf("%v: %w", g, cmp.Or(err, errRewritten)))
			continue
		}
		select {
		case tasks <- task{g, file.Games[g.number-1]}:
		case <-ctx.Done():
			return
		}
	}
}

var errRewritten = errors.New("it has changed during the run")

func (s *session) work(ctx context.Context, teacher *host.Player, tasks <-chan task) error {
	defer teacher.Close()
	for t := range tasks {
		began := time.Now()
		table, err := s.study(ctx, teacher, t)
		if fatal := cmp.Or(ctx.Err(), arena.Unchanged(s.identity)); fatal != nil {
			return fatal
		} else if errors.Is(err, host.ErrStart) {
			return err
		} else if err != nil {
			s.fail(fmt.Errorf("%v: %w", t.game, err))
		} else if err := s.save(t.game, table, time.Since(began)); err != nil {
			return fmt.Errorf("%w; the rows so far are safe, and the same command resumes", err)
		}
		if s.restarts {
			_ = teacher.Close() // it has said all that is wanted of it
		}
	}
	return nil
}

// save writes the file before its line, so a kill between the two only repeats the game.
func (s *session) save(g game, t *table, took time.Duration) error {
	r := Result{journal.Version, g.record.Name, g.number, g.id.file(), len(t.lessons), reportjson.Round(took.Seconds())}
	data, err := t.encode()
	if err != nil {
		return err
	}
	if err := atomicfile.WriteMode(filepath.Join(s.Dir, r.File), data, userdata.FileMode); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.lines.Append(r); err != nil {
		return err
	}
	s.summary.add(r)
	s.Progress(&r, s.summary)
	return nil
}

func (s *session) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.summary.Failed++
	s.Fail(err)
}

// warnOnce is for what each copy of the engine may say.
func (s *session) warnOnce(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.warned, message) {
		s.warned = append(s.warned, message)
		s.Warn(message)
	}
}
