// Package kata has KataGo's names for rules, which it uses in both GTP and SGF.
package kata

import "github.com/gkekit/gkekit/goban"

// The names, by goban's values. Tax goes by the scoring that implies it.
var (
	Ko      = []string{goban.SimpleKo: "SIMPLE", goban.PositionalSuperko: "POSITIONAL", goban.SituationalSuperko: "SITUATIONAL"}
	Scoring = []string{goban.TerritoryScoring: "TERRITORY", goban.AreaScoring: "AREA"}
	Tax     = []string{goban.TerritoryScoring: "SEKI", goban.AreaScoring: "NONE"}
	Bonus   = []string{goban.BonusN: "N", goban.BonusNMinusOne: "N-1", goban.NoBonus: "0"}
)
