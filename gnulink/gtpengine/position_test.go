package gtpengine_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/goban"
)

const newGame = "boardsize 9; clear_board; komi 6.5; "

func TestOnlyTheDifferenceIsSent(t *testing.T) {
	l := puppet(t, "undo=", "genmove=j9", "final_status_list=", "estimate_score=0", "time_settings=", "time_left=")
	assert.Equal(t, newGame+"play B E5; play W pass; genmove B", l.move(game("B:E5 W:pass")))
	assert.Equal(t, "play W C3; genmove B", l.move(game("B:E5 W:pass B:J9 W:C3")))
	assert.Equal(t, "undo; undo; play W D4; genmove B", l.move(game("B:E5 W:pass B:J9 W:D4")))
	assert.Equal(t, newGame+"genmove B", l.move(game("")), "a new game is not undone move by move")
}

func TestWithoutUndoTheGameIsReplayed(t *testing.T) {
	for rule, attempt := range map[string]string{"name=x": "", "undo=? cannot undo": "undo; "} {
		l := puppet(t, rule)
		l.move(game("B:E5 W:C3"))
		assert.Equal(t, attempt+newGame+"play B E5; play W C3; genmove B", l.move(game("B:E5 W:C3")))
	}
}

func TestResigningIsNotAMove(t *testing.T) {
	l := puppet(t, "undo=", "genmove=RESIGN")
	assert.Equal(t, goban.White.Resign(), l.run(moveIn(game("B:E5"))).Move)
	l.sent()
	assert.Equal(t, "boardsize 9; clear_board; komi 6.5; play B E5; play W C3; genmove B", l.move(game("B:E5 W:C3")))
}

func TestHandicapGoesByHandicapCommands(t *testing.T) {
	for _, c := range []struct{ rule, steps, want string }{
		{"set_free_handicap=", "+B:C3 +B:E5", "set_free_handicap C3 E5"},
		{"set_free_handicap=", "B:C3 B:E5", "set_free_handicap C3 E5"},
		{"fixed_handicap=", "+B:G7 +B:C3", "fixed_handicap 2"},
		{"fixed_handicap=", "+B:C3 +B:E5", "play B E5; play B C3"},
		{"name=x", "+B:C3 +B:G7", "play B G7; play B C3"},
	} {
		position := game(c.steps)
		position.Handicap = 2
		l := puppet(t, c.rule)
		assert.Equal(t, newGame+c.want+"; genmove W", l.move(position))
		assert.Equal(t, "play B A1; genmove W", l.move(position.With(game("W:pass B:A1").Moves...)))
	}
}

func TestSetupBecomesPlaysAndPrisonersKomi(t *testing.T) {
	position := game("W:A1 B:A2 B:B1 B:E5 +E:E5 +W:G7 W:C3")
	position.Prisoners.ByBlack = 2
	assert.Equal(t, "boardsize 9; clear_board; komi 3.5; play W G7; play B A2; play B B1; play W C3; genmove B",
		puppet(t).move(position))
}

func TestHandicapCompensationSurvivesWithoutHandicapCommands(t *testing.T) {
	position := game("+B:C3 +B:G7")
	position.Handicap, position.Rules = 2, goban.Chinese
	assert.Contains(t, puppet(t).move(position), "komi 8.5")
}

func TestWhatGTPCannotSayIsAnError(t *testing.T) {
	assert.ErrorContains(t, puppet(t).fail(moveIn(game("+W:A1 +B:A2 +B:B1"))), "A1, which has no liberty")
	assert.ErrorContains(t, puppet(t, "play B E5=? no way").fail(moveIn(game("B:E5"))), `refused "play B E5": no way`)
	assert.ErrorContains(t, puppet(t, "komi=? too odd").fail(moveIn(game("B:E5"))), "too odd")
}

func TestRulesAndShape(t *testing.T) {
	position := goban.Position{Size: goban.Size{Width: 9, Height: 13}, Rules: goban.Chinese}
	assert.Equal(t, "kgs-rules chinese; rectangular_boardsize 9 13; clear_board; komi 0; genmove B",
		puppet(t, "kgs-rules=", "rectangular_boardsize=").move(position))
	assert.Contains(t, puppet(t, "kata-set-rules=", "kgs-rules=").move(game("")),
		`kata-set-rules {"ko":"SIMPLE","scoring":"TERRITORY","tax":"SEKI","suicide":false,"hasButton":false,"whiteHandicapBonus":"0","friendlyPassOk":true};`)
}

func TestNothingIsAssumedAfterANewGameOrAResignation(t *testing.T) {
	l, request := puppet(t, "time_settings=", "time_left=", "genmove=resign"), moveIn(game("B:E5"))
	request.Limits.Time = time.Minute
	for range 2 {
		l.run(request)
		assert.Regexp(t, "clear_board; .*play B E5; time_settings 0 60 1; time_left W 60 1; genmove W$", l.sent())
	}
}
