package prior

import (
	"math/bits"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

// A Feature is a fact about a move, and a row of the network.
type Feature = uint16

const (
	reach  = 3 // how far a move sees stones
	window = 2*reach + 1
	// A stone is the mover's or not, and is one of these.
	stoneKinds = 2 * 7

	lastReach = 4 // how far it sees the last two moves
	lastSpots = (2*lastReach+1)*(2*lastReach+1) + 4
	lines     = 7
	pulls     = 12
)

// The first feature of each family.
const (
	stoneAt   = 0
	lastAt    = stoneAt + window*window*stoneKinds
	beforeAt  = lastAt + lastSpots
	edgeAt    = beforeAt + lastSpots
	influence = edgeAt + 4*lines
	ownLibs   = influence + 2*pulls
	theirLibs = ownLibs + 6
	captures  = theirLibs + 6
	catches   = captures + 4 // starts a ladder that works
	saves     = catches + 4  // gets a chain out of atari or a ladder
	walksIn   = saves + 4    // leaves its own chain caught
	senseless = walksIn + 4
	duringKo  = senseless + 1
	phase     = duringKo + 1
	tactical  = phase + 3*8
	// Features is the number of features.
	Features = tactical + playout.Variants
)

// A Describer finds the features of moves. It belongs to one thread.
type Describer struct {
	b          *board.Board
	ladders    board.Ladders
	after      board.Board // b with a move that is being described
	finder     playout.Tactics
	candidates []playout.Candidate

	kinds    [board.Span]uint8
	occupied [board.Stride]uint32 // a bit for each stone, in a margin of reach
	pull     [2][board.Span]int32 // the influence of the mover and the opponent
	features [window*window + 32 + playout.MaxCandidates]Feature
}

// Load prepares to describe the moves of a position.
func (d *Describer) Load(b *board.Board) {
	d.b, d.candidates = b, d.finder.Find(b)
	d.occupied = [board.Stride]uint32{}
	var read board.Set // the heads whose kind is known
	for y := range b.Size.Height {
		for x := range b.Size.Width {
			p := board.From(goban.Point{X: x, Y: y})
			d.pull[0][p], d.pull[1][p] = 0, 0
			if b.At(p) == goban.Empty {
				continue
			}
			side := 0
			if b.At(p) != b.ToMove {
				side = 1
			}
			head := b.Head(p)
			if !read.Has(head) {
				read.Add(head)
				d.kinds[head] = uint8(2*d.kind(head) + side)
			}
			d.pull[side][p], d.kinds[p] = 1<<10, d.kinds[head]
			d.occupied[y+reach] |= 1 << (x + reach)
		}
	}
	spread(&d.pull[0], b.Size)
	spread(&d.pull[1], b.Size)
}

func (d *Describer) caught(b *board.Board, p board.Point) bool {
	caught, _ := d.ladders.Caught(b, p)
	return caught
}

// kind sorts a stone by the liberties of its chain, up to five. Chains with one
// or two come in two kinds: those that a ladder catches, and the rest.
func (d *Describer) kind(p board.Point) int {
	liberties := d.b.Liberties(p)
	switch {
	case liberties > 2:
		return min(liberties, 5) + 1
	case d.caught(d.b, p):
		return liberties - 1
	}
	return liberties + 1
}

// spread blurs a map, so that a stone's influence fades by a third a step.
func spread(m *[board.Span]int32, size goban.Size) {
	blur := func(p, step board.Point, n int) {
		var before [goban.MaxSize]int32 // what reaches each point from one side
		var carry int32
		for i := range n {
			before[i] = carry
			carry = (carry + m[p.Index()]) * 11 >> 4
			p += step
		}
		carry = 0
		for i := n - 1; i >= 0; i-- {
			p -= step
			carry += m[p.Index()]
			m[p.Index()] = carry + before[i]
			carry = carry * 11 >> 4
		}
	}
	for y := range size.Height {
		blur(board.From(goban.Point{Y: y}), 1, size.Width)
	}
	for x := range size.Width {
		blur(board.From(goban.Point{X: x}), board.Stride, size.Height)
	}
}

// Playable reports whether the search should consider the empty point p.
func Playable(b *board.Board, p board.Point) bool { return b.Legal(p) && !playout.FillsEye(b, p) }

// Describe returns the features of a playable move, valid until the next call.
func (d *Describer) Describe(p board.Point) []Feature {
	b, at := d.b, p.Goban()
	f := d.features[:0]
	for dy := range window {
		row := p + board.Point((dy-reach)*board.Stride-reach)
		for mask := d.occupied[at.Y+dy] >> at.X & (1<<window - 1); mask != 0; mask &= mask - 1 {
			dx := bits.TrailingZeros32(mask)
			f = append(f, Feature(stoneAt+(dy*window+dx)*stoneKinds)+Feature(d.kinds[(row+board.Point(dx)).Index()]))
		}
	}
	area := b.Size.Area()
	f = append(f,
		lastAt+spot(at, b.Last), beforeAt+spot(at, b.Before),
		edgeAt+Feature(min(at.X, lines-1)), edgeAt+lines+Feature(min(b.Size.Width-1-at.X, lines-1)),
		edgeAt+2*lines+Feature(min(at.Y, lines-1)), edgeAt+3*lines+Feature(min(b.Size.Height-1-at.Y, lines-1)),
		influence+strength(d.pull[0][p.Index()]), influence+pulls+strength(d.pull[1][p.Index()]),
		phase+Feature(min(area/125, 2)*8+(area-len(b.Empties()))*8/area),
	)
	if b.Ko != board.Pass {
		f = append(f, duringKo)
	}
	for _, candidate := range d.candidates {
		if candidate.Point == p {
			f = append(f, tactical+Feature(candidate.Variant))
		}
	}
	if b.Shape(p).Where(goban.Empty)&board.SideMask == board.SideMask {
		return f
	}
	return d.appendTactics(f, p)
}

// spot tells where an earlier move lies as seen from p: exactly if it is
// near, else roughly how far.
func spot(p goban.Point, move board.Point) Feature {
	const side = 2*lastReach + 1
	if move == board.Pass {
		return lastSpots - 1
	}
	dx, dy := move.Goban().X-p.X, move.Goban().Y-p.Y
	if far := max(dx, -dx, dy, -dy) - lastReach; far > 0 {
		return Feature(side*side + min(far/3, 2))
	}
	return Feature((dy+lastReach)*side + dx + lastReach)
}

// strength grades an influence, in steps that widen as it grows.
func strength(pull int32) Feature {
	x := uint32(pull) >> 5
	return Feature(min(bits.Len32(x*x)*2/3, pulls-1))
}

// bulk grades a number of stones: 1, 2, 3 to 5, more.
func bulk(stones int) Feature { return Feature(min(stones-1, 2) + min(stones/6, 1)) }

func (d *Describer) appendTactics(f []Feature, p board.Point) []Feature {
	b, c := d.b, d.b.ToMove
	liberties := b.LibertiesAfter(p, c, 5)
	f = append(f, ownLibs+Feature(liberties), theirLibs+Feature(b.LibertiesAfter(p, board.Other(c), 5)))
	if stones := b.Captures(p, c); stones > 0 {
		f = append(f, captures+bulk(stones))
	}
	// Playouts leave most false eyes open, but the search may well connect one.
	if (liberties < 2 || !b.Shape(p).Enclosed(c)) && !playout.Sensible(b, p) {
		f = append(f, senseless)
	}

	var buffers [2][4]board.Point
	joined, endangered := 1, 0
	for _, head := range b.Adjacent(buffers[0][:0], p, c) {
		joined += b.Stones(head)
		if b.Liberties(head) <= 2 {
			endangered += b.Stones(head)
		}
	}
	targets := buffers[1][:0]
	for _, head := range b.Adjacent(buffers[0][:0], p, board.Other(c)) {
		if b.Liberties(head) == 2 {
			targets = append(targets, head)
		}
	}
	trapped := liberties < 2
	// A lone stone that touches no enemy is not worth reading.
	risky := liberties == 2 && (joined > 1 || b.Shape(p).Where(board.Other(c))&board.SideMask != 0)
	if risky || len(targets) > 0 {
		d.after.CopyFrom(b)
		d.after.Play(p)
		caught := 0
		for _, head := range targets {
			if d.caught(&d.after, head) {
				caught += b.Stones(head)
			}
		}
		if caught > 0 {
			f = append(f, catches+bulk(caught))
		}
		if trapped = liberties <= 2 && d.after.Ko == board.Pass; d.after.Liberties(p) > 1 { // else only a ko saves it
			trapped = liberties <= 2 && d.caught(&d.after, p)
		}
	}
	switch {
	case trapped:
		f = append(f, walksIn+bulk(joined))
	case endangered > 0:
		f = append(f, saves+bulk(endangered))
	}
	return f
}
