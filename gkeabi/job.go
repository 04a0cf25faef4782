package gkeabi

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/gkekit/gkekit/goban"
)

// A Kind is what a job asks for.
type Kind uint8

// The kinds of job.
const (
	// KindPrepare only makes the engine, off the clock. Think never sees it.
	KindPrepare Kind = iota + 1
	// KindMove asks for the move to play, which may be a pass or resignation.
	KindMove
	// KindAnalyze asks for all that the engine can say about the position.
	KindAnalyze
	// KindScore takes the game as over, and asks for dead stones and the score.
	KindScore
)

// A Request is a question to an engine. It carries the whole position, so
// host and engine cannot drift apart.
type Request struct {
	Kind     Kind
	Position goban.Position
	Limits   Limits
	Seed     uint32
	// Threads is how many threads the host offers. In a Job it is how many
	// were agreed on, at least one.
	Threads int
	// Restriction is zero unless the engine has FeatureRestriction.
	Restriction Restriction
	// MoveOwnership asks for the Ownership of each best move. It is false unless
	// the engine has FeatureMoveOwnership.
	MoveOwnership bool
}

// A Restriction keeps a search to some moves, as for a life-and-death problem.
// The zero Restriction permits all.
type Restriction struct {
	// Allow holds the only plays and passes that a player may make, if any are
	// of that player's color. Avoid holds those that it may not make. A player
	// who is left with no legal move passes.
	Allow, Avoid []goban.Move
	// Depth is for how many moves from the position that holds; 0 counts as 1.
	// An engine must obey at the first move, and should at the others.
	Depth int
}

// IsZero reports whether r permits every move.
func (r Restriction) IsZero() bool { return len(r.Allow)+len(r.Avoid) == 0 }

// Permits reports whether a play or pass may be made within Depth.
func (r Restriction) Permits(m goban.Move) bool {
	if slices.Contains(r.Avoid, m) {
		return false
	}
	return slices.Contains(r.Allow, m) || !slices.ContainsFunc(r.Allow, func(a goban.Move) bool { return a.Color == m.Color })
}

// Limits end a job, whichever is reached first. With the zero Limits an engine
// must end by a default of its own.
type Limits struct {
	// Time counts from the job's start, and is the deadline of Think's context.
	Time  time.Duration
	Nodes int64
	Clock *Clock
	// UntilStopped lifts the engine's default, as for pondering.
	UntilStopped bool
}

// A Clock is the time that the player to move has left.
type Clock struct {
	Main      time.Duration
	Increment time.Duration // added after each move

	// Byo-yomi follows the main time: Stones moves must be made within Period.
	// Japanese byo-yomi has one stone; Canadian has one period, and once that
	// has begun, Period and Stones are what is left of it.
	Period  time.Duration
	Periods int
	Stones  int
}

// Budget returns a safe time to spend on the next move of a position.
func (c Clock) Budget(p goban.Position) time.Duration {
	// Our own moves still to come, and never so few that the end is rushed.
	movesLeft := max((p.Size.Area()*4/5-len(p.Moves))/2, p.Size.Area()/12, 10)
	budget := min(c.Main/time.Duration(movesLeft)+c.Increment, c.Main/2)
	if c.Periods > 0 {
		budget += c.Period / time.Duration(max(c.Stones, 1))
	}
	// Leave room for the answer to travel back to whoever holds the clock.
	margin := min(max(budget/10, 50*time.Millisecond), budget/2, time.Second)
	return max(budget-margin, time.Millisecond)
}

// A Job is a request in an engine's hands. In a test, make one with
// Descriptor.NewJob.
type Job struct {
	Request
	Options Options
	Log     *slog.Logger
	// Command is one of the Descriptor's Commands and its arguments, or nil. Such
	// a job is an analysis of the current position, and its report's Explanation
	// is the reply. A library never gets one.
	Command []string
	// Workers are set by the kit. Use the methods of Job instead.
	Workers Workers
}

// NewJob returns a job for a test to pass to Think. It has the options'
// defaults, and runs on as many threads as the request offers.
func (d Descriptor) NewJob(request Request) *Job {
	request.Threads = max(min(request.Threads, d.MaxThreads), 1)
	options := Defaults(d.Options)
	for _, name := range []string{LogFile, CPUProfile, MemoryProfile} {
		if _, declared := options[name]; !declared {
			options[name] = ""
		}
	}
	return &Job{Request: request, Options: options, Log: slog.New(slog.DiscardHandler)}
}

// Board plays the position out on a new board, which the caller may change.
// The kit starts no job whose position is impossible; in a test, one panics.
func (j *Job) Board() *goban.Board {
	board, err := goban.NewBoard(j.Position)
	if err != nil {
		panic(err)
	}
	return board
}

// Workers are the worker threads that carry out the methods of a Job.
type Workers interface {
	Parallel(fn func(worker int))
	Go(fn func())
	Publish(report Report)
}

// Parallel runs fn on the threads that the host has lent, and returns when
// every call has. The caller is worker 0, and the others have distinct numbers
// below job.Threads. A thread may come late or never, and none starts after
// worker 0 has returned, so workers must share out work and not wait for one
// another. A panic in fn ends the context and fails the job.
func (j *Job) Parallel(fn func(worker int)) {
	if j.Workers != nil {
		j.Workers.Parallel(fn)
		return
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	for worker := 1; worker < j.Threads; worker++ {
		workers.Go(func() { fn(worker) })
	}
	fn(0)
}

// Go runs fn in a goroutine whose panic fails the job, not the host. Think's
// context ends when Think returns, and the job ends once fn has returned too.
func (j *Job) Go(fn func()) {
	if j.Workers == nil {
		go fn()
		return
	}
	j.Workers.Go(fn)
}

// Publish shows the host a report of the work so far. It copies the report,
// and may be called from any goroutine.
func (j *Job) Publish(report Report) {
	if j.Workers != nil {
		j.Workers.Publish(report)
	}
}
