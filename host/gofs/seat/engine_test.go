package seat_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/gofs/seat"
)

type thinker func(*gkeabi.Job) (gkeabi.Report, error)

func (f thinker) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return f(job) }

func engine(t *testing.T, think thinker) seat.Occupant {
	source := host.Linked(gkeabi.Descriptor{
		Name: "Toy", MaxSize: 9, New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
	})
	player := &host.Player{Open: source.Open, Request: gkeabi.Request{Threads: 1}}
	t.Cleanup(func() { player.Close() })
	return seat.Hosted(player)
}

func answering(t *testing.T, report gkeabi.Report) seat.Occupant {
	return engine(t, func(*gkeabi.Job) (gkeabi.Report, error) { return report, nil })
}

func TestEngineCounts(t *testing.T) {
	status := make([]gkeabi.Status, 25)
	status[12] = gkeabi.Dead
	pass := goban.Black.Pass()
	for want, report := range map[string]gkeabi.Report{
		"B+25.5": {Move: pass, Status: status, Score: new(99.0)},
		"B+3.5":  {Move: pass, Score: new(3.5)},
		"W+24.5": {Move: pass},
	} {
		c := newClub(t)
		alice := c.begin(c.alice, answering(t, report), 0)
		assert.ErrorContains(t, c.play(c.bob, typing("C3", "pass")).err, "input ended", "so hers is the only count")
		end := <-alice
		require.NoError(t, end.err)
		assert.Equal(t, want, end.Result)
		assert.Equal(t, "alice (Toy)", c.record(end.Record).Get("PB"))
		c.stop()
	}
}

func TestEngineThatCannotPlayMakesNoRoom(t *testing.T) {
	c := newClub(t)
	for _, c.alice.Terms.Size = range []goban.Size{goban.Square(13), {Width: 5, Height: 7}} {
		assert.ErrorContains(t, c.play(c.alice, answering(t, gkeabi.Report{})).err, "Toy cannot play on")
	}
	_, err := c.files("carol").Stat("r")
	assert.ErrorContains(t, err, "does not exist")
}

func TestFailedEngineLeavesTheGameOpen(t *testing.T) {
	c := newClub(t)
	c.play(c.alice, typing())
	c.write("alice", "r/B", "C3")
	broken := engine(t, func(*gkeabi.Job) (gkeabi.Report, error) { return gkeabi.Report{}, errors.New("no weights") })
	assert.ErrorContains(t, c.play(c.bob, broken).err, "no weights")
	assert.Error(t, c.play(c.bob, answering(t, gkeabi.Report{Move: goban.White.Play(goban.Point{X: 2, Y: 2})})).err)

	ctx, interrupt := context.WithCancel(c.ctx)
	_, err := c.bob.Play(ctx, engine(t, func(*gkeabi.Job) (gkeabi.Report, error) {
		interrupt()
		return gkeabi.Report{Move: goban.White.Pass()}, nil
	}))
	assert.ErrorIs(t, err, context.Canceled)

	end := c.play(c.bob, typing("resign"))
	require.NoError(t, end.err)
	assert.Len(t, end.Position.Moves, 1, "none of the three wrote a move")
}

func TestEngineWithoutSuperkoTakesItsNextBestMove(t *testing.T) {
	p := goban.Position{Size: goban.Square(5), Rules: goban.Chinese}
	// After the ko is taken and both pass, only superko forbids taking it back.
	for _, text := range []string{"A2", "C1", "B1", "C3", "B3", "D2", "E5", "B2", "C2", "pass", "pass"} {
		m, err := p.Size.ParseMove(p.Next(), text)
		require.NoError(t, err)
		p = p.With(m)
	}
	retake, other := goban.White.Play(goban.Point{X: 1, Y: 3}), goban.White.Play(goban.Point{})
	report := gkeabi.Report{Move: retake, BestMoves: []gkeabi.Candidate{{Move: retake}, {Move: other}}}
	m, err := answering(t, report).Move(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, other, m)
	m, err = answering(t, gkeabi.Report{Move: retake}).Move(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, goban.White.Pass(), m)
}
