package gtpengine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
)

const (
	streamInterval = 5 // hundredths of a second between lines
	// defaultAnalysis is the length of an analysis that has no limit.
	defaultAnalysis = time.Second
	// stalled is how long a search with a limit of nodes may stay short of it
	// without growing, before it is taken to have no more to do.
	stalled = 5 * time.Second
)

// stream runs lz-analyze or kata-analyze, and publishes each line.
func (p *program) stream(ctx context.Context, job *gkeabi.Job) (report gkeabi.Report, err error) {
	board, dialect, mover, limits := job.Board(), p.dialect(), job.Position.Next(), job.Limits
	command := fmt.Sprintf("%s-analyze %s %d", dialect, mover.Letter(), streamInterval)
	if dialect == gtp.KataGo {
		command += " ownership true"
	}
	if job.MoveOwnership {
		command += " movesOwnership true"
	}
	command += restrictionArguments(job)
	search, enough := context.WithCancel(ctx)
	defer enough()
	if limits.Clock != nil {
		defer time.AfterFunc(limits.Clock.Budget(job.Position), enough).Stop()
	} else if limits == (gkeabi.Limits{}) {
		defer time.AfterFunc(defaultAnalysis, enough).Stop()
	}
	idle := time.AfterFunc(p.timeout, enough) // a silent program never reaches its nodes
	defer idle.Stop()
	if limits.Nodes == 0 {
		idle.Stop()
	}

	answered, answer := context.WithCancel(context.Background())
	defer answer()
	defer afterStop(ctx, answer)()
	onLine := func(line string) {
		analysis := dialect.Parse(line, board.Size(), mover)
		if len(analysis.Moves) == 0 {
			return
		}
		next := toReport(analysis, board, job.Restriction)
		if next.BestMoves == nil { // it has answered, but with no move that may be made
			next.Move = lastResort(job)
		}
		if limits.Nodes > 0 && next.Nodes >= limits.Nodes {
			enough()
		} else if limits.Nodes > 0 && (report.Move.Kind == goban.NoMove || next.Nodes > report.Nodes) {
			idle.Reset(stalled)
		}
		report = next
		job.Publish(report)
		answer()
	}

	// A large network is slow to stop and slower to load, so it gets the whole timeout.
	err = p.guard(context.Background(), 0, command, func(due func()) error {
		if err := p.send(command); err != nil {
			return err
		}
		var watcher sync.WaitGroup
		watcher.Go(func() {
			// Any command ends a stream, but unless the job was stopped, it
			// should have said something first.
			<-search.Done()
			due()
			<-answered.Done()
			_ = p.send("protocol_version") // the reader meets the same trouble
		})
		_, err := p.receive(command, onLine)
		enough()
		answer()
		watcher.Wait()
		if optional(err) != nil {
			return err
		}
		if _, err := p.receive("protocol_version", nil); optional(err) != nil {
			return err
		}
		return err
	})
	if err == nil && report.Move.Kind == goban.NoMove && !stopped(ctx) {
		err = fmt.Errorf("the GTP program ended %q with no move", command)
	}
	return report, err
}

// lastResort returns a pass or, if that is not permitted, the first play that is.
func lastResort(job *gkeabi.Job) goban.Move {
	move := job.Position.Next().Pass()
	if vertices := permitted(job); !job.Restriction.Permits(move) && vertices != nil {
		move, _ = job.Position.Size.ParseMove(move.Color, vertices[0]) // it has just been named
	}
	return move
}

// probeAvoid finds whether the stream obeys "avoid". Pachi takes any words after the
// interval and ignores them, so only a program that also refuses a bad vertex reads them.
func (p *program) probeAvoid(ctx context.Context) error {
	if p.avoids = p.knows[rawNetwork]; p.avoids || p.dialect() == "" { // KataGo does, and is slow to ask
		return nil
	}
	try := func(vertex string) error {
		command := fmt.Sprintf("%s-analyze B %d avoid B %s 1", p.dialect(), streamInterval, vertex)
		return p.guard(ctx, p.timeout, command, func(func()) error {
			if err := cmp.Or(p.send(command), p.send("protocol_version")); err != nil {
				return err
			}
			_, err := p.receive(command, func(string) {})
			if optional(err) != nil {
				return err
			}
			_, errEnd := p.receive("protocol_version", nil)
			return cmp.Or(optional(errEnd), err)
		})
	}
	if err := try("nowhere"); !refused(err) {
		return err
	}
	err := try("A1")
	p.avoids = err == nil
	return optional(err)
}

// restrictionArguments spells a restriction as moves to avoid, since programs
// take only one "allow", and none beside "avoid".
func restrictionArguments(job *gkeabi.Job) (arguments string) {
	size, only := job.Position.Size, job.Restriction
	for color := goban.Black; color <= goban.White; color++ {
		var avoided []string
		for point := range size.Points() {
			if !only.Permits(color.Play(point)) {
				avoided = append(avoided, size.Vertex(point))
			}
		}
		if !only.Permits(color.Pass()) {
			avoided = append(avoided, "pass")
		}
		if avoided != nil {
			arguments += fmt.Sprintf(" avoid %s %s %d", color.Letter(), strings.Join(avoided, ","), max(only.Depth, 1))
		}
	}
	return arguments
}

// toReport keeps the moves that the job's rules allow, which the program may not know.
func toReport(analysis gtp.Analysis, board *goban.Board, only gkeabi.Restriction) gkeabi.Report {
	report := gkeabi.Report{Ownership: analysis.Ownership}
	for _, info := range analysis.Moves {
		if info.Mirrored {
			info.Visits = 0
		}
		report.Nodes += info.Visits
		if board.Legal(info.Move) && only.Permits(info.Move) {
			report.BestMoves = append(report.BestMoves, gkeabi.Candidate{
				Move: info.Move, Visits: info.Visits, WinRate: info.WinRate, Score: info.Score, Variation: info.Variation,
				Prior: info.Prior, LCB: info.LCB, ScoreStdev: info.ScoreStdev, Ownership: info.Ownership,
			})
		}
	}
	if len(report.BestMoves) > 0 {
		best := report.BestMoves[0]
		report.Move, report.WinRate, report.Score, report.ScoreStdev = best.Move, best.WinRate, best.Score, best.ScoreStdev
	}
	return report
}
