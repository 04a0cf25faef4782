package gtp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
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

// Terms are what KataGo's words for rules can say.
type Terms struct {
	Rules goban.Rules
	// Komi is the one that they state, and else the usual one for the rules.
	Komi       float64
	StatesKomi bool
	// Exact is false if they have a button, a tax or a ko rule that goban lacks.
	Exact bool
}

// ParseRules reads rules as KataGo takes them: by name, as a JSON object, or in
// its compact notation, such as "koSIMPLEscoreAREAtaxNONEsui0". What the last two
// leave out stays as in base.
func ParseRules(text string, base goban.Rules) (Terms, error) {
	var fields map[string]json.RawMessage
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "{") {
		if err := json.Unmarshal([]byte(text), &fields); err != nil {
			return Terms{}, fmt.Errorf("the rules are not KataGo's JSON object: %w", err)
		}
	} else if fields = compactFields(text); fields == nil {
		return parseRulesName(text)
	}
	k, komi := toKata(base), 0.0
	k.Tax = ""
	places := map[string]any{
		"ko": &k.Ko, "scoring": &k.Scoring, "score": &k.Scoring, "tax": &k.Tax, "suicide": &k.Suicide, "hasButton": &k.HasButton,
		"whiteHandicapBonus": &k.WhiteHandicapBonus, "friendlyPassOk": &k.FriendlyPassOk, "komi": &komi,
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if places[key] == nil {
			return Terms{}, fmt.Errorf("the rules have the unknown key %.20q: want %s", key, strings.Join(slices.Sorted(maps.Keys(places)), ", "))
		} else if value := fields[key]; string(value) == "null" || json.Unmarshal(value, places[key]) != nil {
			return Terms{}, fmt.Errorf("%s cannot be %.20q", key, value)
		}
	}
	terms, err := k.terms()
	if _, terms.StatesKomi = fields["komi"]; terms.StatesKomi {
		terms.Komi = komi
	}
	return terms, cmp.Or(err, goban.ValidateKomi(terms.Komi))
}

func (k kataRules) terms() (Terms, error) {
	const spight = "SPIGHT" // a superko that a pass lifts
	inexact := k.HasButton
	if strings.EqualFold(k.Ko, spight) {
		k.Ko, inexact = kata.Ko[goban.PositionalSuperko], true
	}
	ko, errKo := pick("ko", k.Ko, kata.Ko)
	scoring, errScoring := pick("scoring", k.Scoring, kata.Scoring)
	tax, errTax := pick("tax", cmp.Or(k.Tax, kata.Tax[scoring]), append(slices.Clip(kata.Tax), "ALL"))
	bonus, errBonus := ParseBonus(k.WhiteHandicapBonus)
	rules := goban.Rules{Ko: goban.KoRule(ko), Scoring: goban.Scoring(scoring), Suicide: k.Suicide}
	komi := rules.DefaultKomi(0)
	if rules.Scoring == goban.AreaScoring {
		// KataGo's Japanese rules have friendlyPassOk false too, and mean agreement.
		rules.HandicapBonus, rules.CaptureDead = bonus, !k.FriendlyPassOk
		if k.HasButton {
			komi = wholeKomi
		}
	}
	return Terms{Rules: rules, Komi: komi, Exact: !inexact && tax == scoring}, cmp.Or(errKo, errScoring, errTax, errBonus)
}

// compactRule is one rule of the compact notation. Its groups are in pairs of a
// key and a value: a word, a switch, or the komi.
var compactRule = regexp.MustCompile(`^(?:(ko|scoring|score|tax|whb) *(N-1|0|[A-Z]+)|(sui|button|fpok) *([01])|(komi) *([-+.\d]+)) *`)

// compactFields returns the JSON object that a text in the compact notation stands
// for, or nil if it is none.
func compactFields(text string) map[string]json.RawMessage {
	keys := map[string]string{"whb": "whiteHandicapBonus", "sui": "suicide", "button": "hasButton", "fpok": "friendlyPassOk"}
	fields := map[string]json.RawMessage{}
	for {
		m := compactRule.FindStringSubmatch(text)
		if m == nil {
			return nil
		}
		key, value := m[1]+m[3]+m[5], strconv.Quote(m[2])
		if m[3] != "" {
			value = strconv.FormatBool(m[4] == "1")
		} else if komi, err := strconv.ParseFloat(m[6], 64); err == nil {
			value = fmt.Sprint(komi)
		}
		fields[cmp.Or(keys[key], key)] = json.RawMessage(value)
		if text = text[len(m[0]):]; text == "" {
			return fields
		}
	}
}

// wholeKomi is the usual one in New Zealand, and with a button.
const wholeKomi = 7

func parseRulesName(name string) (t Terms, err error) {
	t.Exact = true
	switch strings.NewReplacer("_", "", " ", "", "-", "").Replace(strings.ToLower(name)) {
	case "chinese": // as tournaments apply them, says KataGo
		t.Rules = goban.Rules{Scoring: goban.AreaScoring}
	case "chineseogs", "chinesekgs":
		t.Rules = goban.Chinese
	case "nz", "newzealand":
		t.Rules, t.Komi = goban.NewZealand, wholeKomi
	case "goe", "ing":
		t.Rules = goban.NewZealand
		t.Rules.Ko = goban.PositionalSuperko
	case "agabutton":
		t = Terms{Rules: goban.AGA, Komi: wholeKomi}
	case "stonescoring", "ancientarea":
		t = Terms{Rules: goban.Rules{Scoring: goban.AreaScoring, HandicapBonus: goban.NoBonus}}
	case "ancientterritory":
		t = Terms{Rules: goban.Japanese}
	default:
		t.Rules, err = goban.ParseRules(name)
	}
	t.Komi = cmp.Or(t.Komi, t.Rules.DefaultKomi(0))
	return t, err
}
