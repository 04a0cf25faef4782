package wire

import (
	"fmt"
	"math"
	"strconv"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Report is a whole report in the ABI's terms: what gke_result and its four
// companions give.
type Report struct {
	Result
	Lines     []Line
	Ownership []float32
	Policy    []float32
	Status    []int32
	Territory []int32
	Labels    []Label
	Text      string
}

// A Line is a best move with its variation.
type Line struct {
	Candidate
	Variation []Move
	Ownership []float32
}

// Brief returns what gke_poll says of r.
func (r Result) Brief() Status {
	return Status{State: r.State, Serial: r.Serial, Has: r.Has, Move: r.Move, Score: r.Score, Nodes: r.Nodes}
}

// EncodeReport copies an engine's report on a board. It refuses what would
// break the ABI's promises to hosts, and cuts lists that are too long.
func EncodeReport(r gkeabi.Report, board *goban.Board, toMove goban.Color) (*Report, error) {
	e := encoder{size: board.Size()}
	out := &Report{Text: CleanText(r.Explanation)}
	out.Nodes, out.RootVisits = newCount(r.Nodes), newCount(r.RootVisits)
	if r.Move.Kind != goban.NoMove {
		if out.Move = e.answer(r.Move, toMove, goban.Resign); e.err != nil {
			return out, gkeabi.FailureMove.Wrap(e.err)
		}
	}
	out.ScoreStdev = e.stdev(r.ScoreStdev, &out.Has)
	out.Score = e.optional("score", r.Score, &out.Has, HasScore)
	out.WinRate = e.probability("a win rate", r.WinRate, &out.Has, HasWinRate)
	if r.Range != nil {
		out.Has |= HasRange
		out.RangeLow, out.RangeHigh = e.number("range", r.Range.Low), e.number("range", r.Range.High)
	}
	if r.BestMoves != nil {
		out.Has |= HasBestMoves
		for _, c := range limited(r.BestMoves) {
			out.Lines = append(out.Lines, e.line(c, toMove))
		}
	}
	out.Ownership = e.ownership("Ownership", r.Ownership, &out.Has)
	if r.Policy != nil {
		out.Has |= HasPolicy
		out.Policy = e.policy(r.Policy)
	}
	if r.Status != nil && e.isMap("Status", len(r.Status)) {
		out.Has |= HasStatus
		out.Status = convert(r.Status, func(s gkeabi.Status) int32 {
			e.check(s <= gkeabi.Seki, func() string { return fmt.Sprintf("%d is not a stone's status", s) })
			return int32(s)
		})
		out.Territory = convert(board.Territory(r.DeadStones(e.size)), func(c goban.Color) int32 { return int32(c) })
	}
	for _, l := range limited(r.Labels) {
		if l.Text != "" && e.onBoard("a label", l.Point) {
			label := Label{X: int32(l.Point.X), Y: int32(l.Point.Y)}
			SetText(label.Text[:], CleanText(l.Text))
			out.Labels = append(out.Labels, label)
		}
	}
	out.MoveCount, out.LabelCount = int32(len(out.Lines)), int32(len(out.Labels))
	return out, e.err
}

// An encoder remembers the first fault of a report.
type encoder struct {
	size goban.Size
	err  error
}

func (e *encoder) check(ok bool, fault func() string) bool {
	if !ok && e.err == nil {
		e.err = fmt.Errorf("the engine's report is faulty: %s", fault())
	}
	return ok
}

func (e *encoder) isMap(name string, length int) bool {
	return e.check(length == e.size.Area(), func() string {
		return fmt.Sprintf("%s has %d entries, and a %v board has %d points", name, length, e.size, e.size.Area())
	})
}

func (e *encoder) ownership(name string, owners []float64, has *uint32) []float32 {
	if owners == nil || !e.isMap(name, len(owners)) {
		return nil
	}
	*has |= HasOwnership
	return convert(owners, func(x float64) float32 { return e.bounded("ownership", x, -1) })
}

func (e *encoder) policy(policy []float64) []float32 {
	e.check(len(policy) == e.size.Area()+1, func() string {
		return fmt.Sprintf("Policy has %d entries, and a %v board has %d points and the pass", len(policy), e.size, e.size.Area())
	})
	return convert(policy, func(x float64) float32 {
		if x == -1 {
			return -1
		}
		return e.bounded("a legal move's policy", x, 0)
	})
}

func (e *encoder) onBoard(what string, p goban.Point) bool {
	return e.check(e.size.Contains(p), func() string {
		return fmt.Sprintf("%s at %d,%d is off the %v board", what, p.X, p.Y, e.size)
	})
}

func (e *encoder) number(name string, x float64) float32 {
	e.check(math.Abs(x) <= math.MaxFloat32, func() string { return fmt.Sprintf("%s is %v", name, x) })
	return float32(x)
}

// bounded forgives a rounding error, but not another scale.
func (e *encoder) bounded(name string, x, low float64) float32 {
	const slack = 0.001
	e.check(low-slack <= x && x <= 1+slack, func() string { return fmt.Sprintf("%s is %v, outside %v to 1", name, x, low) })
	return float32(min(max(x, low), 1))
}

func (e *encoder) optional(name string, x *float64, has *uint32, bit uint32) float32 {
	if x == nil {
		return 0
	}
	*has |= bit
	return e.number(name, *x)
}

func (e *encoder) probability(name string, x *float64, has *uint32, bit uint32) float32 {
	if x == nil {
		return 0
	}
	*has |= bit
	return e.bounded(name, *x, 0)
}

func (e *encoder) stdev(x *float64, has *uint32) float32 {
	e.check(x == nil || !(*x < 0), func() string { return fmt.Sprintf("the score's standard deviation is %v", *x) })
	return e.optional("the score's standard deviation", x, has, HasScoreStdev)
}

// answer is move for one that the side to move is to make.
func (e *encoder) answer(m goban.Move, toMove goban.Color, last goban.MoveKind) Move {
	e.check(m.Color != toMove.Opponent(), func() string {
		return fmt.Sprintf("%s is a move by %v, and %v is to move", e.size.MoveName(m), m.Color, toMove)
	})
	return e.move(m, toMove, last)
}

// move takes the kinds from goban.Play to last.
func (e *encoder) move(m goban.Move, turn goban.Color, last goban.MoveKind) Move {
	if m.Color == goban.Empty {
		m.Color = turn
	}
	e.check(goban.Play <= m.Kind && m.Kind <= last && m.Color <= goban.White, func() string {
		return fmt.Sprintf("%+v is not a move that can stand there", m)
	})
	if m.Kind == goban.Play {
		e.onBoard("a move", m.Point)
	}
	return encodeMove(m)
}

func (e *encoder) line(c gkeabi.Candidate, turn goban.Color) Line {
	var line Line
	line.Move, line.Visits = e.answer(c.Move, turn, goban.Pass), newCount(c.Visits)
	line.WinRate = e.probability("a win rate", c.WinRate, &line.Has, HasWinRate)
	line.Prior = e.probability("a prior", c.Prior, &line.Has, HasPrior)
	// A bound from few visits may lie outside what a win rate can be.
	line.Lcb = min(max(e.optional("a move's LCB", c.LCB, &line.Has, HasLCB), 0), 1)
	line.ScoreStdev = e.stdev(c.ScoreStdev, &line.Has)
	line.Score = e.optional("a move's score", c.Score, &line.Has, HasScore)
	line.Value = e.optional("a move's value", c.Value, &line.Has, HasValue)
	line.Ownership = e.ownership("a move's Ownership", c.Ownership, &line.Has)
	last := line.Move
	line.Variation = convert(limited(c.Variation), func(m goban.Move) Move {
		last = e.move(m, goban.Color(last.Color).Opponent(), goban.Pass)
		return last
	})
	return line
}

// Decode converts a report on a board of the given size. It leaves out what
// it does not know and what cannot be right, so that a faulty library cannot
// make its host index outside the board. The move to play alone is kept even
// when off the board: it is the host's to judge.
func (r *Report) Decode(size goban.Size) (report gkeabi.Report, territory []goban.Color) {
	report = gkeabi.Report{
		Move: r.Move.Decode(), Nodes: r.Nodes.Int64(), RootVisits: r.RootVisits.Int64(), Explanation: r.Text,
		Score: known(r.Has&HasScore, r.Score), WinRate: known(r.Has&HasWinRate, r.WinRate),
		ScoreStdev: known(r.Has&HasScoreStdev, r.ScoreStdev),
		Ownership:  decodeMap(r.Ownership, size.Area()), Policy: decodeMap(r.Policy, size.Area()+1),
	}
	if report.Move.Kind == goban.Setup {
		report.Move = goban.Move{}
	}
	if low, high := known(r.Has&HasRange, r.RangeLow), known(r.Has&HasRange, r.RangeHigh); low != nil && high != nil {
		report.Range = &gkeabi.Range{Low: *low, High: *high}
	}
	if r.Has&HasBestMoves != 0 {
		report.BestMoves = []gkeabi.Candidate{}
	}
	for _, line := range r.Lines {
		if c := line.decode(size); isTurn(c.Move, size) {
			report.BestMoves = append(report.BestMoves, c)
		}
	}
	if len(r.Status) == size.Area() && len(r.Territory) == size.Area() {
		report.Status = convert(r.Status, func(n int32) gkeabi.Status { return upTo(n, gkeabi.Seki) })
		territory = convert(r.Territory, func(n int32) goban.Color { return upTo(n, goban.White) })
	}
	for _, l := range r.Labels {
		if p := (goban.Point{X: int(l.X), Y: int(l.Y)}); size.Contains(p) {
			report.Labels = append(report.Labels, gkeabi.Label{Point: p, Text: Text(l.Text[:])})
		}
	}
	return report, territory
}

func (l Line) decode(size goban.Size) gkeabi.Candidate {
	c := gkeabi.Candidate{
		Move: l.Move.Decode(), Visits: l.Visits.Int64(), WinRate: known(l.Has&HasWinRate, l.WinRate),
		Score: known(l.Has&HasScore, l.Score), Value: known(l.Has&HasValue, l.Value),
		Prior: known(l.Has&HasPrior, l.Prior), LCB: known(l.Has&HasLCB, l.Lcb), ScoreStdev: known(l.Has&HasScoreStdev, l.ScoreStdev),
		Ownership: decodeMap(l.Ownership, size.Area()),
	}
	for _, m := range l.Variation {
		if !isTurn(m.Decode(), size) {
			break
		}
		c.Variation = append(c.Variation, m.Decode())
	}
	return c
}

// decodeMap holds a map to -1 to 1, and drops one of the wrong length.
func decodeMap(entries []float32, length int) []float64 {
	if len(entries) != length {
		return nil
	}
	return convert(entries, func(x float32) float64 {
		if math.IsNaN(float64(x)) {
			return 0
		}
		return float64(min(max(x, -1), 1))
	})
}

func isTurn(m goban.Move, size goban.Size) bool {
	return m.Kind == goban.Pass || m.Kind == goban.Play && size.Contains(m.Point)
}

// upTo returns n, or 0 if it is not one of the values up to last.
func upTo[T ~uint8](n int32, last T) T {
	if n < 0 || n > int32(last) {
		return 0
	}
	return T(n)
}

func known(bit uint32, x float32) *float64 {
	if bit == 0 || math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
		return nil
	}
	return new(widen(x))
}

// widen returns the number that x stands for: 0.1, and not 0.10000000149.
func widen(x float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
	return wide
}

func limited[T any](list []T) []T { return list[:min(len(list), MaxList)] }

func convert[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, x := range list {
		out[i] = f(x)
	}
	return out
}
