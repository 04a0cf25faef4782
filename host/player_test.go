package host_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
)

type idea func(*gkeabi.Job) (gkeabi.Report, error)

func (i idea) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return i(job) }

func playerOf(t *testing.T, think idea) *host.Player {
	p := &host.Player{Open: func(context.Context) (*host.Engine, error) {
		return host.New(gkeabi.Descriptor{
			Name: "Toy", Options: []gkeabi.Option{gkeabi.IntOption("level", 1, 1, 9, "")},
			New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
		})
	}}
	t.Cleanup(func() { p.Close() })
	return p
}

func saying(t *testing.T, report gkeabi.Report) *host.Player {
	return playerOf(t, func(*gkeabi.Job) (gkeabi.Report, error) { return report, nil })
}

// walled is a 5x5 game in which a white stone lies in Black's area.
func walled(t *testing.T, rules goban.Rules, handicap int) *goban.Game {
	p := goban.Position{Size: goban.Square(5), Rules: rules, Handicap: handicap, ToMove: goban.Black}
	for y := range 5 {
		p = p.With(goban.Black.Setup(goban.Point{X: 2, Y: y}), goban.White.Setup(goban.Point{X: 3, Y: y}))
	}
	game, err := goban.NewGame(p.With(goban.White.Setup(goban.Point{})))
	require.NoError(t, err)
	return game
}

func TestAPlayersErrorsAreTyped(t *testing.T) {
	game := walled(t, goban.Japanese, 0)
	for _, c := range []struct {
		report gkeabi.Report
		err    error
		kinds  []error
	}{
		{gkeabi.Report{Move: goban.Black.Play(goban.Point{})}, nil, []error{host.ErrIllegalMove, goban.ErrOccupied}},
		{gkeabi.Report{Move: goban.White.Pass()}, nil, []error{host.ErrIllegalMove, gkeabi.FailureMove}},
		{gkeabi.Report{}, nil, []error{host.ErrIllegalMove, gkeabi.FailureMove}},
		{gkeabi.Report{}, errors.New("the GTP program hung"), []error{host.ErrFailed, gkeabi.FailureOther}},
		{gkeabi.Report{}, gkeabi.FailureHang.Wrap(errors.New("in any words")), []error{host.ErrHung}},
		{gkeabi.Report{}, gkeabi.ErrNoMemory, []error{gkeabi.FailureMemory}},
	} {
		_, err := playerOf(t, func(*gkeabi.Job) (gkeabi.Report, error) { return c.report, c.err }).Move(t.Context(), game, nil, nil)
		for _, kind := range c.kinds {
			assert.ErrorIs(t, err, kind)
		}
		assert.Equal(t, c.kinds[0] == host.ErrHung, host.CrashedOrHung(err), "%v", err) //nolint:errorlint // the table's own entry
	}
	_, err := playerOf(t, func(job *gkeabi.Job) (gkeabi.Report, error) {
		return gkeabi.Report{Nodes: int64(job.Options.Int("lvl"))}, nil
	}).Move(t.Context(), game, nil, nil)
	assert.ErrorIs(t, err, gkeabi.FailureBug)
	assert.ErrorContains(t, err, `"lvl" is not declared`)

	p := saying(t, gkeabi.Report{})
	p.Options = map[string]string{"level": "10"}
	assert.ErrorIs(t, p.Prepare(t.Context()), host.ErrStart)
}

func TestAnEngineThatCrashedComesBackWithItsOptions(t *testing.T) {
	var levels []int
	p := playerOf(t, func(job *gkeabi.Job) (gkeabi.Report, error) {
		if levels = append(levels, job.Options.Int("level")); len(levels) < 3 {
			return gkeabi.Report{}, gkeabi.FailureCrash
		}
		return gkeabi.Report{Move: goban.Empty.Pass()}, nil
	})
	require.NoError(t, p.SetOption("level", "5"))
	_, err := p.Move(t.Context(), walled(t, goban.Japanese, 0), nil, nil)
	assert.ErrorIs(t, err, host.ErrCrashed)
	p.Retries = 1
	result, err := p.Move(t.Context(), walled(t, goban.Japanese, 0), nil, nil)
	require.NoError(t, err)
	assert.Equal(t, goban.Black.Pass(), result.Move)
	assert.Equal(t, []int{5, 5, 5}, levels)
}

func TestAMoveIsChargedToTheClock(t *testing.T) {
	p := playerOf(t, func(*gkeabi.Job) (gkeabi.Report, error) {
		time.Sleep(5 * time.Millisecond)
		return gkeabi.Report{Move: goban.Empty.Pass()}, nil
	})
	long, short := host.NewClock(gkeabi.Clock{Main: time.Hour}), host.NewClock(gkeabi.Clock{Period: time.Millisecond, Periods: 2, Stones: 1})
	for _, clock := range []*host.Clock{long, short} {
		_, err := p.Move(t.Context(), walled(t, goban.Japanese, 0), clock, nil)
		require.NoError(t, err)
	}
	assert.LessOrEqual(t, long.Left.Main, time.Hour-5*time.Millisecond)
	assert.Equal(t, []any{false, true, 1}, []any{long.Fallen, short.Fallen, short.Left.Periods})
}

func TestTheHostMakesUpForWhatAnEngineLacks(t *testing.T) {
	var seen gkeabi.Request
	first, second, third := goban.Black.Play(goban.Point{X: 1}), goban.Black.Play(goban.Point{Y: 1}), goban.Black.Play(goban.Point{Y: 2})
	p := playerOf(t, func(job *gkeabi.Job) (gkeabi.Report, error) {
		seen = job.Request
		report := gkeabi.FinalReport(job.Board(), []goban.Point{{}})
		report.Move, report.BestMoves = first, []gkeabi.Candidate{{Move: first}, {Move: second}}
		return report, nil
	})
	var warnings []string
	p.Warn = func(message string) { warnings = append(warnings, message) }

	count, err := p.Count(t.Context(), walled(t, goban.AGA, 3))
	require.NoError(t, err)
	assert.Equal(t, []any{-1.0, goban.BonusN}, []any{seen.Position.Komi, seen.Position.Rules.HandicapBonus})
	assert.Equal(t, []any{15.0 - 10 - 2, 15.0 - 10 - 2, ""}, []any{count.Score, *count.Answer.Score, count.Doubt})

	result, err := p.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindScore, Position: walled(t, goban.TrompTaylor, 0).Position()}, nil)
	require.NoError(t, err)
	assert.Equal(t, 5.0-11, *result.Score)
	assert.Empty(t, warnings)

	for want, only := range map[goban.Move]gkeabi.Restriction{second: {Avoid: []goban.Move{first}}, third: {Allow: []goban.Move{third}}} {
		p.Request.Restriction = only
		result, err = p.Move(t.Context(), walled(t, goban.Japanese, 0), nil, nil)
		require.NoError(t, err)
		assert.Equal(t, want, result.Move)
		assert.False(t, result.Finished())
	}
	assert.Equal(t, []string{"Toy cannot be kept to some moves, so it searched them all and its answer was filtered"}, warnings)
}

func TestACountNamesItsDoubt(t *testing.T) {
	game := walled(t, goban.Chinese, 0)
	for own, doubted := range map[float64]bool{-6: false, -8: false, -20: true, 1: true} {
		count, err := saying(t, gkeabi.Report{Score: &own, Status: gkeabi.StatusMap(game.Board(), nil)}).Count(t.Context(), game)
		require.NoError(t, err)
		assert.Equal(t, -6.0, count.Score)
		assert.Equal(t, doubted, count.Doubt != "", own)
	}
}

func TestSpawnGivesUpWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	path := kittest.Library(t, toolchain.Native(), "./examples/minimal")
	engine, err := host.SpawnContext(ctx, path)
	require.NoError(t, err)
	defer engine.Close()
	cancel()
	_, err = engine.Run(t.Context(), gkeabi.Request{Kind: gkeabi.KindPrepare}, nil)
	assert.NoError(t, err, "a running engine outlives that context")
	_, err = host.SpawnContext(ctx, path)
	assert.ErrorIs(t, err, context.Canceled)
}
