package match

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/userdata"
)

// reservePerJob is room for the longest game that 19x19 allows by default.
const reservePerJob = 32 << 10

// A store is a folder that this process alone may add games to.
type store struct {
	Folder
	tally   *Tally
	unlock  func()
	results *journal.Journal
	failed  error // the first failure to write, after which no line is added
}

// openStore makes a folder for the match, or takes up the one that is there.
func openStore(dir string, t *Tally, jobs int) (_ *store, err error) {
	m := t.manifest
	s := &store{Folder: Folder{dir, m}, tally: t}
	s.results = s.journal()
	if s.unlock, err = arena.Lock(dir, string(m.kind())); err != nil {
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
	kind := s.Manifest.kind()
	old, err := ReadManifest(s.Dir, kind)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if InUse(s.Dir) {
			return fmt.Errorf("%s has %s or %s but no %s, so it is not this %s's: choose another folder", s.Dir, resultsFile, gamesFolder, kind.File(), kind)
		}
	case err != nil:
		return err
	default:
		var mayDiffer []string
		if s.Manifest.Games > old.Games {
			mayDiffer = []string{"games"}
		}
		if list := old.text.Differences(s.Manifest.text, mayDiffer...); list != "" {
			return s.changed(old, list)
		}
	}
	return s.Manifest.text.Save(s.path(kind.File()), old.text)
}

// changed is the error of a folder with other settings.
func (s *store) changed(old Manifest, differences string) error {
	plain := s.Manifest.Rules
	if plain.HandicapBonus, plain.CaptureDead = "", false; old.Rules == plain && plain != s.Manifest.Rules {
		return fmt.Errorf("%s cannot be extended: its games were counted with a handicap bonus of N and dead stones by agreement, "+
			"which is not how these rules count. gke match report still reads it; choose another folder for new games", s.Dir)
	}
	return arena.Changed(s.Dir, string(s.Manifest.kind()), differences)
}

// repair loads the games, and leaves results.jsonl with one whole line for each.
func (s *store) repair() error {
	unlisted, err := s.load(s.tally, s.results.Resume)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.path(gamesFolder), userdata.DirMode); err != nil {
		return err
	}
	halfWritten, _ := fs.Glob(os.DirFS(s.Dir), gamesFolder+"/.*.tmp")
	for _, name := range halfWritten {
		os.Remove(s.path(name))
	}
	for _, r := range unlisted {
		if err := s.results.Append(r); err != nil {
			return err
		}
	}
	return nil
}

// add saves and counts a game, with its lines for each move if it has any. After
// an error the match must stop, though the games
// that have finished meanwhile should still be added.
func (s *store) add(r Result, record *sgf.Node, moves []byte) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	record.Set(resultProperty, string(line))
	write := func() error {
		if moves != nil { // first, since the SGF marks the game as finished
			if err := atomicfile.WriteMode(s.path(movesFile(r.Game)), moves, userdata.FileMode); err != nil {
				return err
			}
		}
		return atomicfile.WriteMode(s.path(r.SGF), sgf.Marshal(record), userdata.FileMode)
	}
	if err := write(); err != nil {
		s.fail(err)
		if err := write(); err != nil {
			return fmt.Errorf("cannot save game %d, which the same command will play again: %w", r.Game, err)
		}
	}
	s.tally.add(r)
	if s.failed == nil {
		// No sync: the SGF has had one, and brings a lost line back.
		if err := s.results.Append(r); err != nil {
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
	os.Remove(s.path(reserveFile))
	s.unlock()
}
