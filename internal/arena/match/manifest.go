package match

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/arena"
	"github.com/gkekit/gkekit/internal/journal"
)

// A Manifest is match.json or tuning.json: the settings of the games in a folder.
type Manifest struct {
	Version int         `json:"version"`
	Games   int         `json:"games"`
	Shard   arena.Shard `json:"shard"`
	SPRT    *SPRT       `json:"sprt,omitempty"`

	A       arena.Engine  `json:"a"`
	B       arena.Engine  `json:"b"`
	Referee *arena.Engine `json:"referee,omitempty"`

	Conditions
	// Tuning is the plan of a tuning, which its package reads.
	Tuning json.RawMessage `json:"tuning,omitempty"`

	text arena.Manifest
}

// Conditions are the settings that do not depend on who plays.
type Conditions struct {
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

// A Kind is a use of a folder of games. Its manifest is named after it.
type Kind string

// The kinds.
const (
	MatchKind      Kind = "match"
	TuningKind     Kind = "tuning"
	TournamentKind Kind = "tournament"
)

// File returns the name of the manifest.
func (k Kind) File() string { return string(k) + ".json" }

func (m Manifest) kind() Kind {
	if m.Tuning != nil {
		return TuningKind
	}
	return MatchKind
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

// ConditionsOf picks them from settings.
func ConditionsOf(s Settings) Conditions {
	c := Conditions{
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
func newManifest(s Settings, t Table, tuning json.RawMessage) (m Manifest, err error) {
	m = Manifest{
		Version: journal.Version, Games: s.Games, Shard: s.Shard, SPRT: s.SPRT,
		A: t.A.Record, B: t.B.Record, Conditions: ConditionsOf(s), Tuning: tuning,
	}
	if t.Referee != nil {
		m.Referee = &t.Referee.Record
	}
	m.text, err = arena.NewManifest(m)
	return m, err
}

// ReadManifest reads that of a folder.
func ReadManifest(dir string, k Kind) (m Manifest, err error) {
	path := filepath.Join(dir, k.File())
	if m.text, err = arena.ReadManifest(path, &m); err == nil && m.kind() != k {
		err = fmt.Errorf("cannot read %s: it is not that of a %s", path, k)
	}
	return m, err
}

// Validate checks what has been read.
func (m *Manifest) Validate() error {
	if m.Games < 1 || m.Games > MaxGames {
		return errors.New("its number of games is missing or impossible")
	}
	err := m.Shard.Validate()
	if m.SPRT != nil {
		err = errors.Join(m.SPRT.validate(), err)
	}
	return err
}
