package gtp_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

func TestRulesSurviveKataGosJSON(t *testing.T) {
	for _, want := range []goban.Rules{goban.Japanese, goban.Chinese, goban.AGA, goban.NewZealand, goban.TrompTaylor} {
		terms, err := gtp.ParseRules(gtp.FormatRules(want), goban.Rules{Suicide: true})
		require.NoError(t, err)
		assert.Equal(t, want, terms.Rules)
		assert.True(t, terms.Exact)
	}
}

func TestRulesThatGobanLacksAreNotExact(t *testing.T) {
	for text, want := range map[string]bool{
		`{"suicide":true}`: true, "New_Zealand": true, "chinese-ogs": true,
		`{"hasButton":true}`: false, `{"tax":"ALL"}`: false, "stone-scoring": false, `{"ko":"SPIGHT"}`: false, "agabutton": false, "taxSEKI": false,
	} {
		terms, err := gtp.ParseRules(text, goban.AGA)
		require.NoError(t, err)
		assert.Equal(t, goban.AreaScoring, terms.Rules.Scoring, text)
		assert.Equal(t, want, terms.Exact, text)
	}
	for _, text := range []string{"chess", "{", `{"ko":"never"}`, `{"suicide":"yes"}`, `{"whiteHandicapBonus":"2N"}`,
		`{"scorring":"AREA"}`, `{"Ko":"SIMPLE"}`, `{"tax":"HIGH"}`, `{"ko":null}`, `{"komi":"7"}`, `{"komi":5000}`, "", "koSIMPLEsui2", "koNEVER", "komi1.2.3",
	} {
		_, err := gtp.ParseRules(text, goban.AGA)
		assert.Error(t, err, text)
	}
}

func TestKomiAndTheCompactNotation(t *testing.T) {
	for text, want := range map[string]gtp.Terms{
		`{"score":"TERRITORY","ko":"SIMPLE","suicide":false,"komi":0}`: {StatesKomi: true},
		"koSIMPLEscoreTERRITORYtaxSEKIsui0":                            {Komi: 6.5},
		"koSITUATIONALscoreAREAtaxNONEsui0whbN-1fpok1komi-3.5":         {Rules: goban.AGA, Komi: -3.5, StatesKomi: true},
		"whbN sui 0 fpok1": {Rules: goban.Chinese, Komi: 7.5},
		"New Zealand":      {Rules: goban.NewZealand, Komi: 7},
		"korean":           {Komi: 6.5},
	} {
		terms, err := gtp.ParseRules(text, goban.TrompTaylor)
		require.NoError(t, err, text)
		want.Exact = true
		assert.Equal(t, want, terms, text)
	}
}
