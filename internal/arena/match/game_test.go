package match

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

func TestRecordsNameTheRightWinnerWhenColoursAlternate(t *testing.T) {
	dir := t.TempDir()
	summary := play(t, dir, small(fills.player(), resigns.player(), 2))
	assert.Equal(t, []int{2, 1, 1, 0}, []int{summary.A.Wins, summary.A.WinsAsBlack, summary.A.WinsAsWhite, summary.B.Wins})
	assert.Equal(t, map[End]int{EndResignation: 2}, summary.B.Losses)
	assert.Equal(t, [5]int{4: 1}, summary.Pairs)
	for i, want := range [][]string{{"Test 1 (A)", "Test 1 (B)", "B+R"}, {"Test 1 (B)", "Test 1 (A)", "W+R"}} {
		game := record(t, dir, i+1)
		assert.Equal(t, want, []string{game.Get("PB"), game.Get("PW"), game.Get("RE")})
		assert.Equal(t, want[2], results(t, dir)[i].Outcome)
	}
	first, _ := record(t, dir, 1).Position(3)
	second, _ := record(t, dir, 2).Position(3)
	assert.Len(t, first.Moves, 3)
	assert.Equal(t, first.Moves, second.Moves, "a pair shares its opening")
}

func TestEachFaultIsCountedApart(t *testing.T) {
	waits := mind(func(ctx context.Context, _ *gkeabi.Job) (gkeabi.Report, error) {
		<-ctx.Done()
		return gkeabi.Report{}, ctx.Err()
	})
	limited := func(m mind, limits gkeabi.Limits) Entrant {
		p := m.player()
		p.Limits = limits
		return p
	}
	for name, c := range map[string]struct {
		b       Entrant
		end     End
		outcome string
		detail  string
	}{
		"on a stone": {mind(func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			return gkeabi.Report{Move: goban.Empty.Play(job.Position.Moves[0].Point)}, nil
		}).player(), EndIllegalMove, "B+F", "is on a stone"},
		"off the board": {answers(goban.Empty.Play(goban.Point{X: 7})).player(), EndIllegalMove, "B+F", "off the"},
		"wrong color":   {answers(goban.Black.Pass()).player(), EndIllegalMove, "B+F", "White is to move"},
		"no move":       {answers(goban.Move{}).player(), EndIllegalMove, "B+F", "has none"},
		"error": {mind(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
			return gkeabi.Report{}, errors.New("out of [ideas];)\\")
		}).player(), EndCrash, "B+F", "out of [ideas];)\\"},
		"panic":         {mind(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) { panic("oops") }).player(), EndCrash, "B+F", "oops"},
		"empty at time": {limited(waits, gkeabi.Limits{Time: time.Millisecond}), EndTime, "B+T", "no move when its time was up"},
		"flag falls": {limited(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			time.Sleep(30 * time.Millisecond)
			return fills(ctx, job)
		}, gkeabi.Limits{Clock: &gkeabi.Clock{Main: 10 * time.Millisecond}}), EndTime, "B+T", "with 10ms left"},
		"silent": {waits.player(), EndHang, "B+F", "hung: no answer"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, s := t.TempDir(), small(fills.player(), c.b, 1)
			if s.Margin = time.Millisecond; c.end == EndHang {
				s.HangAfter, s.A.Limits.Time = 100*time.Millisecond, time.Hour // which keeps the healthy side from hanging
			}
			assert.Equal(t, map[End]int{c.end: 1}, play(t, dir, s).B.Losses)
			r, game := results(t, dir)[0], record(t, dir, 1)
			assert.Equal(t, c.outcome, game.Get("RE"))
			assert.Contains(t, r.Detail, c.detail)
			assert.Contains(t, game.Last().Get("C"), c.detail)
			embedded, err := Folder{Dir: dir}.readGame(1)
			require.NoError(t, err)
			assert.Equal(t, r, embedded)
		})
	}
}

func TestTheHostJudgesKo(t *testing.T) {
	// Black has just taken the ko at C4, and White takes back at once.
	s := small(passes.player(), answers(goban.White.Play(goban.Point{X: 1, Y: 1})).player(), 1)
	s.Openings = openings(t, "(;SZ[5]AB[ba][ab][bc]AW[ca][bb][db][cc];B[cb])")
	dir := t.TempDir()
	play(t, dir, s)
	assert.Equal(t, "White B4 is forbidden by the ko rule", results(t, dir)[0].Detail)
}

func TestTheMoveLimitHasNoWinner(t *testing.T) {
	dir, s := t.TempDir(), small(fills.player(), fills.player(), 2)
	s.MaxMoves = 8
	summary := play(t, dir, s)
	assert.Equal(t, map[End]int{EndMoveLimit: 2}, summary.Ends)
	assert.Equal(t, 2, summary.NoWinner)
	assert.Equal(t, [5]int{2: 1}, summary.Pairs)
	assert.Equal(t, "Void", record(t, dir, 1).Get("RE"))
	assert.Equal(t, 8, record(t, dir, 1).Moves())
}

func TestTheMarginForgivesALateMoveAndTheClockRunsDown(t *testing.T) {
	var readings []time.Duration
	slow := mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		readings = append(readings, job.Limits.Clock.Main)
		time.Sleep(20 * time.Millisecond)
		return fills(ctx, job)
	}).player()
	slow.Limits.Clock = &gkeabi.Clock{Main: 10 * time.Millisecond}
	dir, s := t.TempDir(), small(fills.player(), slow, 1)
	s.Margin, s.MaxMoves = time.Minute, 6
	assert.Equal(t, map[End]int{EndMoveLimit: 1}, play(t, dir, s).Ends)
	assert.Equal(t, []time.Duration{10 * time.Millisecond, 0}, readings)
	assert.Equal(t, "0", record(t, dir, 1).Last().Get("WL"))
}

func TestCounting(t *testing.T) {
	// Black's wall is on C and White's on D. There is a white stone at A3 inside
	// Black's ten points, and a black one at E3 inside White's five.
	const walls = "(;SZ[5]AB[ca:ce][ec]AW[da:de][ac])"
	fails := mind(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{}, errors.New("cannot count")
	}).player(gkeabi.FeatureDeadStones)
	capturesWhenChallenged := mind(func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		board, err := goban.NewBoard(job.Position)
		for _, p := range []goban.Point{{X: 0, Y: 1}, {X: 0, Y: 3}, {X: 1, Y: 2}} {
			if countMoves(job.Position) >= 2 && board.At(p) == goban.Empty {
				return gkeabi.Report{Move: goban.Black.Play(p)}, err
			}
		}
		return gkeabi.Report{Move: goban.Black.Pass()}, err
	})
	both, onlyE3 := passes.judging("A3", "E3"), passes.judging("E3")
	for name, c := range map[string]struct {
		a, b        Entrant
		referee     *Entrant
		outcome, by string
		moves       int
	}{
		"agreement":            {both, both, &onlyE3, "B+4.5", byAgreement, 2},
		"referee":              {onlyE3, passes.judging(), &both, "B+4.5", byReferee, 2},
		"playing on":           {capturesWhenChallenged.judging("A3", "E3"), onlyE3, nil, "B+4.5", byAgreement, 9},
		"neither gives way":    {both, onlyE3, nil, "W+6.5", byFallback, 4},
		"the referee fails":    {both, onlyE3, &fails, "W+6.5", byFallback, 4},
		"one has no opinion":   {both, passes.player(), nil, "B+4.5", byFallback, 4},
		"neither has opinions": {passes.player(), passes.player(), nil, "W+0.5", byFallback, 2},
	} {
		t.Run(name, func(t *testing.T) {
			dir, s := t.TempDir(), small(c.a, c.b, 1)
			s.Openings, s.Referee = openings(t, walls), c.referee
			summary := play(t, dir, s)
			r := results(t, dir)[0]
			assert.Equal(t, []any{c.outcome, c.by, c.moves}, []any{r.Outcome, r.ScoredBy, r.Moves})
			assert.Equal(t, c.by == byFallback, len(summary.Warnings) == 1, summary.Warnings)
			if c.outcome == "B+4.5" {
				assert.Len(t, record(t, dir, 1).MainLine()[2].Values("TB"), 10, "where both first passed")
			}
		})
	}
}

func TestACountThatIsSlowOrFailsLosesNoGame(t *testing.T) {
	// Black has won, if the stone at A4 is dead.
	const walls = "(;SZ[7]AB[ea:eg][da:dg]AW[fa:fg][ad])"
	counting := func(count mind) Entrant {
		e := mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
			if job.Kind == gkeabi.KindScore {
				return count(ctx, job)
			}
			return passes(ctx, job)
		}).player(gkeabi.FeatureDeadStones)
		e.Limits = gkeabi.Limits{Nodes: 1, Time: time.Hour}
		return e
	}
	crashes := counting(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{}, gkeabi.FailureCrash.Wrap(errors.New("gone"))
	})
	hangs := counting(func(context.Context, *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{}, gkeabi.FailureHang.Wrap(errors.New("silent"))
	})
	slow := counting(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		<-ctx.Done() // it never gets through its nodes
		return gkeabi.FinalReport(job.Board(), []goban.Point{{Y: 3}}), nil
	})
	for name, c := range map[string]struct {
		a, b Entrant
		by   string
	}{
		"the winner crashes": {crashes, passes.judging("A4"), byFallback},
		"both fail":          {hangs, crashes, byFallback},
		"the winner is slow": {slow, passes.judging("A4"), byAgreement},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, s := t.TempDir(), small(c.a, c.b, 1)
			s.Size, s.Openings, s.HangAfter = goban.Square(7), openings(t, walls), 4*time.Second
			play(t, dir, s)
			r := results(t, dir)[0]
			assert.Equal(t, []any{"B+14.5", EndScore, c.by}, []any{r.Outcome, r.End, r.ScoredBy}, r.Detail)
		})
	}
}

func TestJigoHasNoWinner(t *testing.T) {
	dir, s := t.TempDir(), small(passes.judging(), passes.judging(), 1)
	s.Komi, s.RandomMoves = 0, 0
	assert.Equal(t, 1, play(t, dir, s).NoWinner)
	assert.Equal(t, "0", record(t, dir, 1).Get("RE"))
}

func TestWhiteStartsAHandicapGame(t *testing.T) {
	dir, s := t.TempDir(), small(resigns.player(), resigns.player(), 1)
	s.Size, s.Handicap, s.RandomMoves = goban.Square(9), 3, 0
	play(t, dir, s)
	game := record(t, dir, 1)
	assert.Equal(t, []string{"3", "B+R"}, []string{game.Get("HA"), game.Get("RE")})
	assert.Len(t, game.Values("AB"), 3)
}

func openings(t *testing.T, text string) []goban.Position {
	t.Helper()
	list, _, err := ReadOpenings(write(t, t.TempDir(), "book.sgf", text), sgf.End)
	require.NoError(t, err)
	return list
}

func TestOneSidesWordRemovesNoLivingStones(t *testing.T) {
	// White has the three columns on the right, and has won.
	const walls = "(;SZ[7]AB[ba:bg]AW[da:dg][ca:cg][ad])"
	greedy := passes.judging(strings.Fields("A4 C1 C2 C3 C4 C5 C6 C7 D1 D2 D3 D4 D5 D6 D7")...)
	dir, s := t.TempDir(), small(greedy, passes.player(), 1)
	s.Size, s.Openings = goban.Square(7), openings(t, walls)
	play(t, dir, s)
	assert.Equal(t, "W+13.5", results(t, dir)[0].Outcome, "only A4 is dead")
}

func TestUnderTrompTaylorNobodyIsAsked(t *testing.T) {
	dir, s := t.TempDir(), small(passes.judging("A3", "E3"), passes.judging("A3", "E3"), 1)
	s.Rules, s.Openings = goban.TrompTaylor, openings(t, "(;SZ[5]AB[ca:ce]AW[da:de][ac])")
	summary := play(t, dir, s)
	r := results(t, dir)[0]
	assert.Equal(t, []string{"W+6.5", byRules, "Tromp-Taylor"}, []string{r.Outcome, r.ScoredBy, record(t, dir, 1).Get("RU")})
	assert.Contains(t, summary.Warnings[0], "engine A: Test does not know that these rules")
}
