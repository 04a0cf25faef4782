package query_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/host/query"
)

// tireless searches until it is stopped.
type tireless struct{}

func (tireless) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	<-ctx.Done()
	return gkeabi.Report{Move: job.Position.Next().Pass()}, nil
}

func TestTheEndOfInputStopsWhatWouldGoOn(t *testing.T) {
	source := host.Linked(gkeabi.Descriptor{
		Name: "Tireless", Features: []gkeabi.Feature{gkeabi.FeatureStop},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return tireless{}, nil },
	})
	for limit, quit := range map[string]bool{`"gke":{"until_stopped":true}`: false, `"overrideSettings":{"maxTime":600}`: true} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		in := `{"id":"a","rules":"japanese","boardXSize":5,"boardYSize":5,"moves":[["B","C3"]],"analyzeTurns":[0,1],` + limit + "}\n"
		var out strings.Builder
		require.NoError(t, query.Serve(ctx, strings.NewReader(in), &out, query.Config{Open: source.Open, QuitWithoutWaiting: quit}))
		assert.NoError(t, ctx.Err(), limit)
		assert.Equal(t, 2, strings.Count(out.String(), `"turnNumber"`), "%s", &out)
		cancel()
	}
}
