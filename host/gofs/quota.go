package gofs

import (
	"fmt"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A pool bounds something that costs memory. A connection may always have a few,
// so that no other can starve it. More come from a stock that all share.
type pool struct {
	what      string
	own, most int // for one connection
	shared    int64
	stock     *semaphore.Weighted
}

func newPool(what string, own, most int, shared int64) *pool {
	return &pool{what, own, most, shared, semaphore.NewWeighted(shared)}
}

// A quota is what one connection holds of a pool.
type quota struct {
	*pool
	mu   sync.Mutex
	held int
}

func (q *quota) take() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.held >= q.most:
		return fmt.Errorf("too many %s: the limit is %d on a connection", q.what, q.most)
	case q.held >= q.own && !q.stock.TryAcquire(1):
		return fmt.Errorf("too many %s: the limit is %d on the server, besides %d for each connection", q.what, q.shared, q.own)
	}
	q.held++
	return nil
}

func (q *quota) release() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.held--; q.held >= q.own {
		q.stock.Release(1)
	}
}
