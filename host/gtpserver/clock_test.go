package gtpserver_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
)

func TestTimeCommandsBecomeAClock(t *testing.T) {
	const s = time.Second
	for commands, want := range map[string]*gkeabi.Clock{
		"clear_board":                                                nil,
		"time_settings 60 1 0":                                       nil,
		"time_settings 0 0 0; time_left b 0 0":                       nil,
		"time_settings 9 0 0; kgs-time_settings none":                nil,
		"time_settings 60 0 0":                                       {Main: 60 * s},
		"time_settings 60 0 0; time_left w 5 0":                      {Main: 60 * s},
		"time_settings 60 0 0; time_left b -3 0":                     {},
		"time_left B 2.5 0":                                          {Main: 2500 * time.Millisecond},
		"time_settings 99999999999 0 0":                              {Main: 30 * 24 * time.Hour},
		"time_settings 60 30 5":                                      {Main: 60 * s, Period: 30 * s, Periods: 1, Stones: 5},
		"time_settings 60 30 5; time_left b 12 2":                    {Period: 12 * s, Periods: 1, Stones: 2},
		"kgs-time_settings absolute 9; time_left b 1 0; clear_board": {Main: 9 * s},
		"kgs-time_settings byoyomi 60 30 5":                          {Main: 60 * s, Period: 30 * s, Periods: 5, Stones: 1},
		"kgs-time_settings byoyomi 60 30 5; time_left b 30 2":        {Period: 30 * s, Periods: 2, Stones: 1},
		"kata-time_settings fischer 60 0.5":                          {Main: 60 * s, Increment: s / 2},
	} {
		config, requests := spy()
		start(t, config).expect(strings.ReplaceAll(commands, ";", "\n") + "\ngenmove b -> A19")
		if want != nil {
			want.Stones = max(want.Stones, 1) // as every engine gets it
		}
		assert.Equal(t, want, (<-requests).Limits.Clock, commands)
	}
	start(t, fullEngine()).expect("kgs-time_settings byoyomi 1 -> ? syntax error...\ntime_left b x 0 -> ? syntax error...")
}

func TestTheClockRunsWithoutTimeLeft(t *testing.T) {
	clocks := make(chan gkeabi.Clock, 5)
	config := over(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		clocks <- *job.Limits.Clock
		time.Sleep(2 * time.Millisecond)
		return optimist(ctx, job)
	})
	talk(t, config, "time_settings 600 0 0\ngenmove b\ngenmove b\ntime_settings 0 600 2\ngenmove b\ngenmove b\ngenmove b")
	next := func() gkeabi.Clock { return <-clocks }
	assert.Greater(t, next().Main, next().Main)
	first, second := next(), next()
	assert.Less(t, second.Period, first.Period)
	assert.Equal(t, 1, second.Stones)
	assert.Equal(t, first, next(), "a new period has begun")
}
