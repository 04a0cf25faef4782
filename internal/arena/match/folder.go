package match

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
)

// The names in a match's folder.
const (
	resultsFile = arena.Results
	gamesFolder = "games"
	reserveFile = ".reserve"
)

// resultProperty is the SGF property in which a game carries its own Result.
// A game is therefore safe from the moment that its file appears, and a line
// that a crash kept out of results.jsonl can be put back.
const resultProperty = "GKE"

func gameFile(game int) string { return fmt.Sprintf("%s/%06d.sgf", gamesFolder, game) }

func movesFile(game int) string { return fmt.Sprintf("%s/%06d.jsonl", gamesFolder, game) }

// A Folder is a match, or a shard of one, on disk.
type Folder struct {
	Dir      string
	Manifest Manifest
}

func (f Folder) path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

func (f Folder) journal() *journal.Journal { return &journal.Journal{Path: f.path(resultsFile)} }

// Read adds the folder's games to t.
func (f Folder) Read(t *Tally) error {
	_, err := f.load(t, f.journal().Read)
	return err
}

// load is Read, by a journal's Read or Resume. It returns the results of the
// games that results.jsonl lacks.
func (f Folder) load(t *Tally, lines func(advice string, take func([]byte) error) error) (unlisted []Result, err error) {
	if err := lines("remove that line, and its game is read from its SGF", func(line []byte) error { return f.take(t, line) }); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(f.path(gamesFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		game, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".sgf"))
		if err != nil || gameFile(game) != gamesFolder+"/"+entry.Name() || !f.holds(game) || t.has(game) {
			continue
		}
		r, err := f.readGame(game)
		if err != nil {
			return nil, fmt.Errorf("%w; remove that file to play game %d again", err, game)
		}
		t.add(r)
		unlisted = append(unlisted, r)
	}
	return unlisted, nil
}

func (f Folder) holds(game int) bool {
	return 1 <= game && game <= f.Manifest.Games && holds(f.Manifest.Shard, game)
}

func (f Folder) take(t *Tally, line []byte) error {
	r, err := f.parse(line)
	if err == nil && !f.holds(r.Game) {
		err = fmt.Errorf("game %d is not in shard %v of %d games", r.Game, f.Manifest.Shard, f.Manifest.Games)
	}
	if err == nil && !t.has(r.Game) {
		t.add(r)
	}
	return err
}

func (f Folder) parse(line []byte) (Result, error) {
	r, err := parseResult(line)
	if err == nil && f.Manifest.Tuning != nil && r.Trial == nil {
		err = errors.New("its trial is missing")
	}
	return r, err
}

func (f Folder) readGame(game int) (Result, error) {
	path := f.path(gameFile(game))
	file, err := sgf.ReadFile(path)
	if err != nil {
		return Result{}, err
	}
	r, err := f.parse([]byte(file.Games[0].Get(resultProperty)))
	if err == nil && r.Game != game {
		err = fmt.Errorf("it is that of game %d", r.Game)
	}
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the result in %s: %w", path, err)
	}
	return r, nil
}

// InUse reports whether a folder holds a run of any kind.
func InUse(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == resultsFile || e.Name() == gamesFolder || e.Name() == TournamentKind.File()
	})
}
