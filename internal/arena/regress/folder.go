package regress

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
	"github.com/gkekit/gkekit/internal/toolchain"
)

const (
	kind         = "regression run"
	manifestFile = "regress.json"
)

// A manifest is regress.json: all that decides the results in a folder.
type manifest struct {
	Version  int                     `json:"version"`
	Problems int                     `json:"problems"`
	Shard    arena.Shard             `json:"shard"`
	Files    map[string]arena.Digest `json:"files"`
	Only     string                  `json:"only,omitempty"`
	Engine   struct {
		arena.Engine
		Direct bool `json:"direct,omitempty"`
	} `json:"engine"`
	Rules            string  `json:"rules,omitempty"`
	Seed             uint32  `json:"seed"`
	KeepEngine       bool    `json:"keep_engine,omitempty"`
	HangAfterSeconds float64 `json:"hang_after_seconds,omitempty"`

	text arena.Manifest
}

func newManifest(s *session, suite *Suite) (m manifest, err error) {
	p, e := s.engine, &m.Engine
	m = manifest{
		Version: journal.Version, Problems: suite.Len(), Shard: s.Shard, Files: suite.digests, Only: suite.only,
		Rules: p.Rules, Seed: p.Request.Seed, KeepEngine: s.KeepEngine, HangAfterSeconds: s.HangAfter.Seconds(),
	}
	e.Engine, e.Direct = arena.NewEngine(p.name, p.version, p.Source, p.identity, p.Request.Threads, p.Request.Limits), p.direct
	m.text, err = arena.NewManifest(m)
	return m, err
}

func (m *manifest) Validate() error { return m.Shard.Validate() }

func readManifest(dir string) (m manifest, err error) {
	m.text, err = arena.ReadManifest(filepath.Join(dir, manifestFile), &m)
	return m, err
}

// open makes the run's folder, or takes up the one that is there.
func (s *session) open(m manifest) (closeFolder func(), err error) {
	dir := s.Dir
	if dir == "" {
		cache, err := toolchain.CacheDir()
		if err != nil {
			cache = os.TempDir()
		}
		dir = filepath.Join(cache, fmt.Sprintf("regress-%.8x", sha256.Sum256(m.text)))
	}
	unlock, err := arena.Lock(dir, kind)
	if err != nil {
		return nil, err
	}
	s.results = map[string]Result{}
	s.lines = &journal.Journal{Path: filepath.Join(dir, arena.Results)}
	if err = m.text.Adopt(filepath.Join(dir, manifestFile), kind, new(manifest)); err == nil {
		err = s.lines.Resume(damagedLine, collect(s.results))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return func() {
		unlock()
		if s.Dir == "" && len(s.results) == s.planned {
			os.RemoveAll(dir)
		}
	}, nil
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
	shards, err := arena.FindShards(dirs, manifestFile, kind)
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
		lines := journal.Journal{Path: filepath.Join(dir, arena.Results)}
		if err := lines.Read(damagedLine, collect(results)); err != nil {
			return Summary{}, err
		}
	}
	s := summarize(whole, results, whole.Problems)
	s.Warnings, s.MissingShards = shards.Warnings, shards.Missing()
	return s, nil
}
