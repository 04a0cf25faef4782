package goban

import (
	"fmt"
	"strings"
)

// Scoring is a way to count a game.
type Scoring uint8

// The ways to count.
const (
	// TerritoryScoring counts territory and prisoners. A seki has no territory.
	TerritoryScoring Scoring = iota
	// AreaScoring counts territory and living stones, and gives White the
	// handicap bonus.
	AreaScoring
)

// A KoRule says which repetitions are forbidden.
type KoRule uint8

// The ko rules.
const (
	SimpleKo           KoRule = iota // no taking a ko back at once
	PositionalSuperko                // no earlier board may come back
	SituationalSuperko               // nor with the same player to move
)

// A HandicapBonus is what White gets for N handicap stones under area scoring.
type HandicapBonus uint8

// The handicap bonuses.
const (
	BonusN         HandicapBonus = iota // as in Chinese rules
	BonusNMinusOne                      // as in AGA rules
	NoBonus
)

// Rules are the points on which rule sets differ. The zero value is Japanese.
type Rules struct {
	Scoring Scoring
	Ko      KoRule
	Suicide bool // a move may kill its own group, if that has several stones
	// HandicapBonus counts only under area scoring.
	HandicapBonus HandicapBonus
	// CaptureDead says that no stones are removed by agreement: the board is
	// counted as it stands, so dead stones must be captured before passing.
	CaptureDead bool
}

// The common rule sets.
var (
	Japanese    = Rules{}
	Chinese     = Rules{Scoring: AreaScoring, Ko: PositionalSuperko}
	AGA         = Rules{Scoring: AreaScoring, Ko: SituationalSuperko, HandicapBonus: BonusNMinusOne}
	NewZealand  = Rules{Scoring: AreaScoring, Ko: SituationalSuperko, Suicide: true, HandicapBonus: NoBonus}
	TrompTaylor = Rules{Scoring: AreaScoring, Ko: PositionalSuperko, Suicide: true, HandicapBonus: NoBonus, CaptureDead: true}
)

// Bonus returns the points that White gets, besides komi, for a handicap.
func (r Rules) Bonus(handicap int) int {
	switch {
	case r.Scoring != AreaScoring || handicap < 2 || r.HandicapBonus == NoBonus:
		return 0
	case r.HandicapBonus == BonusNMinusOne:
		return handicap - 1
	}
	return handicap
}

// DefaultKomi returns the usual komi: 6.5, or 7.5 under area scoring, or 0.5
// in a game with a handicap.
func (r Rules) DefaultKomi(handicap int) float64 {
	switch {
	case handicap > 0:
		return 0.5
	case r.Scoring == AreaScoring:
		return 7.5
	}
	return 6.5
}

// MaxKomi is the largest komi, for either side.
const MaxKomi = 1000

// ValidateKomi reports whether a game can have this komi.
func ValidateKomi(komi float64) error {
	if !(-MaxKomi <= komi && komi <= MaxKomi) {
		return fmt.Errorf("komi must be from %d to %d, not %v", -MaxKomi, MaxKomi, komi)
	}
	return nil
}

// ParseRules returns the nearest Rules to a rule set's name, as people and
// SGF files write it.
func ParseRules(name string) (Rules, error) {
	switch strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name)) {
	case "japanese", "jp", "japan", "korean", "kr":
		return Japanese, nil
	case "chinese", "cn", "china":
		return Chinese, nil
	case "aga", "bga", "french":
		return AGA, nil
	case "nz", "newzealand", "goe", "ing":
		return NewZealand, nil
	case "tromptaylor":
		return TrompTaylor, nil
	case "cgos":
		rules := TrompTaylor
		rules.Suicide = false
		return rules, nil
	}
	return Rules{}, fmt.Errorf("unknown rules %.40q: want japanese, chinese, aga, nz or tromp-taylor", name)
}
