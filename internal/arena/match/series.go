package match

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/errgroup"
)

// Peek sums up the folder of a session that is not open.
func (s *Session) Peek(t Table) (Summary, error) {
	m, err := newManifest(s.Settings, t, nil)
	if err != nil {
		return Summary{}, err
	}
	tally := NewTally(m, m.Shard, nil)
	err = Folder{s.Dir, m}.Read(tally)
	return tally.Summary(), err
}

// PlayAll plays matches in turn, each at its table. A job that one has no more use for goes on to
// the next, so only a few are open at a time.
func PlayAll(ctx context.Context, jobs int, matches []*Session, tables []Table) error {
	playing, stop := context.WithCancel(ctx)
	defer stop()
	group, playing := errgroup.WithContext(playing)
	group.SetLimit(jobs)
	var closing sync.WaitGroup
	defer closing.Wait()
	for i, s := range matches {
		if playing.Err() != nil {
			break
		}
		if err := s.Open(tables[i], nil, nil); err != nil {
			stop()
			return errors.Join(err, group.Wait())
		}
		var serving sync.WaitGroup
		for range min(jobs, s.store.tally.sum.Planned-s.store.tally.sum.Games) {
			serving.Add(1)
			group.Go(func() error {
				defer serving.Done()
				return s.serve(playing, tables[i].twin())
			})
		}
		closing.Go(func() {
			serving.Wait()
			s.Close()
			s.store = nil // with its tally
		})
	}
	return group.Wait()
}
