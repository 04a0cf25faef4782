// Package prior guesses how likely each move is to be the best one, with a
// small network that refengine/train has taught.
//
// A move has some dozens of features: the stones around it, where the last
// moves were, what it captures, what the ladders say. Each feature has a row of
// Units weights. The rows are added up and negative sums set to zero; the
// logarithm of the move's odds is then the total of the first half of the units
// less that of the second.
package prior

import (
	_ "embed" // for the weights
	"slices"
	"sync"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

const (
	// Units is the width of the network.
	Units = 64
	// Scale is what a weight of one is stored as, in a signed byte.
	Scale = 128
)

//go:embed weights.bin
var weights string

// A half is half a row, four 16-bit units to a word, so that plain additions
// do the work of vector instructions.
type half [Units / 8]uint64

const lanes = 0x0001_0001_0001_0001

var network = sync.OnceValue(func() *[2][Features]half {
	net := new([2][Features]half)
	for i := range Features * Units {
		unit := i % Units
		net[unit/(Units/2)][i/Units][unit%(Units/2)/4] += uint64(int8(weights[i])) << (unit % 4 * 16)
	}
	return net
})

// Prepare unpacks the network ahead of its first use.
func Prepare() { network() }

// total adds the rows of the features, and then the units that are positive.
func total(rows *[Features]half, features []Feature) int32 {
	// With this bias no lane borrows from the next, and its top bit is its sign.
	const zero = 0x8000 * lanes
	var a, b, c, d, e, f, g, h uint64 = zero, zero, zero, zero, zero, zero, zero, zero
	for _, feature := range features {
		row := &rows[feature]
		a, b, c, d = a+row[0], b+row[1], c+row[2], d+row[3]
		e, f, g, h = e+row[4], f+row[5], g+row[6], h+row[7]
	}
	var sum uint64
	for _, word := range [...]uint64{a, b, c, d, e, f, g, h} {
		sum += word & (word >> 15 & lanes * 0x7fff)
	}
	return int32(sum * lanes >> 48)
}

// A Guess is a move and its probability.
type Guess struct {
	Point  board.Point
	Chance float32
}

// A Guesser belongs to one thread.
type Guesser struct {
	describer Describer
	rated     [board.MaxArea]int32
	guesses   [board.MaxArea + 1]Guess
}

const (
	// sharpness is the power to which the odds are raised. Playouts misjudge
	// enough moves that the search does best to doubt the network reluctantly.
	sharpness = 2
	// passChance is enough to have a pass tried where all plays are bad.
	passChance = 0.003
	// senselessCost puts a move that spoils a seki well behind a pass. The
	// teacher's games have too few sekis for the network to learn that.
	senselessCost = 4 * Scale
)

// Guess returns at most so many moves, likeliest first. One of them is a pass
// unless that many plays are likelier. The result is valid until the next call.
func (g *Guesser) Guess(b *board.Board, most int) []Guess {
	net := network()
	g.describer.Load(b)
	rated := g.rated[:0] // each a cost, then the point in the low bits
	for _, p := range b.Empties() {
		if Playable(b, p) {
			features := g.describer.Describe(p)
			cost := total(&net[1], features) - total(&net[0], features)
			if slices.Contains(features, senseless) {
				cost += senselessCost
			}
			rated = append(rated, cost*board.Span+int32(p))
		}
	}
	slices.Sort(rated)

	guesses := g.guesses[:0]
	var sum float32
	for _, r := range rated[:min(len(rated), most)] {
		odds := decay(sharpness * float32((r-rated[0])/board.Span) / Scale)
		guesses = append(guesses, Guess{board.Point(r & (board.Span - 1)), odds})
		sum += odds
	}
	pass, likelier := float32(passChance), 0
	if !slices.ContainsFunc(guesses, func(g Guess) bool { return playout.Sensible(b, g.Point) }) {
		pass, sum = 1, sum/passChance // as in a seki, where every play loses
	}
	for i := range guesses {
		if guesses[i].Chance /= sum; guesses[i].Chance > pass {
			likelier++
		}
	}
	if len(guesses) < most {
		guesses = slices.Insert(guesses, likelier, Guess{board.Pass, pass})
	}
	return guesses
}

// decay is close to e to the -x. Unlike math.Exp it gives the same bits on
// every processor.
func decay(x float32) float32 {
	y := 256 / (256 + min(x, 30))
	for range 8 {
		y *= y
	}
	return y
}
