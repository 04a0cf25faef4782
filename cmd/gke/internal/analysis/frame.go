package analysis

import (
	"cmp"
	"slices"

	"github.com/gkekit/gkekit/cmd/gke/internal/draw"
	"github.com/gkekit/gkekit/goban"
)

// A frame fills the board around a problem with living stones. An engine then has
// nothing else to think about, and the game turns on the problem: the attacker
// wins only by taking nearly all of it.
type frame struct {
	stones []goban.Move
	komi   float64
}

const (
	gap       = 1   // empty lines between the region and the frame
	wall      = 3   // lines of the attacker's, enough to hold eyes
	killersBy = 5.5 // the attacker's lead if all of the problem is its own
)

// newFrame returns nil if the rest of the board has no room for living stones.
func newFrame(board *goban.Board, problem box) *frame {
	size, attacker := board.Size(), attacker(board, problem)
	stones := make([]goban.Color, size.Area())

	// The defender gets about half of the board, from the far side.
	points := slices.Collect(size.Points())
	slices.SortStableFunc(points, func(a, b goban.Point) int { return cmp.Compare(problem.distance(b), problem.distance(a)) })
	for i, p := range points {
		if distance := problem.distance(p); distance > gap+wall && i < size.Area()/2 {
			stones[size.Index(p)] = attacker.Opponent()
		} else if distance > gap {
			stones[size.Index(p)] = attacker
		}
	}
	// A strip that is too narrow for two eyes goes to the attacker, or stays empty.
	replaceEyeless(size, stones, attacker.Opponent(), attacker)
	replaceEyeless(size, stones, attacker, goban.Empty)

	lead := 0.0 // the attacker's, if all but the defender's part is its own
	for _, stone := range stones {
		if lead++; stone == attacker.Opponent() {
			lead -= 2
		}
	}
	f := &frame{komi: (lead - killersBy) * attacker.Sign()}
	for i, stone := range withEyes(size, stones) {
		if stone != goban.Empty {
			f.stones = append(f.stones, stone.Setup(size.Point(i)))
		}
	}
	if f.stones == nil {
		return nil
	}
	return f
}

// around returns a position of the problem within the frame, under area scoring.
func (f *frame) around(p goban.Position) goban.Position {
	rules := goban.Rules{Scoring: goban.AreaScoring, Ko: p.Rules.Ko, Suicide: p.Rules.Suicide}
	return withTurn(goban.Position{Size: p.Size, Rules: rules, Komi: f.komi, Moves: slices.Concat(f.stones, p.Moves)}, p.Next())
}

// attacker returns whose stones are on the outside: those that are met first on
// most lines that lead into the problem from the open board.
func attacker(board *goban.Board, problem box) goban.Color {
	size, lead := board.Size(), 0.0
	for p := range size.Points() {
		for next := range size.Neighbors(p) {
			if problem.distance(p) != 1 || problem.distance(next) != 0 {
				continue
			}
			dx, dy := next.X-p.X, next.Y-p.Y
			for problem.distance(next) == 0 && size.Contains(next) && board.At(next) == goban.Empty {
				next = goban.Point{X: next.X + dx, Y: next.Y + dy}
			}
			if size.Contains(next) {
				lead += board.At(next).Sign()
			}
		}
	}
	if lead < 0 {
		return goban.White
	}
	return goban.Black
}

// withEyes empties points that have only stones of their own color around them,
// which leaves every group in one piece.
func withEyes(size goban.Size, solid []goban.Color) []goban.Color {
	stones := slices.Clone(solid)
	for i, stone := range stones {
		p, enclosed := size.Point(i), true
		for j := range 9 {
			q := goban.Point{X: p.X + j%3 - 1, Y: p.Y + j/3 - 1}
			enclosed = enclosed && (!size.Contains(q) || stones[size.Index(q)] == stone)
		}
		if enclosed {
			stones[i] = goban.Empty
		}
	}
	return stones
}

// replaceEyeless gives another color to a player's groups that would not get two eyes.
func replaceEyeless(size goban.Size, solid []goban.Color, player, other goban.Color) {
	board, eyed, seen := draw.SetUp(size, solid), withEyes(size, solid), map[goban.Point]bool{}
	for p := range size.Points() {
		if board.At(p) != player || seen[p] {
			continue
		}
		group, _ := board.Group(p)
		eyes := 0
		for _, q := range group {
			if seen[q] = true; eyed[size.Index(q)] == goban.Empty {
				eyes++
			}
		}
		for _, q := range group {
			if eyes < 2 {
				solid[size.Index(q)] = other
			}
		}
	}
}
