package judge_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/judge"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// evidence is for a move of Black, who owns the columns left of a border. White
// owns the rest.
func evidence(t *testing.T, rules goban.Rules, border int, drawing string) judge.Evidence {
	rows := strings.Fields(drawing)
	p := goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}, Rules: rules}
	var owners []float64
	for q := range p.Size.Points() {
		if i := strings.IndexByte("XO", rows[q.Y][q.X]); i >= 0 {
			p.Moves = append(p.Moves, goban.Color(i+1).Setup(q))
		}
		owners = append(owners, float64(min(max(2*(border-q.X)-1, -1), 1)))
	}
	b, err := goban.NewBoard(p)
	require.NoError(t, err)
	return judge.Evidence{
		Request: gkeabi.Request{Kind: gkeabi.KindMove, Position: p}, Board: b,
		Played: owners, Passed: owners, Noise: judge.Value{Score: 1, WinRate: 0.05},
	}
}

func play(x, y int) goban.Move { return goban.Black.Play(goban.Point{X: x, Y: y}) }

var pass = goban.Black.Pass()

func line(m goban.Move, score float64) judge.Line {
	return judge.Line{Move: m, Searched: true, Value: judge.Value{Score: score, WinRate: judge.WinRate(score)}}
}

func TestDoubtfulStonesInClosedBordersDieWhenTheGameEnds(t *testing.T) {
	e := evidence(t, goban.Japanese, 5, "....XO.. .O..XO.. ....XO..")
	intruder := goban.Point{X: 1, Y: 1}
	hold := &e.Played[e.Board.Size().Index(intruder)]
	*hold = 0
	assert.Empty(t, judge.Weigh(e).Dead)
	assert.False(t, judge.Weigh(e).Settled())
	e.Request.Kind = gkeabi.KindScore
	assert.Equal(t, []goban.Point{intruder}, judge.Weigh(e).Dead)
	*hold = -0.9
	assert.Empty(t, judge.Weigh(e).Dead)
}

func TestATossUpOnTheBorderLives(t *testing.T) {
	for hold, dead := range map[float64]bool{-0.05: false, -0.25: true} {
		e := evidence(t, goban.Japanese, 3, "..XO... ..X.X.. ..XO...")
		e.Request.Kind, e.Played[7+4] = gkeabi.KindScore, hold
		assert.Equal(t, dead, len(judge.Weigh(e).Dead) == 1, hold)
	}
}

func TestTwoPassesEndOnlyAGameWithClosedBorders(t *testing.T) {
	for drawing, over := range map[string]bool{"..X.O.. ..X.O.. ..X.O..": true, "..X.O.. ....... .......": false} {
		e := evidence(t, goban.Japanese, 3, drawing)
		e.Request.Position = e.Request.Position.With(pass, goban.White.Pass())
		assert.False(t, judge.Weigh(e).Over, "a move job resumes the game")
		e.Request.Kind = gkeabi.KindAnalyze
		assert.Equal(t, over, judge.Weigh(e).Over, drawing)
	}
}

func TestChoose(t *testing.T) {
	const (
		finished = "..XO.. ..XO.. ..XO.. ..XO.."
		neutral  = "..XOO.. ..X.O.. ..XOO.. ..XOO.."
		dead     = "...XO.. .O.XO.. ...XO.. ...XO.."
	)
	inside, gap := play(0, 3), play(3, 1)
	for name, c := range map[string]struct {
		rules   goban.Rules
		drawing string
		lines   []judge.Line
		passed  float64
		want    goban.Move
	}{
		"a needless defense":           {goban.Japanese, finished, []judge.Line{line(inside, 5.5)}, 5, pass},
		"a defense that wins":          {goban.Chinese, finished, []judge.Line{line(pass, 9), line(inside, 0.5)}, -30, inside},
		"an estimate above the count":  {goban.TrompTaylor, finished, []judge.Line{line(pass, 24), line(inside, 27)}, 24, pass},
		"one that is far above":        {goban.TrompTaylor, finished, []judge.Line{line(pass, 24), line(inside, 40)}, 24, inside},
		"a neutral point":              {goban.Japanese, neutral, []judge.Line{line(pass, 5), line(gap, 4.5)}, 5, gap},
		"one that was not searched":    {goban.Japanese, neutral, []judge.Line{line(pass, 5)}, 5, gap},
		"one that would lose the game": {goban.Chinese, neutral, []judge.Line{line(pass, 5), line(gap, -5)}, 5, pass},
		"a dead stone, by agreement":   {goban.Chinese, dead, []judge.Line{line(pass, 5)}, 5, pass},
		"a dead stone that must go":    {goban.TrompTaylor, dead, []judge.Line{line(pass, 5)}, 5, play(1, 0)},
		"also if that seems to cost":   {goban.TrompTaylor, dead, []judge.Line{line(pass, 70), line(play(2, 1), 65)}, 70, play(2, 1)},
		"but not the game":             {goban.TrompTaylor, dead, []judge.Line{line(pass, 5), line(play(1, 0), -5)}, 5, play(2, 1)},
	} {
		e := evidence(t, c.rules, strings.Index(c.drawing, "X")+1, c.drawing)
		assert.Equal(t, c.want, judge.Weigh(e).Choose(c.lines, judge.Pass{Value: line(pass, c.passed).Value, Trusted: true}), name)
	}
}

func TestAnUnsettledGameIsNotPassedOnLittleEvidence(t *testing.T) {
	e := evidence(t, goban.Japanese, 3, "..XO.. ..XO.. ..XO.. ..XO..")
	e.Played[0] = 0
	lines := []judge.Line{line(pass, 5), line(play(0, 0), 4)}
	assert.Equal(t, pass, judge.Weigh(e).Choose(lines, judge.Pass{Value: lines[0].Value, Trusted: true}))
	assert.Equal(t, play(0, 0), judge.Weigh(e).Choose(lines, judge.Pass{Value: lines[0].Value}))
	lines[1] = line(play(0, 0), -20)
	assert.Equal(t, pass, judge.Weigh(e).Choose(lines, judge.Pass{Value: lines[0].Value}), "the play is ruinous")
}

// resignsAt returns the first of White's turns at which it resigns, or -1. Each
// has a lead for Black, which is hopeless from 20 points on.
func resignsAt(start goban.Position, moves int, leads ...float64) int {
	var r judge.Resigner
	start.Size = goban.Square(13)
	request := gkeabi.Request{Kind: gkeabi.KindMove, Position: start.With(pass)}
	for turn, lead := range leads {
		for len(request.Position.Moves) < moves+2*turn {
			request.Position = request.Position.With(goban.White.Pass(), pass)
		}
		expected := judge.Value{Score: lead, WinRate: min(lead/20, 1)}
		if r.Resigns(request, expected, 0.02); r.Resigns(request, expected, 0.02) { // as a search asks again once it has made sure
			return turn
		}
	}
	return -1
}

func TestResigns(t *testing.T) {
	even, handicap, reverse := goban.Position{Komi: 7}, goban.Position{Komi: 0.5, Handicap: 5}, goban.Position{Komi: -60}
	assert.Equal(t, 2, resignsAt(even, 61, 30, 30, 30), "a repeated question is no further turn")
	assert.Equal(t, 5, resignsAt(even, 61, 30, 30, 10, 30, 30, 30), "hope starts the count anew")
	assert.Equal(t, -1, resignsAt(even, 11, 30, 30, 30), "too early")
	for _, p := range []goban.Position{handicap, reverse} {
		assert.Equal(t, -1, resignsAt(p, 61, 50, 50, 50, 50), "there is time to catch up")
		assert.Equal(t, 2, resignsAt(p, 61, 100, 100, 100), "it has fallen further behind")
		assert.Equal(t, -1, resignsAt(p, 121, 50, 48, 46, 44), "it is catching up")
		assert.Equal(t, 2, resignsAt(p, 121, 50, 50, 50), "time has run out")
	}
}
