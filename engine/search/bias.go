package search

import (
	"math"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A bucket gathers the nodes that the same local moves led to. An evaluator that
// misjudges a tactic tends to do so wherever it comes up, so what the search
// found below some of them corrects the others: KataGo's subtree value bias.
type bucket struct {
	errorSum
	key   uint64
	nodes int
}

// An errorSum is a weighted sum of how much better than its evaluation a subtree was.
type errorSum struct{ sum, weight float64 }

// join puts a new node into the bucket of the last two moves of its game.
func (s *search) join(n *node, g *board.Game) {
	if g.Last == board.Pass {
		return
	}
	key := mix(mix(s.salt, localShape(g)), uint64(g.Last)|uint64(g.Before)<<16|uint64(g.Ko)<<32|uint64(g.ToMove)<<48)
	if s.buckets[key] == nil {
		s.buckets[key] = &bucket{key: key}
	}
	n.bucket = s.buckets[key]
	n.bucket.nodes++
}

// leave takes a node and its share out of its bucket.
func (t *table) leave(n *node) {
	if n.bucket == nil {
		return
	}
	n.share(errorSum{})
	if n.bucket.nodes--; n.bucket.nodes == 0 {
		delete(t.buckets, n.bucket.key)
	}
	n.bucket = nil
}

// share replaces what the node has given to its bucket.
func (n *node) share(e errorSum) {
	n.bucket.sum += e.sum - n.shared.sum
	n.bucket.weight += e.weight - n.shared.weight
	n.shared = e
}

// localShape hashes the 5x5 points around the last move, with their ataris.
func localShape(g *board.Game) (hash uint64) {
	last := g.Last.Goban()
	for y := max(last.Y-2, 0); y <= min(last.Y+2, g.Size.Height-1); y++ {
		for x := max(last.X-2, 0); x <= min(last.X+2, g.Size.Width-1); x++ {
			p := board.From(goban.Point{X: x, Y: y})
			state := uint64(g.At(p))
			if state != 0 && g.Liberties(p) == 1 {
				state += 2
			}
			hash = hash*5 + state
		}
	}
	return hash
}

// correct tells a node's bucket of the mean utility of its children, if they have
// any weight, and corrects the node's own evaluation by all that the bucket knows.
func (s *search) correct(n *node, utility, weight float64) {
	if n.bucket == nil {
		return
	}
	uncorrected := s.utilityOf(&n.own) - n.own.bias
	if weight > 0 {
		w := math.Pow(weight, s.SubtreeValueBiasWeightExponent)
		n.share(errorSum{(utility - uncorrected) * w, w})
	}
	if n.bucket.weight > 1e-3 {
		n.own.bias = s.SubtreeValueBiasFactor * n.bucket.sum / n.bucket.weight
		n.own.utility = uncorrected + n.own.bias
	}
}
