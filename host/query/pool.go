package query

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"github.com/gkekit/gkekit/host"
)

// The most that may wait: positions, and bytes of the queries that they are of.
const (
	maxWaiting      = 65536
	maxWaitingBytes = 64 << 20
)

// A task is one position of a query.
type task struct {
	*query
	turn     int
	priority int64
	bytes    int // its share of the query's
	cancel   context.CancelFunc
	human    []float64 // the policy for the query's profile
}

// A worker is an engine, and what it has been told.
type worker struct {
	*host.Player
	generation int
}

// A pool gives tasks to engines, those of the highest priority first.
type pool struct {
	config   Config
	search   func(context.Context, *host.Player, *task, int) any
	send     func(any)
	info     host.Info
	startErr error // of the first engine
	busy     sync.WaitGroup

	mu         sync.Mutex
	waiting    []*task // by falling priority, and then by age
	bytes      int
	running    map[*task]bool
	idle       []*worker         // the next to be taken is last
	options    map[string]string // the value of each
	changed    map[string]string // by the client
	generation int               // of clear_cache
}

func newPool(config Config, search func(context.Context, *host.Player, *task, int) any, send func(any)) *pool {
	p := &pool{config: config, search: search, send: send, running: map[*task]bool{}, options: map[string]string{}, changed: map[string]string{}}
	for range max(config.Jobs, 1) {
		p.idle = append(p.idle, &worker{Player: &host.Player{Open: config.Open}})
	}
	return p
}

// prepare starts the first engine, to learn what it is.
func (p *pool) prepare(ctx context.Context) error {
	first := p.idle[len(p.idle)-1]
	// One that needs an option set before it can start is served all the same.
	if p.startErr = first.Prepare(ctx); p.startErr != nil && first.Info().Name == "" {
		return p.startErr
	}
	p.info = first.Info()
	for _, o := range p.info.Options {
		p.options[o.Name] = o.Default
		if value, err := first.Option(o.Name); err == nil {
			p.options[o.Name] = value
		}
	}
	return nil
}

func (p *pool) add(ctx context.Context, q *query, bytes int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.waiting)+len(q.turns) > maxWaiting || p.bytes+bytes > maxWaitingBytes {
		return fmt.Errorf("too much is waiting: the limit is %d positions, and %d MiB of queries", maxWaiting, maxWaitingBytes>>20)
	}
	var tasks []*task
	for _, turn := range slices.Sorted(maps.Keys(q.turns)) {
		tasks = append(tasks, &task{query: q, turn: turn, priority: q.turns[turn], bytes: bytes/len(q.turns) + 1})
		p.bytes += tasks[len(tasks)-1].bytes
	}
	byPriority := func(a, b *task) int { return cmp.Compare(b.priority, a.priority) }
	slices.SortStableFunc(tasks, byPriority)
	for _, t := range tasks {
		after, _ := slices.BinarySearchFunc(p.waiting, t, func(a, b *task) int { return cmp.Or(byPriority(a, b), -1) })
		p.waiting = slices.Insert(p.waiting, after, t)
	}
	p.dispatch(ctx)
	return nil
}

// dispatch needs the lock held.
func (p *pool) dispatch(ctx context.Context) {
	for len(p.waiting) > 0 && len(p.idle) > 0 && ctx.Err() == nil {
		t, w := p.waiting[0], p.idle[len(p.idle)-1]
		p.waiting[0], p.waiting, p.idle = nil, p.waiting[1:], p.idle[:len(p.idle)-1]
		p.bytes, p.running[t] = p.bytes-t.bytes, true
		var job context.Context
		job, t.cancel = context.WithCancel(ctx)
		threads := max(runtime.NumCPU()/min(len(p.running)+len(p.waiting), max(p.config.Jobs, 1)), 1)
		options, generation := p.optionsFor(w, t), p.generation
		p.busy.Go(func() {
			defer t.cancel()
			var reply any
			if err := w.update(options, generation); err != nil {
				reply = t.failure(err)
			} else {
				reply = p.search(job, w.Player, t, threads)
			}
			// The engine is free before the client hears, so that its next query gets the same one.
			p.mu.Lock()
			delete(p.running, t)
			p.idle = append(p.idle, w)
			p.dispatch(ctx)
			p.mu.Unlock()
			p.send(reply)
		})
	}
}

// optionsFor returns what an idle worker must be told for a task. That undoes the
// options of an earlier query. It needs the lock held.
func (p *pool) optionsFor(w *worker, t *task) map[string]string {
	options := maps.Clone(p.changed)
	for name := range w.Options {
		options[name] = p.options[name]
	}
	maps.Copy(options, t.options)
	return options
}

// update gives an engine the client's options, and a fresh start after clear_cache.
func (w *worker) update(options map[string]string, generation int) error {
	if w.generation != generation {
		w.generation = generation
		w.Close()
	}
	for name, value := range options {
		if old, known := w.Options[name]; !known || old != value {
			if err := w.SetOption(name, value); err != nil {
				return err
			}
		}
	}
	return nil
}

// terminate stops the chosen tasks, and returns those that had not begun.
func (p *pool) terminate(chosen func(*task) bool) (dropped []*task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for t := range p.running {
		if chosen(t) {
			t.cancel()
		}
	}
	p.waiting = slices.DeleteFunc(p.waiting, func(t *task) bool {
		if !chosen(t) {
			return false
		}
		dropped, p.bytes = append(dropped, t), p.bytes-t.bytes
		return true
	})
	return dropped
}

func (p *pool) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.generation++
}

func (p *pool) values() map[string]string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.options)
}

// setOption holds for the positions that begin from now on.
func (p *pool) setOption(name, value string) error {
	option, err := p.info.Option(name)
	if err == nil {
		value, err = option.Parse(value)
	}
	if err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changed[name], p.options[name] = value, value
	return nil
}

func (p *pool) wait() { p.busy.Wait() }

func (p *pool) close() {
	p.wait()
	for _, w := range p.idle {
		w.Close()
	}
}
