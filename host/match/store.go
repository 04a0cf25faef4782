package match

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/filelock"
)

const (
	// reservePerJob is room for the longest game that 19x19 allows by default.
	reservePerJob = 32 << 10
	// lockWait gives a run that has just been killed the time to go.
	lockWait = time.Second
)

// A store is a folder that this process alone may add games to.
type store struct {
	folder
	tally   *tally
	unlock  func()
	results *os.File
	failed  error // the first failure to write, after which no line is added
}

// openStore makes a folder for the match, or takes up the one that is there.
func openStore(dir string, m manifest, jobs int) (_ *store, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	s := &store{folder: folder{dir, m}, tally: newTally(m, m.Shard)}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	switch s.unlock, err = filelock.Wait(ctx, s.path(lockFile)); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("another match is running in %s", dir)
	case errors.Is(err, errors.ErrUnsupported): // as on some cluster file systems
		s.unlock = func() {}
	case err != nil:
		return nil, err
	}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := s.adopt(); err != nil {
		return nil, err
	}
	os.Remove(s.path(reserveFile)) // a killed run's, which may be the only room to repair in
	if err := s.repair(); err != nil {
		return nil, err
	}
	// Room is set aside, so that the games in play can be saved if the disk
	// fills. The bytes are random, as a file system may compress.
	filler := make([]byte, jobs*reservePerJob)
	_, _ = rand.Read(filler)
	if err := os.WriteFile(s.path(reserveFile), filler, 0o666); err != nil {
		os.Remove(s.path(reserveFile)) // games may fit all the same
	}
	return s, nil
}

// adopt checks that the folder is this match's, and makes it so if it is new.
func (s *store) adopt() error {
	old, err := readManifest(s.dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if s.hasGames() {
			return fmt.Errorf("%s has %s or %s but no %s, so it is not this match's: choose another folder", s.dir, resultsFile, gamesFolder, manifestFile)
		}
	case err != nil:
		return err
	default:
		var mayDiffer []string
		if s.manifest.Games > old.Games {
			mayDiffer = []string{"games"}
		}
		if list := old.differences(s.manifest, mayDiffer...); list != nil {
			return fmt.Errorf("%s holds a match with other settings: %s. Give the same ones to resume it, or choose another folder",
				s.dir, strings.Join(list, "; "))
		}
		if s.manifest.Games == old.Games {
			return nil
		}
	}
	return atomicfile.Write(s.path(manifestFile), s.manifest.text)
}

// repair loads the games, and leaves results.jsonl with one whole line for each.
func (s *store) repair() error {
	whole, unlisted, err := s.load(s.tally)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.path(gamesFolder), 0o777); err != nil {
		return err
	}
	halfWritten, _ := fs.Glob(os.DirFS(s.dir), gamesFolder+"/.*.tmp")
	for _, name := range halfWritten {
		os.Remove(s.path(name))
	}
	// Not O_APPEND, under which Windows cannot truncate.
	if s.results, err = os.OpenFile(s.path(resultsFile), os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		return err
	}
	if err := s.results.Truncate(whole); err != nil {
		return err
	}
	if _, err := s.results.Seek(max(whole-1, 0), io.SeekStart); err != nil {
		return err
	}
	var last [1]byte
	if n, _ := s.results.Read(last[:]); n == 1 && last[0] != '\n' {
		if _, err := s.results.WriteString("\n"); err != nil {
			return err
		}
	}
	for _, r := range unlisted {
		if err := json.NewEncoder(s.results).Encode(r); err != nil {
			return err
		}
	}
	return nil
}

// add saves and counts a game. After an error the match must stop, though the
// games that have finished meanwhile should still be added.
func (s *store) add(r Result, record *sgf.Node) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	record.Set(resultProperty, string(line))
	data := sgf.Marshal(record)
	if err := atomicfile.Write(s.path(r.SGF), data); err != nil {
		s.fail(err)
		if err := atomicfile.Write(s.path(r.SGF), data); err != nil {
			return fmt.Errorf("cannot save game %d, which the same command will play again: %w", r.Game, err)
		}
	}
	s.tally.add(r)
	if s.failed == nil {
		// No sync: the SGF has had one, and brings a lost line back.
		if _, err := s.results.Write(append(line, '\n')); err != nil {
			s.fail(err)
		}
	}
	return s.failed
}

func (s *store) fail(err error) {
	if s.failed == nil {
		s.failed = fmt.Errorf("%w; the finished games are safe, and the same command resumes", err)
		os.Remove(s.path(reserveFile))
	}
}

func (s *store) close() {
	if s.results != nil {
		s.results.Close()
		os.Remove(s.path(reserveFile))
	}
	s.unlock()
}
