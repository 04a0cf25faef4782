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
		rules, exact, err := gtp.ParseRules(gtp.FormatRules(want), goban.Rules{Suicide: true})
		require.NoError(t, err)
		assert.Equal(t, want, rules)
		assert.True(t, exact)
	}
}

func TestRulesThatGobanLacksAreNotExact(t *testing.T) {
	for text, want := range map[string]bool{
		`{"suicide":true}`: true, "New_Zealand": true, "chinese-ogs": true,
		`{"hasButton":true}`: false, `{"tax":"ALL"}`: false, "stone-scoring": false,
	} {
		rules, exact, err := gtp.ParseRules(text, goban.AGA)
		require.NoError(t, err)
		assert.Equal(t, goban.AreaScoring, rules.Scoring, text)
		assert.Equal(t, want, exact, text)
	}
	for _, text := range []string{"chess", "{", `{"ko":"never"}`, `{"suicide":"yes"}`, `{"whiteHandicapBonus":"2N"}`} {
		_, _, err := gtp.ParseRules(text, goban.AGA)
		assert.Error(t, err, text)
	}
}
