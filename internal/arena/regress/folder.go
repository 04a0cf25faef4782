package regress

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/arena/match"
	"github.com/gkekit/gkekit/internal/atomicfile"
	"github.com/gkekit/gkekit/internal/journal"
)

const (
	kind         = "regression run"
	manifestFile = "regress.json"
)

// A manifest is regress.json: all that decides the results in a folder.
type manifest struct {
	Version  int               `json:"version"`
	Problems int               `json:"problems"`
	Shard    match.Shard       `json:"shard"`
	Files    map[string]digest `json:"files"`
	Only     string            `json:"only,omitempty"`
	Engine   struct {
		Name        string            `json:"name"`
		Version     string            `json:"version"`
		Command     string            `json:"command,omitempty"`
		SHA256      string            `json:"sha256,omitempty"`
		Options     map[string]string `json:"options,omitempty"`
		Direct      bool              `json:"direct,omitempty"`
		Threads     int               `json:"threads"`
		TimeSeconds float64           `json:"time_seconds,omitempty"`
		Nodes       int64             `json:"nodes,omitempty"`
	} `json:"engine"`
	Rules            string  `json:"rules,omitempty"`
	Seed             uint32  `json:"seed"`
	KeepEngine       bool    `json:"keep_engine,omitempty"`
	HangAfterSeconds float64 `json:"hang_after_seconds,omitempty"`

	text journal.Manifest
}

func newManifest(s *session, suite *Suite) (m manifest, err error) {
	p, e := s.engine, &m.Engine
	m = manifest{
		Version: journal.Version, Problems: suite.Len(), Shard: s.Shard, Files: suite.digests, Only: suite.only,
		Rules: p.Rules, Seed: p.Request.Seed, KeepEngine: s.KeepEngine, HangAfterSeconds: s.HangAfter.Seconds(),
	}
	e.Name, e.Version, e.Command, e.SHA256, e.Options, e.Direct = p.name, p.version, p.Command, p.build.SHA256, p.Options, p.direct
	e.Threads, e.TimeSeconds, e.Nodes = max(p.Request.Threads, 1), p.Request.Limits.Time.Seconds(), p.Request.Limits.Nodes
	m.text, err = journal.NewManifest(m)
	return m, err
}

func (m *manifest) Validate() error {
	_, err := match.ParseShard(m.Shard.String())
	return err
}

func readManifest(dir string) (m manifest, err error) {
	m.text, err = journal.ReadManifest(filepath.Join(dir, manifestFile), &m)
	return m, err
}

// open makes the run's folder, or takes up the one that is there.
func (s *session) open(m manifest) (closeFolder func(), err error) {
	dir := s.Dir
	if dir == "" {
		cache, err := os.UserCacheDir()
		if cache = filepath.Join(cache, "gkekit"); err != nil || os.MkdirAll(cache, 0o777) != nil {
			cache = os.TempDir()
		}
		dir = filepath.Join(cache, fmt.Sprintf("regress-%.8x", sha256.Sum256(m.text)))
	}
	unlock, err := journal.Lock(dir, kind)
	if err != nil {
		return nil, err
	}
	s.results = map[string]Result{}
	s.lines = &journal.Journal{Path: filepath.Join(dir, journal.Results)}
	if err = adopt(dir, m); err == nil {
		err = s.lines.Resume(damagedLine, collect(s.results))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	if s.Dir == "" && len(s.results) > 0 {
		s.warn("%d verdicts are those of a run that was stopped: if a script or weights have changed since, run the command again", len(s.results))
	}
	return func() {
		unlock()
		if s.Dir == "" && len(s.results) == s.planned {
			os.RemoveAll(dir)
		}
	}, nil
}

func adopt(dir string, m manifest) error {
	old, err := readManifest(dir)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, journal.Results)); err == nil {
			return fmt.Errorf("%s has %s but no %s, so it is not this run's: choose another folder", dir, journal.Results, manifestFile)
		}
		return atomicfile.Write(filepath.Join(dir, manifestFile), m.text)
	} else if err != nil {
		return err
	}
	if list := old.text.Differences(m.text); list != "" {
		return journal.Changed(dir, kind, list)
	}
	return nil
}

const damagedLine = "remove that line, and its problem is asked again"

func collect(results map[string]Result) func(line []byte) error {
	return func(line []byte) error {
		r, err := parseResult(line)
		if err == nil {
			results[r.Name()] = r
		}
		return err
	}
}

// Report adds up one run, or its shards. A folder of shards stands for them all.
// It only reads, so they may still be running.
func Report(dirs ...string) (Summary, error) {
	shards, err := journal.FindShards(dirs, manifestFile, kind)
	if err != nil {
		return Summary{}, err
	}
	var whole manifest
	results := map[string]Result{}
	for i, dir := range shards.Dirs {
		m, err := readManifest(dir)
		if err != nil {
			return Summary{}, err
		}
		if i == 0 {
			whole = m
		}
		if list := whole.text.Differences(m.text, "shard.index"); list != "" {
			return Summary{}, fmt.Errorf("%s and %s are different runs: in the first, %s", shards.Dirs[0], dir, list)
		}
		shards.Add(dir, m.Shard.Index, m.Shard.Count, "problem")
		lines := journal.Journal{Path: filepath.Join(dir, journal.Results)}
		if err := lines.Read(damagedLine, collect(results)); err != nil {
			return Summary{}, err
		}
	}
	s := summarize(whole, results, whole.Problems)
	s.Warnings, s.MissingShards = shards.Warnings, shards.Missing()
	return s, nil
}
