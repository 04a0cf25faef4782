package gtpserver

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/host"
)

// A stream is what a live analysis command asks for.
type stream struct {
	dialect         gtp.Dialect
	mover           goban.Color
	interval        time.Duration
	maxMoves        int
	ownership, root bool
}

// parseStream reads "[COLOR] [INTERVAL] [KEY VALUE]...".
func (s *server) parseStream(dialect gtp.Dialect, args []string) (stream, error) {
	st := stream{dialect: dialect, mover: s.position.Next(), interval: time.Second, maxMoves: maxMoves}
	if len(args) > 0 {
		if color, err := goban.ParseColor(args[0]); err == nil {
			st.mover, args = color, args[1:]
		}
	}
	if len(args) > 0 {
		if _, err := parseNumber(args[0]); err == nil {
			args = append([]string{"interval"}, args...)
		}
	}
	for ; len(args) > 0; args = args[2:] {
		if len(args) < 2 {
			return st, fmt.Errorf("syntax error: %.20q has no value", args[0])
		}
		if err := st.set(args[0], args[1]); err != nil {
			return st, err
		}
	}
	return st, nil
}

func (st *stream) set(key, value string) (err error) {
	switch strings.ToLower(key) {
	case "interval":
		var hundredths float64
		hundredths, err = parseNumber(value)
		st.interval = duration(max(hundredths, 1) / 100)
	case "maxmoves":
		st.maxMoves, err = parseCount(value)
	case "ownership":
		st.ownership = strings.EqualFold(value, "true")
	case "rootinfo":
		st.root = strings.EqualFold(value, "true")
	case "allow", "avoid":
		return fmt.Errorf("%s is not supported: a gke engine cannot be kept from moves", key)
	} // Other keys ask for more fields, which boards can do without.
	return err
}

// line returns nothing for a report that is too early to have a win rate.
func (st stream) line(report gkeabi.Report, size goban.Size) string {
	var analysis gtp.Analysis
	for i, c := range report.BestMoves {
		if i == 0 {
			c.WinRate, c.Score = cmp.Or(c.WinRate, report.WinRate), cmp.Or(c.Score, report.Score)
		}
		if c.WinRate != nil && len(analysis.Moves) < max(st.maxMoves, 1) {
			analysis.Moves = append(analysis.Moves,
				gtp.Info{Move: c.Move, Visits: c.Visits, WinRate: c.WinRate, Score: c.Score, Variation: c.Variation})
		}
	}
	root := gtp.Info{Move: st.mover.Pass(), Visits: report.Nodes, WinRate: report.WinRate, Score: report.Score}
	if report.BestMoves != nil && len(report.BestMoves) == 0 && root.WinRate != nil {
		analysis.Moves = []gtp.Info{root} // no move is worth playing
	}
	if len(analysis.Moves) == 0 {
		return ""
	}
	if st.root {
		analysis.Root = &root
	}
	if st.ownership {
		analysis.Ownership = report.Ownership
	}
	return st.dialect.Format(analysis, size, st.mover)
}

// analyze returns the command that streams until the next line of input.
func (s *server) analyze(dialect gtp.Dialect) handler {
	return func(ctx context.Context, c *call) (string, error) {
		st, err := s.parseStream(dialect, c.Args)
		if err != nil {
			return "", err
		}
		request := s.request(gkeabi.KindAnalyze, st.mover)
		if s.has(gkeabi.FeatureProgress) { // any other engine would never speak
			request.Limits = gkeabi.Limits{UntilStopped: true}
		}
		if _, err = s.runStream(ctx, c, st, request, s.input); err == nil && s.peeked == nil && s.writeErr == nil {
			s.peeked = new(s.next(ctx)) // the engine is done, but the stream stays open
		}
		return "", err
	}
}

// genMoveAnalyze returns the command that streams until it has played a move.
func (s *server) genMoveAnalyze(dialect gtp.Dialect) handler {
	return func(ctx context.Context, c *call) (string, error) {
		st, err := s.parseStream(dialect, c.Args)
		if err != nil {
			return "", err
		}
		move, err := s.makeMove(st.mover, func(request gkeabi.Request) (host.Result, error) {
			return s.runStream(ctx, c, st, request, nil)
		})
		if err == nil {
			s.streamLine(c, "play "+move)
		}
		return "", err
	}
}

// runStream does a job and sends its news at each interval and at its end. A
// line from stop ends it early.
func (s *server) runStream(ctx context.Context, c *call, st stream, request gkeabi.Request, stop <-chan input) (result host.Result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var latest atomic.Pointer[host.Result]
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = s.run(ctx, request, func(r host.Result) { latest.Store(&r) })
	}()

	sent := ""
	send := func(news *host.Result) {
		if news == nil {
			return
		}
		if line := st.line(news.Report, request.Position.Size); line != "" && line != sent {
			sent = line
			s.streamLine(c, line)
		}
		if s.writeErr != nil {
			cancel()
		}
	}
	ticker := time.NewTicker(st.interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			send(latest.Swap(nil))
		case next := <-stop:
			s.peeked, stop = &next, nil
			cancel()
		case <-done:
			if err == nil {
				send(&result)
			}
			return result, err
		}
	}
}
