package match

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gkekit/gkekit/goban"
)

// A manifest is match.json: the settings of the games in a folder. A key that
// is added later must be left out at its default, so that old folders resume.
type manifest struct {
	Version int   `json:"version"`
	Games   int   `json:"games"`
	Shard   Shard `json:"shard"`
	SPRT    *SPRT `json:"sprt,omitempty"`

	A       entrant  `json:"a"`
	B       entrant  `json:"b"`
	Referee *entrant `json:"referee,omitempty"`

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

	// text is the JSON, with any keys that this program does not know.
	text []byte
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

func newManifest(s Settings, a, b entrant, referee *entrant) (manifest, error) {
	m := manifest{
		Version: formatVersion, Games: s.Games, Shard: s.Shard, SPRT: s.SPRT, A: a, B: b, Referee: referee,
		Size: s.Size.String(), Rules: rulesOf(s), Komi: s.Komi, Handicap: s.Handicap, Seed: s.Seed, MaxMoves: s.MaxMoves,
		MarginSeconds: s.Margin.Seconds(), HangAfterSeconds: s.HangAfter.Seconds(),
	}
	m.Openings.RandomMoves, m.Openings.Count = s.RandomMoves, len(s.Openings)
	if len(s.Openings) > 0 {
		digest := sha256.New()
		for _, p := range s.Openings {
			digest.Write(append(appendMoves(nil, p.Moves, s.Size, 0), 0xff, byte(p.Next())))
		}
		m.Openings.SHA256 = hex.EncodeToString(digest.Sum(nil))
	}
	text, err := json.MarshalIndent(m, "", "  ")
	m.text = append(text, '\n')
	return m, err
}

// byteOrderMark is what some Windows editors put before a file that they save.
var byteOrderMark = []byte("\uFEFF")

func readManifest(dir string) (manifest, error) {
	path := filepath.Join(dir, manifestFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return manifest{}, err
	}
	m := manifest{text: bytes.TrimPrefix(text, byteOrderMark)}
	if err = decode(m.text, &m); err == nil {
		err = m.validate()
	}
	if err != nil {
		return manifest{}, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return m, nil
}

func (m manifest) validate() error {
	if m.Games < 1 || m.Games > maxGames {
		return errors.New("its number of games is missing or impossible")
	}
	if m.SPRT != nil {
		return errors.Join(m.SPRT.validate(), m.Shard.validate())
	}
	return m.Shard.validate()
}

// differences lists the settings that other has changed, apart from those
// named, each as "komi is 7.5, not 6.5" with the value of m first.
func (m manifest) differences(other manifest, apartFrom ...string) []string {
	ours, theirs := m.flat(), other.flat()
	all := maps.Clone(ours)
	maps.Copy(all, theirs)
	show := func(value string) string {
		if value == "" {
			return "unset"
		}
		return value
	}
	var list []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if ours[key] == theirs[key] || slices.Contains(apartFrom, key) {
			continue
		}
		if owner, ok := strings.CutSuffix(key, ".sha256"); ok && ours[key] != "" && theirs[key] != "" {
			list = append(list, fmt.Sprintf("the contents of %s differ (SHA-256 %.13s…\", not %.13s…\")", owner, ours[key], theirs[key]))
		} else {
			list = append(list, fmt.Sprintf("%s is %s, not %s", key, show(ours[key]), show(theirs[key])))
		}
	}
	return list
}

// flat returns each value as JSON, under a dotted name such as a.options.level.
func (m manifest) flat() map[string]string {
	values := map[string]string{}
	var walk func(name string, value any)
	walk = func(name string, value any) {
		if object, ok := value.(map[string]any); ok {
			for key, inner := range object {
				walk(name+"."+key, inner)
			}
			return
		}
		text, _ := json.Marshal(value) // it has just been JSON
		values[strings.TrimPrefix(name, ".")] = string(text)
	}
	var root any
	_ = json.Unmarshal(m.text, &root) // checked when m was made
	walk("", root)
	return values
}
