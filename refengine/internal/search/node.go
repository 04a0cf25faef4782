package search

import (
	"math"
	"sync"

	"github.com/gkekit/gkekit/engine/board"
)

// Params tune the search. Results run from 0, a loss for the player who makes
// the move, to 1.
type Params struct {
	// CPUCT weighs the prior against the results, once the search is long enough.
	CPUCT float32
	// RAVEEquivalence is about the number of a move's own playouts that count as
	// much as any number in which it was merely played later.
	RAVEEquivalence float32
	// RAVEPrior is how many imaginary RAVE results an edge starts with.
	RAVEPrior float32
	// ExpandAfter is how many playouts a move gets before it has a node.
	ExpandAfter int32
	// ScoreUtility is the part of a result that depends on the margin, so that
	// the engine still plays good moves when the game is decided.
	ScoreUtility float32
	// PriorTemperature sharpens the priors if it is below 1. Playouts misjudge so
	// many moves that the search does best to trust the network's first choices.
	PriorTemperature float32
}

// exploration returns cPUCT for a search whose root has so many playouts. A short
// search does best to spend them on few moves, and a long one to look wider.
func (p *Params) exploration(playouts int32) float32 {
	const least, fullAt = 0.3, 3000
	return p.CPUCT * min(max(float32(playouts)/fullAt, least), 1)
}

// maxEdges is how many moves a node keeps: those with the highest priors.
const maxEdges = 64

// A mean is a running average.
type mean struct {
	count int32
	value float32
}

func (m *mean) add(x float32) {
	if m.count < math.MaxInt32 {
		m.count++
	}
	m.value += (x - m.value) / m.cappedCount()
}

// cappedCount is the count, up to a limit. Past it the mean forgets old results:
// its steps would otherwise get so short that rounding made it drift.
func (m *mean) cappedCount() float32 { return float32(min(m.count, 1<<16)) }

// An edge is a move from a node. The node's lock guards it.
type edge struct {
	point   board.Point
	pending int16 // playouts under way, which count as losses meanwhile
	prior   float32
	own     mean    // results of playouts that began with the move
	rave    mean    // results of those in which the player made it at any time
	score   float32 // the average of the former, from Black's side
	child   *node
}

type node struct {
	sync.Mutex
	result mean  // for the player to move
	count  int   // of edges, which run from the highest prior down
	next   *node // in the pool
	edges  [maxEdges]edge
}

// width returns how many edges are open. The likeliest moves get the first
// playouts to themselves, and the others join as the node is visited.
func (n *node) width() int {
	return min(n.count, 6+int(math.Sqrt(float64(n.result.count))))
}

// choose returns the edge that most deserves the next playout.
//
// Products are rounded by conversion before they are added: otherwise Go may
// fuse the two steps on some processors, and a seed would not fix the result.
func (n *node) choose(p *Params, cpuct float32) *edge {
	explore := cpuct * sqrt(float32(n.result.count))
	expected := float32(p.RAVEPrior * n.result.value)
	best, highest := &n.edges[0], float32(-1)
	for i := range n.width() {
		e := &n.edges[i]
		tried := float32(e.own.count) + float32(e.pending)
		seen := float32(e.rave.count) + p.RAVEPrior
		rave := (float32(float32(e.rave.count)*e.rave.value) + expected) / seen
		// RAVE stands in for so many playouts of the move's own.
		share := seen / (1 + seen/p.RAVEEquivalence)
		value := (float32(float32(e.own.count)*e.own.value) + float32(share*rave)) / (tried + share)
		if urgency := value + float32(explore*e.prior)/(1+tried); urgency > highest {
			best, highest = e, urgency
		}
	}
	return best
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// busiest returns the edge with the most playouts.
func (n *node) busiest() *edge {
	best := &n.edges[0]
	for i := range n.count {
		if e := &n.edges[i]; e.own.count > best.own.count {
			best = e
		}
	}
	return best
}
