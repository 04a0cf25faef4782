package gtpserver

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
	moveOwnership   bool
	only            gkeabi.Restriction
}

// parseStream reads "[COLOR] [INTERVAL] [KEY VALUE]...".
func (s *server) parseStream(dialect gtp.Dialect, args []string) (stream, error) {
	st := stream{dialect: dialect, mover: s.game.Next(), interval: time.Second, maxMoves: goban.MaxMoves}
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
	for len(args) > 0 {
		var err error
		switch key := strings.ToLower(args[0]); {
		case (key == "allow" || key == "avoid") && len(args) < 4:
			err = fmt.Errorf("syntax error: want %s COLOR VERTEX,... DEPTH", key)
		case key == "allow" || key == "avoid":
			args, err = args[4:], st.restrict(key, args[1:4], s.size())
		case len(args) < 2:
			err = fmt.Errorf("syntax error: %.20q has no value", args[0])
		default:
			args, err = args[2:], st.set(key, args[1])
		}
		if err != nil {
			return st, err
		}
	}
	return st, nil
}

// restrict reads "COLOR VERTEX,... DEPTH". A job has one depth, so the greatest counts.
func (st *stream) restrict(key string, args []string, size goban.Size) error {
	color, err := parseColor(args[0])
	if err != nil {
		return err
	}
	depth, err := parseCount(args[2])
	if err != nil || depth == 0 {
		return err
	}
	moves, err := parseMoves(size, color, strings.FieldsFunc(args[1], func(r rune) bool { return r == ',' }))
	if st.only.Depth = max(st.only.Depth, depth); key == "allow" {
		st.only.Allow = append(st.only.Allow, moves...)
	} else {
		st.only.Avoid = append(st.only.Avoid, moves...)
	}
	return err
}

// parseMoves reads plays and passes, and leaves out any that come twice.
func parseMoves(size goban.Size, color goban.Color, names []string) (moves []goban.Move, err error) {
	for _, name := range names {
		move, err := size.ParseMove(color, name)
		if err != nil || move.Kind == goban.Resign {
			return nil, fmt.Errorf("syntax error: %.20q is not a vertex of the board, or a pass", name)
		}
		if !slices.Contains(moves, move) {
			moves = append(moves, move)
		}
	}
	return moves, nil
}

func (st *stream) set(key, value string) (err error) {
	switch key {
	case "interval":
		var hundredths float64
		hundredths, err = parseNumber(value)
		st.interval = duration(max(hundredths, 1) / 100)
	case "maxmoves":
		st.maxMoves, err = parseCount(value)
	case "ownership":
		st.ownership = strings.EqualFold(value, "true")
	case "movesownership":
		st.moveOwnership = strings.EqualFold(value, "true")
	case "rootinfo":
		st.root = strings.EqualFold(value, "true")
	} // Other keys ask for more fields, which boards can do without.
	return err
}

// line returns nothing for a report that is too early to have a win rate.
func (st stream) line(report gkeabi.Report, size goban.Size) string {
	var analysis gtp.Analysis
	stdev := report.ScoreStdev
	if stdev == nil && report.Range != nil {
		stdev = new((report.Range.High - report.Range.Low) / 2)
	}
	for i, c := range report.BestMoves {
		if i == 0 {
			c.WinRate, c.Score = cmp.Or(c.WinRate, report.WinRate), cmp.Or(c.Score, report.Score)
		}
		if c.WinRate != nil && len(analysis.Moves) < max(st.maxMoves, 1) {
			analysis.Moves = append(analysis.Moves, gtp.Info{
				Move: c.Move, Visits: c.Visits, WinRate: c.WinRate, Score: c.Score, Variation: c.Variation,
				Prior: c.Prior, LCB: c.LCB, ScoreStdev: cmp.Or(c.ScoreStdev, stdev), Ownership: c.Ownership,
			})
		}
	}
	root := gtp.Info{Move: st.mover.Pass(), Visits: report.Visits(), WinRate: report.WinRate, Score: report.Score, ScoreStdev: stdev}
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
		request.Restriction, request.MoveOwnership = st.only, st.moveOwnership
		if s.has(gkeabi.FeatureProgress) { // any other engine would never speak
			request.Limits = gkeabi.Limits{UntilStopped: true}
		}
		if _, err = s.runStream(ctx, c, st, s.player.Run, request, s.input); err == nil && s.peeked == nil && s.writeErr == nil {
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
		request := s.request(gkeabi.KindMove, st.mover)
		request.Restriction, request.MoveOwnership = st.only, st.moveOwnership
		result, err := s.runStream(ctx, c, st, s.makeMove, request, nil)
		if err == nil {
			s.streamLine(c, "play "+s.size().MoveName(result.Move))
		}
		return "", err
	}
}

type runner func(context.Context, gkeabi.Request, func(host.Result)) (host.Result, error)

// runStream does a job and sends its news at each interval and at its end. A
// line from stop ends it early.
func (s *server) runStream(ctx context.Context, c *call, st stream, run runner, request gkeabi.Request, stop <-chan input) (result host.Result, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var latest atomic.Pointer[host.Result]
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = run(ctx, request, func(r host.Result) { latest.Store(&r) })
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
