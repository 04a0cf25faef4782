package gtp

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/internal/kata"
)

// kataRules is the object of kata-get-rules and kata-set-rules.
type kataRules struct {
	Ko                 string `json:"ko"`
	Scoring            string `json:"scoring"`
	Tax                string `json:"tax"`
	Suicide            bool   `json:"suicide"`
	HasButton          bool   `json:"hasButton"`
	WhiteHandicapBonus string `json:"whiteHandicapBonus"`
	FriendlyPassOk     bool   `json:"friendlyPassOk"`
}

func toKata(r goban.Rules) kataRules {
	if r.Scoring == goban.TerritoryScoring {
		r.HandicapBonus = goban.NoBonus
	}
	return kataRules{
		Ko: kata.Ko[r.Ko], Scoring: kata.Scoring[r.Scoring], Tax: kata.Tax[r.Scoring], Suicide: r.Suicide,
		WhiteHandicapBonus: kata.Bonus[r.HandicapBonus], FriendlyPassOk: !r.CaptureDead,
	}
}

// FormatRules writes rules as KataGo's JSON object.
func FormatRules(r goban.Rules) string {
	text, _ := json.Marshal(toKata(r)) // it has only text and switches
	return string(text)
}

// ParseBonus reads a handicap bonus as KataGo writes it: "N", "N-1" or "0".
func ParseBonus(text string) (goban.HandicapBonus, error) {
	i, err := pick("whiteHandicapBonus", text, kata.Bonus)
	return goban.HandicapBonus(i), err
}

func pick(field, text string, names []string) (int, error) {
	if i := slices.Index(names, strings.ToUpper(text)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%s is %.20q: want one of %s", field, text, strings.Join(names, ", "))
}

// ParseRules reads rules as KataGo takes them: by name, or as a JSON object in
// which what is left out stays as in base. They are exact unless they have a
// button or a tax that goban lacks.
func ParseRules(text string, base goban.Rules) (rules goban.Rules, exact bool, err error) {
	if text = strings.TrimSpace(text); !strings.HasPrefix(text, "{") {
		return parseRulesName(text)
	}
	k := toKata(base)
	k.Tax = ""
	if err := json.Unmarshal([]byte(text), &k); err != nil {
		return base, false, fmt.Errorf("the rules are not KataGo's JSON object: %w", err)
	}
	ko, err := pick("ko", k.Ko, kata.Ko)
	if err != nil {
		return base, false, err
	}
	scoring, err := pick("scoring", k.Scoring, kata.Scoring)
	if err != nil {
		return base, false, err
	}
	rules = goban.Rules{Ko: goban.KoRule(ko), Scoring: goban.Scoring(scoring), Suicide: k.Suicide}
	bonus, err := ParseBonus(k.WhiteHandicapBonus)
	if rules.Scoring == goban.AreaScoring {
		// KataGo's Japanese rules have friendlyPassOk false too, and mean agreement.
		rules.HandicapBonus, rules.CaptureDead = bonus, !k.FriendlyPassOk
	}
	return rules, !k.HasButton && (k.Tax == "" || strings.EqualFold(k.Tax, kata.Tax[scoring])), err
}

func parseRulesName(name string) (rules goban.Rules, exact bool, err error) {
	switch strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(name)) {
	case "chinese": // as tournaments apply them, says KataGo
		return goban.Rules{Scoring: goban.AreaScoring}, true, nil
	case "chinese-ogs", "chinese-kgs":
		return goban.Chinese, true, nil
	case "aga-button":
		return goban.AGA, false, nil
	case "stone-scoring", "ancient-area":
		return goban.Rules{Scoring: goban.AreaScoring, HandicapBonus: goban.NoBonus}, false, nil
	case "ancient-territory":
		return goban.Japanese, false, nil
	}
	rules, err = goban.ParseRules(name)
	return rules, err == nil, err
}
