package match

import (
	"context"
	"os"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gkekit/gkekit/gkeabi"
)

func TestAGameLostWhileSuspendedIsPlayedAgain(t *testing.T) {
	var suspend sync.Once
	s := small(mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		suspend.Do(func() {
			assert.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGCONT))
			<-ctx.Done()
		})
		if ctx.Err() != nil {
			return gkeabi.Report{}, nil
		}
		return resigns(ctx, job)
	}).player(gkeabi.FeatureStop), fills.player(), 1)
	s.HangAfter = time.Second
	assert.Equal(t, map[End]int{EndResignation: 1}, play(t, t.TempDir(), s).Ends)
}
