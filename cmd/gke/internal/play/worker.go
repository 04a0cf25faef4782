package play

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/gkekit/gkekit/cmd/gke/internal/analysis"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// progressPause is the least time between two reports that a page is sent.
const progressPause = 150 * time.Millisecond

// A task is something for the engine to do. The zero task is nothing.
type task struct {
	kind  taskKind
	node  *sgf.Node
	epoch int
}

type taskKind string

const (
	taskOptions   taskKind = "options"
	taskMove      taskKind = "move"
	taskCount     taskKind = "count"
	taskHint      taskKind = "hint"
	taskReview    taskKind = "review"
	taskVariation taskKind = "variation"
	taskLive      taskKind = "live"
)

func (s *Session) task(kind taskKind, node *sgf.Node) task { return task{kind, node, s.epoch} }

// wanted returns the most urgent task. One that is running is stopped when it is no longer that.
func (s *Session) wanted() task {
	c, here := s.contest, s.node()
	if len(s.newOptions) > 0 {
		return task{kind: taskOptions}
	}
	var tasks []task
	if c.enginesTurn() {
		tasks = append(tasks, s.task(taskMove, c.head()))
	} else if c.counting() && c.Count == nil {
		tasks = append(tasks, s.task(taskCount, c.head()))
	}
	if s.counted == here && s.count == nil {
		tasks = append(tasks, s.task(taskCount, here))
	}
	if s.hinted == here && !s.live {
		tasks = append(tasks, s.task(taskHint, here))
	}
	if s.reviewing() {
		if !s.onMainLine() {
			tasks = append(tasks, s.task(taskVariation, s.leaf()))
		}
		tasks = append(tasks, s.task(taskReview, s.end()))
	}
	if s.live && s.viewers > 0 {
		tasks = append(tasks, s.task(taskLive, here))
	}
	for _, t := range tasks {
		if _, ended := s.ended[t]; !ended {
			return t
		}
	}
	return task{}
}

// A job does a task without the session's lock. It returns what to do with the
// lock, if the task is still wanted by then.
type job func(ctx context.Context) (finish func(), err error)

// work runs one task after another, until ctx ends.
func (s *Session) work(ctx context.Context) {
	for ctx.Err() == nil {
		s.mu.Lock()
		idle, news := s.wanted() == task{}, s.news
		s.mu.Unlock()
		if !idle {
			s.runTask(ctx)
			continue
		}
		select {
		case <-news:
		case <-ctx.Done():
		}
	}
}

func (s *Session) runTask(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var run job
	s.update(func() {
		s.running, s.stop, s.player.Request = s.wanted(), stop, s.request
		run = s.prepare(s.running)
	})
	finish, err := run(ctx)
	s.update(func() {
		t := s.running
		if s.running = (task{}); ctx.Err() != nil {
			return
		}
		if err != nil {
			s.notify(err.Error())
		}
		if t.kind != taskCount && (t.kind != taskMove || err != nil) { // those two show by the game that they are done
			s.ended[t] = err
		}
		if finish != nil {
			finish()
		}
	})
}

// prepare copies what a task needs of the session.
func (s *Session) prepare(t task) job {
	switch t.kind {
	case taskOptions:
		return s.optionsJob()
	case taskMove:
		return s.moveJob(t)
	case taskCount:
		return s.countJob(t)
	case taskReview, taskVariation:
		return s.reviewJob(t)
	case taskHint, taskLive:
		return s.analysisJob(t)
	}
	return func(context.Context) (func(), error) { return nil, nil }
}

// show returns the function that puts a job's reports on the board, as they come and at its end.
func (s *Session) show(ctx context.Context, t task, question analysis.Question) (progress, last func(host.Result)) {
	last = func(result host.Result) {
		if e, err := question.Evaluate(result); err == nil {
			s.update(func() {
				if ctx.Err() == nil {
					s.seen[t.node] = e
				}
			})
		}
	}
	var sent time.Time
	return func(result host.Result) {
		if time.Since(sent) >= progressPause {
			sent = time.Now()
			last(result)
		}
	}, last
}

func (s *Session) moveJob(t task) job {
	c := s.contest
	position := c.game.Position()
	var clock *host.Clock
	if own := c.Clocks[c.Engine]; own != nil {
		clock = new(*own)
	}
	if s.Vary {
		s.player.Request.Seed = rand.Uint32()
	}
	if c.MoveTime > 0 {
		s.player.Request.Limits.Time = c.MoveTime
	}
	return func(ctx context.Context) (func(), error) {
		game, err := goban.NewGame(position)
		if err != nil {
			return nil, err
		}
		question, _ := analysis.NewQuestion(position, "") // only a region can be wrong
		progress, last := s.show(ctx, t, question)
		result, err := s.player.Move(ctx, game, clock, progress)
		if err != nil {
			return nil, err
		}
		last(result)
		return func() {
			if clock != nil {
				c.Clocks[c.Engine] = clock
			}
			if clock != nil && clock.Fallen {
				c.end(goban.Result{Winner: c.Engine.Opponent(), By: goban.ByTime})
				s.keep()
			} else if err := s.advance(result.Move); err != nil {
				s.ended[t] = err
				s.notify(err.Error())
			}
		}, nil
	}
}

// countJob ends with a count even if the engine fails, since a person can mark the dead stones.
func (s *Session) countJob(t task) job {
	c, position := s.contest, s.game.Position()
	ofGame := c.counting() && t.node == c.head()
	if ofGame {
		position = c.game.Position()
	}
	return func(ctx context.Context) (func(), error) {
		var counted host.Count
		game, err := goban.NewGame(position)
		if err == nil && s.player.Info().Supports(gkeabi.FeatureDeadStones) {
			counted, err = s.player.Count(ctx, game)
		}
		return func() {
			if answer := (&count{counted.Dead, counted.Doubt}); ofGame {
				c.Count = answer
				s.keep()
			} else {
				s.count = answer
			}
		}, err
	}
}

func (s *Session) analysisJob(t task) job {
	question, err := analysis.NewQuestion(s.game.Position(), s.regionName())
	if err != nil {
		return func(context.Context) (func(), error) { return nil, err }
	}
	info, request := s.player.Info(), question.Request(s.request)
	request.Kind = gkeabi.KindAnalyze
	if t.kind == taskLive && info.Supports(gkeabi.FeatureProgress) && info.Supports(gkeabi.FeatureStop) {
		return func(ctx context.Context) (func(), error) { return nil, s.deepen(ctx, t, question, request) }
	}
	if t.kind == taskHint && !info.Supports(gkeabi.FeatureBestMoves) {
		request.Kind = gkeabi.KindMove
	}
	if t.kind == taskHint && s.contest != nil {
		request.Limits.Time = cmp.Or(s.contest.MoveTime, request.Limits.Time)
	}
	return func(ctx context.Context) (func(), error) {
		progress, last := s.show(ctx, t, question)
		result, err := s.player.Run(ctx, request, progress)
		if err == nil {
			last(result)
		}
		return nil, err
	}
}

// deepen analyzes in jobs of growing length, since most engines explain only at
// the end of one. An explanation stays for as long as its best move does.
func (s *Session) deepen(ctx context.Context, t task, question analysis.Question, request gkeabi.Request) error {
	progress, last := s.show(ctx, t, question)
	var earlier host.Result
	for limit := time.Second; ctx.Err() == nil; limit = min(2*limit, time.Hour) {
		request.Limits = gkeabi.Limits{Time: limit}
		result, err := s.player.Run(ctx, request, func(r host.Result) {
			move, visits := favorite(r)
			oldMove, oldVisits := favorite(earlier)
			if r.Explanation == "" && move == oldMove {
				r.Explanation, r.Labels = earlier.Explanation, earlier.Labels
			}
			if visits >= oldVisits || r.Nodes >= earlier.Nodes { // or the engine has started afresh
				progress(r)
			}
		})
		if err != nil {
			return err
		}
		if last(result); result.Elapsed < limit/4 { // it has nothing more to find
			break
		}
		earlier = result
	}
	return nil
}

func favorite(r host.Result) (move goban.Move, visits int64) {
	if len(r.BestMoves) == 0 {
		return r.Move, 0
	}
	return r.BestMoves[0].Move, r.BestMoves[0].Visits
}
