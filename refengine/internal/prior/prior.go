// Package prior guesses how likely each move is to be the best one.
package prior

import (
	"github.com/gkekit/gkekit/refengine/internal/board"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

// A Guess is a move and its probability.
type Guess struct {
	Point  board.Point
	Chance float32
}

// A Guesser belongs to one thread.
type Guesser struct {
	guesses [board.MaxArea + 1]Guess
	urges   playout.Urges
}

// Guess rates every legal play that fills no eye. The result is valid until
// the next call.
func (g *Guesser) Guess(b *board.Board) []Guess {
	guesses := g.guesses[:0]
	urges := g.urges.Find(b)
	var sum float32
	for _, p := range b.Empties() {
		if !b.Legal(p) || playout.FillsEye(b, p) {
			continue
		}
		weight := float32(1)
		if b.Shape(p).Where(board.Edge) != 0 || !playout.Sensible(b, p) {
			weight = 0.25
		}
		for _, urge := range urges {
			if urge.Point == p {
				weight += 8
			}
		}
		for _, d := range board.Around {
			if p+d == b.Last {
				weight *= 4
			}
		}
		guesses = append(guesses, Guess{p, weight})
		sum += weight
	}
	for i := range guesses {
		guesses[i].Chance /= sum
	}
	return guesses
}
