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
var file string

var weights = playout.Weights(file)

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

// Prepare checks the weights, and unpacks them ahead of their first use.
func Prepare() error { return prepare() }

var prepare = sync.OnceValue(func() error {
	err := playout.CheckFile("prior", file, FeatureHash())
	if err == nil {
		network()
	}
	return err
})

// FeatureHash changes whenever the features or the network's shape do.
func FeatureHash() uint64 {
	h := playout.NewHash(Features, Units, Scale)
	var d Describer
	for b := range playout.SamplePositions() {
		d.Load(b)
		for _, p := range b.Empties() {
			if Playable(b, p) {
				var sum int // in any order
				for _, f := range d.Describe(p) {
					sum += int(f) * int(f)
				}
				h.Add(int(p), sum)
			}
		}
	}
	return h.Sum()
}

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

// A Mask marks points, and the pass.
type Mask [board.Span]bool

// A Move is a move and its probability.
type Move struct {
	Point board.Point
	Prior float32
}

// A Policy belongs to one thread.
type Policy struct {
	describer Describer
	rated     [board.MaxArea]int32
	moves     [board.MaxArea + 1]Move
}

const (
	// passPrior is enough to have a pass tried where all plays are bad.
	passPrior = 0.003
	// senselessCost puts a move that spoils a seki well behind a pass. The
	// teacher's games have too few sekis for the network to learn that.
	senselessCost = 4 * Scale
)

// Moves returns at most so many moves, likeliest first. One of them is a pass
// unless that many plays are likelier, or a mask that is not nil leaves it out
// and permits a play. A temperature below 1 favours the likeliest more than the
// network does. The result is valid until the next call.
func (g *Policy) Moves(b *board.Board, most int, mask *Mask, temperature float32) []Move {
	net := network()
	g.describer.Load(b)
	rated := g.rated[:0] // each a cost, then the point in the low bits
	for _, p := range b.Empties() {
		if Playable(b, p) && (mask == nil || mask[p]) {
			features := g.describer.Describe(p)
			cost := total(&net[1], features) - total(&net[0], features)
			if slices.Contains(features, senseless) {
				cost += senselessCost
			}
			rated = append(rated, cost*board.Span+int32(p))
		}
	}
	slices.Sort(rated)

	moves := g.moves[:0]
	var sum float32
	for _, r := range rated[:min(len(rated), most)] {
		odds := decay(float32((r-rated[0])/board.Span) / Scale / temperature)
		moves = append(moves, Move{board.Point(r & (board.Span - 1)), odds})
		sum += odds
	}
	pass, likelier := float32(passPrior), 0
	if !slices.ContainsFunc(moves, func(g Move) bool { return playout.Sensible(b, g.Point) }) {
		pass, sum = 1, sum/passPrior // as in a seki, where every play loses
	}
	for i := range moves {
		if moves[i].Prior /= sum; moves[i].Prior > pass {
			likelier++
		}
	}
	if len(moves) < most && (mask == nil || mask[board.Pass] || len(moves) == 0) {
		moves = slices.Insert(moves, likelier, Move{board.Pass, pass})
	}
	return moves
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
