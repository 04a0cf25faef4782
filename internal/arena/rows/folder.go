package rows

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
)

const (
	kind         = "set of rows"
	manifestFile = "rows.json"
	dataFolder   = "data"
)

// A manifest is rows.json: all that decides the rows of a game.
type manifest struct {
	Version int          `json:"version"`
	Games   int          `json:"games"` // that the folder is to have
	Shard   arena.Shard  `json:"shard"`
	Engine  arena.Engine `json:"engine"`
	Size    int          `json:"size"`
	Rules   string       `json:"rules,omitempty"`
	Komi    *float64     `json:"komi,omitempty"`
	Seed    uint32       `json:"seed"`
}

func (m *manifest) Validate() error {
	return errors.Join(m.Shard.Validate(), goban.Square(m.Size).Validate())
}

// A Result is a line of the journal: a game whose rows are in the folder.
type Result struct {
	Version int     `json:"version"`
	Record  string  `json:"record"`
	Game    int     `json:"game"` // in the record, from 1
	File    string  `json:"file"`
	Rows    int     `json:"rows"`
	Seconds float64 `json:"seconds"`
}

// A Summary describes a folder, or its shards together.
type Summary struct {
	Version int    `json:"version"`
	Engine  string `json:"engine"`
	Size    int    `json:"size"`
	Games   int    `json:"games"`
	Planned int    `json:"planned"`
	Rows    int64  `json:"rows"`
	// Duplicates are games that came again, and Failed the files and games that
	// gave no rows. Only a run knows them.
	Duplicates int `json:"duplicates"`
	Failed     int `json:"failed"`

	Warnings      []string `json:"warnings,omitempty"`
	MissingShards string   `json:"missing_shards,omitempty"`
}

func (s *Summary) add(r Result) { s.Games, s.Rows = s.Games+1, s.Rows+int64(r.Rows) }

const damagedLine = "remove that line, and its game is done again"

// collect takes the lines of a folder's journal into the summary, and their files
// into done. A game whose file has gone is not done.
func (s *Summary) collect(dir string, done map[string]bool) func(line []byte) error {
	return func(line []byte) error {
		var r Result
		if err := journal.Decode(line, &r); err != nil {
			return err
		} else if !fs.ValidPath(r.File) || r.Rows < 1 {
			return errors.New("its file or its rows are missing")
		}
		if _, err := os.Stat(filepath.Join(dir, r.File)); err == nil && !done[r.File] {
			done[r.File] = true
			s.add(r)
		}
		return nil
	}
}

// Report adds up one run, or its shards. A folder of shards stands for them all.
// It only reads, so they may still be running.
func Report(dirs ...string) (Summary, error) {
	shards, err := arena.FindShards(dirs, manifestFile, kind)
	if err != nil {
		return Summary{}, err
	}
	var first arena.Manifest
	s, done, planned := Summary{Version: journal.Version}, map[string]bool{}, map[int]int{}
	for _, dir := range shards.Dirs {
		var m manifest
		text, err := arena.ReadManifest(filepath.Join(dir, manifestFile), &m)
		if err != nil {
			return Summary{}, err
		}
		if first == nil {
			first, s.Engine, s.Size = text, m.Engine.Title(), m.Size
		} else if list := first.Differences(text, "shard.index", "games"); list != "" {
			return Summary{}, fmt.Errorf("%s and %s are different runs: in the first, %s", shards.Dirs[0], dir, list)
		}
		shards.Add(dir, m.Shard.Index, m.Shard.Count, "game")
		s.Planned, planned[m.Shard.Index] = s.Planned+m.Games-planned[m.Shard.Index], m.Games
		lines := journal.Journal{Path: filepath.Join(dir, arena.Results)}
		if err := lines.Read(damagedLine, s.collect(dir, done)); err != nil {
			return Summary{}, err
		}
	}
	s.Warnings, s.MissingShards = shards.Warnings, shards.Missing()
	return s, nil
}
