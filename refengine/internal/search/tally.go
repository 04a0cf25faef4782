package search

import (
	"math"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// Tallies keeps two kinds of playout apart.
type Tallies struct {
	Played Tally // the search proper
	Passed Tally // the mover passed first
}

// Tallies returns the playouts since Start. During Grow it lacks the latest.
func (t *Tree) Tallies() *Tallies {
	t.mu.Lock()
	defer t.mu.Unlock()
	return new(t.tallies)
}

// tallyMove adds a final board to those of the root's move that led to it.
func (t *Tree) tallyMove(move board.Point, b *board.Board) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byMove[move] == nil {
		t.byMove[move] = new(Tally)
	}
	t.byMove[move].count(b)
}

func (t *Tree) ownershipAfter(move board.Point) []float64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tally := t.byMove[move]; tally != nil {
		return tally.Ownership(t.start.Size)
	}
	return nil
}

// A Tally sums up the final boards of playouts.
type Tally struct {
	Playouts int64

	leads, squares int64 // Black's lead in area
	// owners counts how often each point, in map order, ended as nobody's,
	// Black's and White's.
	owners [board.MaxArea][3]int64
}

// count adds a final board, and returns Black's lead in area.
func (t *Tally) count(b *board.Board) int64 {
	var lead int
	for y := range b.Size.Height {
		first := board.From(goban.Point{Y: y})
		row := t.owners[y*b.Size.Width:][:b.Size.Width]
		for x := range row {
			owner := b.Owner(first + board.Point(x))
			row[x][owner]++
			lead += int(owner&1) - int(owner>>1)
		}
	}
	t.Playouts++
	t.leads += int64(lead)
	t.squares += int64(lead * lead)
	return int64(lead)
}

// take moves the playouts of other into t.
func (t *Tally) take(other *Tally, size goban.Size) {
	t.Playouts, t.leads, t.squares = t.Playouts+other.Playouts, t.leads+other.leads, t.squares+other.squares
	other.Playouts, other.leads, other.squares = 0, 0, 0
	for i := range size.Area() {
		for c, n := range other.owners[i] {
			t.owners[i][c] += n
		}
	}
	clear(other.owners[:size.Area()])
}

// calm reports whether nearly every point has the same fate in most playouts.
func (t *Tally) calm(size goban.Size) bool {
	var disputed int
	for _, n := range t.owners[:size.Area()] {
		if 5*min(n[goban.Black], n[goban.White]) > t.Playouts {
			disputed++
		}
	}
	return disputed <= size.Area()/25
}

// Ownership returns a map from -1, always White's, to 1, always Black's.
func (t *Tally) Ownership(size goban.Size) []float64 {
	owners := make([]float64, size.Area())
	for i := range owners {
		owners[i] = float64(t.owners[i][goban.Black]-t.owners[i][goban.White]) / float64(max(t.Playouts, 1))
	}
	return owners
}

// SekiLiberties returns a map of the points that neither side would usually fill,
// though both border them: the shared liberties of a seki.
func (t *Tally) SekiLiberties(size goban.Size) []bool {
	shared := make([]bool, size.Area())
	for i := range shared {
		shared[i] = 2*t.owners[i][goban.Empty] > t.Playouts
	}
	return shared
}

// Lead returns the mean and the standard deviation of Black's lead in area.
func (t *Tally) Lead() (mean, deviation float64) {
	n := float64(max(t.Playouts, 1))
	mean = float64(t.leads) / n
	return mean, math.Sqrt(max(float64(t.squares)/n-float64(mean*mean), 0))
}
