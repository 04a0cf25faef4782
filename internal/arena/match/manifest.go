package match

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/journal"
)

// A manifest is match.json or tuning.json: the settings of the games in a folder.
type manifest struct {
	Version int   `json:"version"`
	Games   int   `json:"games"`
	Shard   Shard `json:"shard"`
	SPRT    *SPRT `json:"sprt,omitempty"`

	A       entrant  `json:"a"`
	B       entrant  `json:"b"`
	Referee *entrant `json:"referee,omitempty"`

	conditions
	Tuning *tuningPlan `json:"tuning,omitempty"`

	text journal.Manifest
}

// conditions are the settings that do not depend on who plays.
type conditions struct {
	Size     string  `json:"size"`
	Rules    rules   `json:"rules"`
	Komi     float64 `json:"komi"`
	Handicap int     `json:"handicap"`
	Openings struct {
		RandomMoves int    `json:"random_moves,omitempty"`
		Count       int    `json:"count,omitempty"`
		SHA256      string `json:"sha256,omitempty"`
	} `json:"openings"`
	Seed             uint32  `json:"seed"`
	MaxMoves         int     `json:"max_moves"`
	MarginSeconds    float64 `json:"margin_seconds"`
	HangAfterSeconds float64 `json:"hang_after_seconds,omitempty"`
	Record           bool    `json:"record,omitempty"`
	SampleMoves      int     `json:"sample_moves,omitempty"`
	Temperature      float64 `json:"temperature,omitempty"`
}

// A kind is a use of a folder of games. Its manifest is named after it.
type kind string

const (
	matchKind      kind = "match"
	tuningKind     kind = "tuning"
	tournamentKind kind = "tournament"
)

func (k kind) file() string { return string(k) + ".json" }

func (m manifest) kind() kind {
	if m.Tuning != nil {
		return tuningKind
	}
	return matchKind
}

// An entrant is what identifies a Player. It holds no path, so that shards may
// keep their engines in different places.
type entrant struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Command     string            `json:"command,omitempty"`
	SHA256      string            `json:"sha256,omitempty"`
	Options     map[string]string `json:"options,omitempty"`
	Threads     int               `json:"threads"`
	TimeSeconds float64           `json:"time_seconds,omitempty"`
	Nodes       int64             `json:"nodes,omitempty"`
	Clock       *timeControl      `json:"clock,omitempty"`
}

type rules struct {
	Scoring       string `json:"scoring"`
	Ko            string `json:"ko"`
	Suicide       bool   `json:"suicide"`
	HandicapBonus string `json:"handicap_bonus,omitempty"` // if the match has one that is not N
	CaptureDead   bool   `json:"capture_dead,omitempty"`
}

func rulesOf(s Settings) rules {
	r := rules{
		Scoring: map[goban.Scoring]string{goban.TerritoryScoring: "territory", goban.AreaScoring: "area"}[s.Rules.Scoring],
		Ko: map[goban.KoRule]string{
			goban.SimpleKo: "simple", goban.PositionalSuperko: "positional", goban.SituationalSuperko: "situational",
		}[s.Rules.Ko],
		Suicide: s.Rules.Suicide, CaptureDead: s.Rules.CaptureDead,
	}
	if s.Rules.Scoring == goban.AreaScoring && s.Handicap >= 2 {
		r.HandicapBonus = map[goban.HandicapBonus]string{goban.BonusNMinusOne: "N-1", goban.NoBonus: "0"}[s.Rules.HandicapBonus]
	}
	return r
}

type timeControl struct {
	MainSeconds      float64 `json:"main_seconds"`
	IncrementSeconds float64 `json:"increment_seconds,omitempty"`
	PeriodSeconds    float64 `json:"period_seconds,omitempty"`
	Periods          int     `json:"periods,omitempty"`
	Stones           int     `json:"stones,omitempty"`
}

// title returns the name and version, fit for a line of a table.
func (e entrant) title() string {
	unprintable := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(e.Name+" "+e.Version, unprintable), " ")
}

func conditionsOf(s Settings) conditions {
	c := conditions{
		Size: s.Size.String(), Rules: rulesOf(s), Komi: s.Komi, Handicap: s.Handicap, Seed: s.Seed, MaxMoves: s.MaxMoves,
		MarginSeconds: s.Margin.Seconds(), HangAfterSeconds: s.HangAfter.Seconds(),
		Record: s.Record, SampleMoves: s.SampleMoves, Temperature: s.Temperature,
	}
	c.Openings.RandomMoves, c.Openings.Count = s.RandomMoves, len(s.Openings)
	if len(s.Openings) > 0 {
		digest := sha256.New()
		for _, p := range s.Openings {
			digest.Write(append(appendMoves(nil, p.Moves, s.Size, 0), 0xff, byte(p.Next())))
		}
		c.Openings.SHA256 = hex.EncodeToString(digest.Sum(nil))
	}
	return c
}

// newManifest describes the games at a table whose engines have been identified.
func newManifest(s Settings, t table, tuning *tuningPlan) (m manifest, err error) {
	m = manifest{
		Version: journal.Version, Games: s.Games, Shard: s.Shard, SPRT: s.SPRT,
		A: t.a.entrant, B: t.b.entrant, conditions: conditionsOf(s), Tuning: tuning,
	}
	if t.referee != nil {
		m.Referee = &t.referee.entrant
	}
	m.text, err = journal.NewManifest(m)
	return m, err
}

func readManifest(dir string, k kind) (m manifest, err error) {
	path := filepath.Join(dir, k.file())
	if m.text, err = journal.ReadManifest(path, &m); err == nil && m.kind() != k {
		err = fmt.Errorf("cannot read %s: it is not that of a %s", path, k)
	}
	return m, err
}

func (m *manifest) Validate() error {
	if m.Games < 1 || m.Games > maxGames {
		return errors.New("its number of games is missing or impossible")
	}
	err := m.Shard.validate()
	if m.SPRT != nil {
		err = errors.Join(m.SPRT.validate(), err)
	}
	if m.Tuning != nil {
		err = errors.Join(m.Tuning.validate(), err)
	}
	return err
}
