package gkeabi

import "github.com/gkekit/gkekit/goban"

// A Report is what an engine knows about a position. Whatever is nil or zero
// is unknown, so fill in only what you have: Score: new(3.5). Every score, win
// rate and ownership value is from Black's side. Maps have an entry for each
// point, in the order of goban.Size.Index.
type Report struct {
	// Move is the move to play. Its color may be left out, but not be wrong.
	Move goban.Move

	Score   *float64 // the expected result by the position's rules, with komi
	Range   *Range
	WinRate *float64 // 0 to 1
	Nodes   int64    // the work of this job
	// RootVisits is all that the position has had, in earlier jobs too. It is at
	// least the sum of the best moves' visits.
	RootVisits int64
	// ScoreStdev is the standard deviation of the game's final score.
	ScoreStdev *float64

	// BestMoves runs from best to worst. Empty but not nil, it says that no
	// move is worth playing.
	BestMoves []Candidate

	Ownership []float64 // a map from -1, White's, to 1, Black's
	Status    []Status  // a map
	// Policy is a map of each move's probability before any search, with one more
	// entry at the end for the pass. An illegal move has -1, and a restriction does
	// not change it. PolicyMap makes one.
	Policy []float64

	Labels      []Label
	Explanation string // plain text that may refer to the labels
}

// A Range holds the results that the engine thinks likely.
type Range struct{ Low, High float64 }

// A Candidate is a move that the engine considered.
type Candidate struct {
	Move    goban.Move
	Visits  int64
	WinRate *float64 // after the move
	Score   *float64 // after the move
	// Value is the engine's own measure of the move: more is better for the
	// player who makes it.
	Value *float64
	// Prior is the move's probability before any search, from 0 to 1.
	Prior *float64
	// LCB is the win rate at the end of its confidence interval that is worse
	// for the mover. Like WinRate it is Black's, so for White it lies above.
	LCB        *float64
	ScoreStdev *float64 // after the move
	// Variation is the play expected to follow Move, without Move itself.
	Variation []goban.Move
	// Ownership is the map after the move, if Request.MoveOwnership asks for it.
	Ownership []float64
}

// A Status is the fate of a stone.
type Status uint8

// The entries of a status map.
const (
	NoStone Status = iota
	Alive
	Dead
	Seki
)

// A Label marks a point with a short text, of at most 15 bytes.
type Label struct {
	Point goban.Point
	Text  string
}

// Finished reports whether the engine holds the game to be over: the range
// has equal ends, and no move is worth playing.
func (r Report) Finished() bool {
	return r.Range != nil && r.Range.Low == r.Range.High && r.BestMoves != nil && len(r.BestMoves) == 0
}

// Visits returns the whole of which each best move's visits are a share, also for
// an engine that does not count RootVisits.
func (r Report) Visits() int64 {
	var sum int64
	for _, c := range r.BestMoves {
		sum += c.Visits
	}
	return max(sum, r.RootVisits, r.Nodes)
}

// PolicyMap returns a Policy that gives each legal play, and the pass, its share
// of their weights. If all weights are 0, the pass has everything.
func PolicyMap(board *goban.Board, mover goban.Color, weight func(goban.Move) float64) []float64 {
	size := board.Size()
	policy := make([]float64, size.Area()+1)
	pass := &policy[size.Area()]
	*pass = weight(mover.Pass())
	sum := *pass
	for p := range size.Points() {
		entry := &policy[size.Index(p)]
		if *entry = -1; board.Legal(mover.Play(p)) {
			*entry = weight(mover.Play(p))
			sum += *entry
		}
	}
	if sum == 0 {
		*pass, sum = 1, 1
	}
	for i, w := range policy {
		if w > 0 {
			policy[i] = w / sum
		}
	}
	return policy
}

// DeadStones lists the points that Status marks as dead.
func (r Report) DeadStones(size goban.Size) []goban.Point {
	var dead []goban.Point
	for i, status := range r.Status {
		if status == Dead {
			dead = append(dead, size.Point(i))
		}
	}
	return dead
}

// StatusMap returns the map in which the given stones are dead and all others
// alive.
func StatusMap(board *goban.Board, dead []goban.Point) []Status {
	size := board.Size()
	status := make([]Status, size.Area())
	for p := range size.Points() {
		if board.At(p) != goban.Empty {
			status[size.Index(p)] = Alive
		}
	}
	for _, p := range dead {
		if size.Contains(p) && board.At(p) != goban.Empty {
			status[size.Index(p)] = Dead
		}
	}
	return status
}

// FinalReport returns the report of a game that is over: the count by the
// board's rules, given the dead stones, with stones in seki marked.
func FinalReport(board *goban.Board, dead []goban.Point) Report {
	count, size := board.Count(dead), board.Size()
	r := Report{
		Move: goban.Empty.Pass(), BestMoves: []Candidate{}, Status: StatusMap(board, count.Dead),
		Score: &count.Score, Range: &Range{count.Score, count.Score},
	}
	for _, p := range count.Seki {
		r.Status[size.Index(p)] = Seki
	}
	for i, owner := range count.Territory {
		if owner == goban.Empty && r.Status[i] != Dead {
			owner = board.At(size.Point(i))
		}
		r.Ownership = append(r.Ownership, owner.Sign())
	}
	return r
}
