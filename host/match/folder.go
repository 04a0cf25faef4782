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
	"github.com/gkekit/gkekit/host/internal/journal"
)

// The names in a match's folder.
const (
	resultsFile = journal.Results
	gamesFolder = "games"
	reserveFile = ".reserve"
)

// resultProperty is the SGF property in which a game carries its own Result.
// A game is therefore safe from the moment that its file appears, and a line
// that a crash kept out of results.jsonl can be put back.
const resultProperty = "GKE"

func gameFile(game int) string { return fmt.Sprintf("%s/%06d.sgf", gamesFolder, game) }

func movesFile(game int) string { return fmt.Sprintf("%s/%06d.jsonl", gamesFolder, game) }

// A folder is a match, or a shard of one, on disk.
type folder struct {
	dir      string
	manifest manifest
}

func (f folder) path(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// load adds the folder's games to t. It returns how many bytes of results.jsonl
// are whole lines, and the results of the games that those lines lack.
func (f folder) load(t *tally) (whole int64, unlisted []Result, err error) {
	if whole, err = f.loadLines(t); err != nil {
		return 0, nil, err
	}
	entries, err := os.ReadDir(f.path(gamesFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, nil, err
	}
	for _, entry := range entries {
		game, err := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".sgf"))
		if err != nil || gameFile(game) != gamesFolder+"/"+entry.Name() || !f.holds(game) || t.has(game) {
			continue
		}
		r, err := f.readGame(game)
		if err != nil {
			return 0, nil, fmt.Errorf("%w; remove that file to play game %d again", err, game)
		}
		t.add(r)
		unlisted = append(unlisted, r)
	}
	return whole, unlisted, nil
}

func (f folder) holds(game int) bool {
	return 1 <= game && game <= f.manifest.Games && f.manifest.Shard.holds(game)
}

func (f folder) loadLines(t *tally) (whole int64, err error) {
	return journal.ReadLines(f.path(resultsFile), "remove that line, and its game is read from its SGF", func(line []byte) error {
		r, err := f.parse(line)
		if err == nil && !f.holds(r.Game) {
			err = fmt.Errorf("game %d is not in shard %v of %d games", r.Game, f.manifest.Shard, f.manifest.Games)
		}
		if err == nil && !t.has(r.Game) {
			t.add(r)
		}
		return err
	})
}

func (f folder) parse(line []byte) (Result, error) {
	r, err := parseResult(line)
	if err == nil && f.manifest.Tuning != nil && r.Trial == nil {
		err = errors.New("its trial is missing")
	}
	return r, err
}

func (f folder) readGame(game int) (Result, error) {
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

// hasGames reports whether the folder is in use, by a run of any kind.
func (f folder) hasGames() bool {
	entries, _ := os.ReadDir(f.dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == resultsFile || e.Name() == gamesFolder || e.Name() == tournamentKind.file()
	})
}
