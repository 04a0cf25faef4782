package goban

import (
	"fmt"
	"strings"
)

// Scoring is a way to count a game.
type Scoring uint8

// The ways to count.
const (
	// TerritoryScoring counts territory and prisoners.
	TerritoryScoring Scoring = iota
	// AreaScoring counts territory and living stones, and gives White a point
	// for each handicap stone.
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

// Rules are the points on which rule sets differ. The zero value is Japanese.
type Rules struct {
	Scoring Scoring
	Ko      KoRule
	Suicide bool // a move may kill its own group, if that has several stones
}

// The two common rule sets.
var (
	Japanese = Rules{}
	Chinese  = Rules{Scoring: AreaScoring, Ko: PositionalSuperko}
)

// ParseRules returns the nearest Rules to a rule set's name, as people and
// SGF files write it.
func ParseRules(name string) (Rules, error) {
	switch strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name)) {
	case "japanese", "jp", "japan", "korean", "kr":
		return Japanese, nil
	case "chinese", "cn", "china":
		return Chinese, nil
	case "aga", "bga", "french":
		return Rules{Scoring: AreaScoring, Ko: SituationalSuperko}, nil
	case "nz", "newzealand", "goe", "ing":
		return Rules{Scoring: AreaScoring, Ko: SituationalSuperko, Suicide: true}, nil
	case "tromptaylor":
		return Rules{Scoring: AreaScoring, Ko: PositionalSuperko, Suicide: true}, nil
	}
	return Rules{}, fmt.Errorf("unknown rules %.40q: want japanese, chinese, aga, nz or tromp-taylor", name)
}
