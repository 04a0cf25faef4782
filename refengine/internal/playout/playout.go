// Package playout plays a position to the end, fast and plausibly. Each move
// is drawn at random by weight. Every empty point weighs something for its 3x3
// shape; a point next to the last move weighs more for its shape as a reply;
// and a tactical feature adds a weight of its own.
package playout

import (
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A pair holds a weight for Black in its low half and one for White in its
// high half, so that one addition updates both.
type pair uint64

func (w pair) of(c goban.Color) uint32 { return uint32(w >> (uint(c) / 2 % 2 * 32)) }

func only(c goban.Color, weight uint32) pair { return pair(weight) << (uint(c) / 2 % 2 * 32) }

// choices are the candidates and replies of one draw.
type choices struct {
	points  [MaxCandidates + len(board.Around)]board.Point
	weights [MaxCandidates + len(board.Around)]uint32
	n       int
	sum     uint32
}

func (c *choices) add(p board.Point, weight uint32) {
	c.points[c.n], c.weights[c.n] = p, weight
	c.n++
	c.sum += weight
}

// take removes the choice that the sample falls on. It returns that point if the
// move is sensible, and else a pass.
func (c *choices) take(b *board.Board, sample uint32) board.Point {
	i := 0
	for ; sample >= c.weights[i]; i++ {
		sample -= c.weights[i]
	}
	c.sum, c.weights[i] = c.sum-c.weights[i], 0
	if Sensible(b, c.points[i]) {
		return c.points[i]
	}
	return board.Pass
}

// A Player plays games out. It belongs to one thread.
type Player struct {
	Policy *Policy
	Rand   board.Rand
	// Watch, for a trainer, sees each move before it is made, and a second
	// draw that might have been made instead.
	Watch func(move, instead board.Point)

	b       *board.Board
	tactics Tactics
	local   choices
	refused [board.MaxArea]board.Point

	// The shape weights of all points, with sums to draw from them quickly.
	points [board.Span]pair
	rows   [board.Stride]pair
	total  pair
}

// Finish plays on until both sides pass, and appends the moves to record. It
// gives up on a game that outgrows the capacity of record.
func (pl *Player) Finish(b *board.Board, record []board.Point) []board.Point {
	pl.b, pl.rows, pl.total = b, [board.Stride]pair{}, 0
	clear(pl.points[:(b.Size.Height+2)*board.Stride])
	for _, p := range b.Empties() {
		pl.set(p, pl.Policy.shape(b.Shape(p)).anywhere)
	}
	for passes := 0; passes < 2 && len(record) < cap(record); {
		p, ko := pl.draw(), b.Ko
		if pl.Watch != nil {
			pl.Watch(p, pl.draw())
		}
		b.Play(p)
		record = append(record, p)
		if p == board.Pass {
			if ko == board.Pass { // else the ko is still to be fought
				passes++
			}
			continue
		}
		passes = 0
		pl.set(p, 0)
		pl.refreshAround(p)
		for _, q := range b.Captured() {
			pl.refresh(q)
			pl.refreshAround(q)
		}
	}
	return record
}

func (pl *Player) set(p board.Point, weight pair) {
	change := weight - pl.points[p.Index()]
	pl.points[p.Index()] = weight
	pl.rows[p.Index()/board.Stride] += change
	pl.total += change
}

func (pl *Player) refresh(p board.Point) { pl.set(p, pl.Policy.shape(pl.b.Shape(p)).anywhere) }

func (pl *Player) refreshAround(p board.Point) {
	for free := pl.b.Shape(p).Where(goban.Empty); free != 0; free &= free - 1 {
		pl.refresh(p + board.Around[free.First()])
	}
}

// minorWeight is about the most that the minor candidates of a position weigh
// together. Finding them takes as long as all the rest of a move, so a draw
// sets this much aside for them, and looks only if the sample falls there.
const minorWeight = 24 << (Usual / 8)

// draw picks a sensible move, or passes if there is none.
func (pl *Player) draw() board.Point {
	b, c := pl.b, pl.b.ToMove
	pl.local.n, pl.local.sum = 0, 0
	pl.addCandidates(pl.tactics.pressing(b))
	pl.addReplies()
	local, aside := &pl.local, uint32(minorWeight)
	refused := pl.refused[:0]
	move := board.Pass
	for move == board.Pass && local.sum+aside+pl.total.of(c) > 0 {
		sample := pl.Rand.Below(local.sum + aside + pl.total.of(c))
		switch known := local.sum; {
		case sample < known:
			move = local.take(b, sample)
		case sample < known+aside:
			pl.addCandidates(pl.tactics.minor())
			if aside = 0; local.sum-known > minorWeight {
				sample = known + pl.Rand.Below(local.sum-known)
			}
			if sample < local.sum {
				move = local.take(b, sample)
			}
		default:
			if p := pl.locate(sample - known - aside); Sensible(b, p) {
				move = p
			} else {
				refused = append(refused, p)
				pl.set(p, pl.points[p.Index()]-only(c, pl.points[p.Index()].of(c)))
			}
		}
	}
	for _, p := range refused {
		pl.refresh(p)
	}
	return move
}

func (pl *Player) addCandidates(candidates []Candidate) {
	for _, candidate := range candidates {
		pl.local.add(candidate.Point, pl.Policy.candidates[candidate.Variant])
	}
}

func (pl *Player) addReplies() {
	b := pl.b
	if b.Last == board.Pass {
		return
	}
	for free := b.Shape(b.Last).Where(goban.Empty); free != 0; free &= free - 1 {
		i := free.First()
		p := b.Last + board.Around[i]
		pl.local.add(p, pl.Policy.shape(b.Shape(p)).reply[i^2])
	}
}

// locate returns the point at which the running sum of weights passes sample.
func (pl *Player) locate(sample uint32) board.Point {
	c := pl.b.ToMove
	row := uint(1)
	for ; sample >= pl.rows[row%board.Stride].of(c); row++ {
		sample -= pl.rows[row%board.Stride].of(c)
	}
	p := board.Point(row*board.Stride + 1)
	for ; sample >= pl.points[p.Index()].of(c); p++ {
		sample -= pl.points[p.Index()].of(c)
	}
	return p
}
