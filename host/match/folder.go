package match

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gkekit/gkekit/goban/sgf"
)

// The names in a match's folder.
const (
	manifestFile = "match.json"
	resultsFile  = "results.jsonl"
	gamesFolder  = "games"
	lockFile     = ".lock"
	reserveFile  = ".reserve"
)

// resultProperty is the SGF property in which a game carries its own Result.
// A game is therefore safe from the moment that its file appears, and a line
// that a crash kept out of results.jsonl can be put back.
const resultProperty = "GKE"

const maxLine = 1 << 20

func gameFile(game int) string { return fmt.Sprintf("%s/%06d.sgf", gamesFolder, game) }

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
	path := f.path(resultsFile)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, maxLine)
	for number := 1; ; number++ {
		line, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return 0, fmt.Errorf("cannot read %s, line %d: %w", path, number, err)
		}
		if text := bytes.TrimSpace(bytes.TrimPrefix(line, byteOrderMark)); len(text) > 0 {
			r, err := parseResult(text)
			if err == nil && !f.holds(r.Game) {
				err = fmt.Errorf("game %d is not in shard %v of %d games", r.Game, f.manifest.Shard, f.manifest.Games)
			}
			switch {
			case errors.Is(err, errNewer):
				return 0, fmt.Errorf("cannot read %s, line %d: %w", path, number, err)
			case err != nil && atEnd && isTorn(text):
				return whole, nil
			case err != nil:
				return 0, fmt.Errorf("cannot read %s, line %d: %w; remove that line, and its game is read from its SGF", path, number, err)
			case !t.has(r.Game):
				t.add(r)
			}
		}
		if whole += int64(len(line)); atEnd {
			return whole, nil
		}
	}
}

// isTorn reports whether a bad last line can be one that a crash cut short, or
// that is being written now. Anything else is not ours to cut off.
func isTorn(line []byte) bool { return !json.Valid(line) && !bytes.ContainsRune(line, '\r') }

func (f folder) readGame(game int) (Result, error) {
	path := f.path(gameFile(game))
	file, err := sgf.ReadFile(path)
	if err != nil {
		return Result{}, err
	}
	r, err := parseResult([]byte(file.Games[0].Get(resultProperty)))
	if err == nil && r.Game != game {
		err = fmt.Errorf("it is that of game %d", r.Game)
	}
	if err != nil {
		return Result{}, fmt.Errorf("cannot read the result in %s: %w", path, err)
	}
	return r, nil
}

// hasGames reports whether anything stands where a match would put its games.
func (f folder) hasGames() bool {
	entries, _ := os.ReadDir(f.dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == resultsFile || e.Name() == gamesFolder })
}
