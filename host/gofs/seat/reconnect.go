package seat

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// errGone is the error of a seat whose server has come back without its room.
var errGone = errors.New("the game is gone")

const reconnectPause = 200 * time.Millisecond

// persist does a step again for as long as it fails by a connection that can be
// made anew. So a step must be safe to repeat.
func (t *table) persist(ctx context.Context, step func() error) error {
	for {
		err := step()
		if !errors.Is(err, errLost) || t.Reconnect <= 0 || ctx.Err() != nil {
			return err
		}
		t.warn("%v; trying again for %v", err, t.Reconnect)
		if failure := t.reconnect(ctx); errors.Is(failure, errGone) {
			return failure
		} else if failure != nil {
			return fmt.Errorf("%w; %w", err, failure)
		}
		t.warn("connected again")
	}
}

func (t *table) reconnect(ctx context.Context) error {
	for deadline := time.Now().Add(t.Reconnect); ; {
		next, err := connect(ctx, t.Server, t.User, t.Room)
		if err == nil {
			if err = next.resume(t.room, t.Color); err == nil {
				t.room.close()
				t.room = next
				return nil
			}
			next.close()
		}
		if errors.Is(err, errGone) || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(reconnectPause):
		}
	}
}

func (t *table) warn(format string, args ...any) {
	if t.Warn != nil {
		t.Warn(fmt.Sprintf(format, args...))
	}
}
