package gkeabi_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

func TestOptionValues(t *testing.T) {
	for _, c := range []struct {
		option gkeabi.Option
		good   map[string]string
		bad    []string
	}{
		{gkeabi.BoolOption("x", true, ""), map[string]string{"1": "true", "False": "false"}, []string{"", "maybe"}},
		{gkeabi.IntOption("x", 0, -5, 5, ""), map[string]string{"+5": "5", "-05": "-5"}, []string{"6", "1.0", "", "0x1"}},
		{gkeabi.FloatOption("x", 0, 0, 1, ""), map[string]string{"1e-1": "0.1", "1.0": "1"}, []string{"0,5", "NaN", "1.01"}},
		{gkeabi.ChoiceOption("x", "a", []string{"a", "b"}, ""), map[string]string{"b": "b"}, []string{"B", ""}},
		{gkeabi.PathOption("x", "", ""), map[string]string{" é ": " é "}, nil},
	} {
		for value, want := range c.good {
			got, err := c.option.Parse(value)
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		}
		for _, value := range c.bad {
			_, err := c.option.Parse(value)
			assert.ErrorContains(t, err, "option x takes "+c.option.Accepts())
		}
	}
}

func TestBudgetNeverLosesOnTime(t *testing.T) {
	const lag = 20 * time.Millisecond
	for _, clock := range []gkeabi.Clock{
		{Main: time.Minute},
		{Main: 5 * time.Second, Increment: time.Second},
		{Main: time.Second, Period: time.Second, Periods: 1, Stones: 1},
	} {
		position := goban.Position{Size: goban.Square(19)}
		for len(position.Moves) < 400 {
			spent := clock.Budget(position) + lag
			assert.LessOrEqual(t, spent, clock.Main+clock.Period, "move %d", len(position.Moves))
			clock.Main = max(clock.Main-spent, 0) + clock.Increment
			position = position.With(goban.Black.Pass(), goban.White.Pass())
		}
	}
}

func TestFinishedNeedsBothSigns(t *testing.T) {
	level := &gkeabi.Range{Low: 3, High: 3}
	assert.True(t, gkeabi.Report{Range: level, BestMoves: []gkeabi.Candidate{}}.Finished())
	assert.False(t, gkeabi.Report{}.Finished())
	assert.False(t, gkeabi.Report{Range: level}.Finished())
	assert.False(t, gkeabi.Report{Range: level, BestMoves: make([]gkeabi.Candidate, 1)}.Finished())
	assert.False(t, gkeabi.Report{Range: &gkeabi.Range{High: 1}, BestMoves: []gkeabi.Candidate{}}.Finished())
}

func TestAJobForATest(t *testing.T) {
	d := gkeabi.Descriptor{MaxThreads: 3, Options: []gkeabi.Option{gkeabi.IntOption("level", 7, 1, 9, "")}}
	job := d.NewJob(gkeabi.Request{Threads: 8, Position: goban.Position{Size: goban.Square(5)}.With(goban.Black.Play(goban.Point{}))})
	assert.Equal(t, 7, job.Options.Int("level"))
	assert.PanicsWithValue(t, `the option "lvl" is not declared; the descriptor has cpu_profile, level, log_file, memory_profile`, func() { job.Options.Int("lvl") })
	assert.Panics(t, func() { gkeabi.Options{}.Text("level") })
	assert.Equal(t, goban.Black, job.Board().At(goban.Point{}))

	var together sync.WaitGroup
	together.Add(3)
	seen := make([]bool, 3)
	job.Parallel(func(worker int) {
		seen[worker] = true
		together.Done()
		together.Wait()
	})
	assert.Equal(t, []bool{true, true, true}, seen)
}
