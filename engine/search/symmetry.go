package search

import (
	"slices"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// foldSymmetries leaves the root one of each set of moves that are the same but
// for a turn of the board, with the priors of all. The report unfolds them.
func (s *search) foldSymmetries(r *root) {
	if !s.job.Restriction.IsZero() || s.draws() {
		return
	}
	for turn := board.Symmetry(1); turn < board.Symmetries; turn++ {
		if r.keeps(turn) {
			r.symmetries = append(r.symmetries, turn)
		}
	}
	if r.symmetries == nil {
		return
	}
	for _, m := range r.moves {
		r.priors[m.point()] = float32(m.prior())
	}
	var folded []move
	var seen board.Set
	for _, m := range slices.Backward(r.moves) {
		if p := m.point(); !seen.Has(p) {
			prior := m.prior()
			for _, turn := range r.twins(p) {
				twin := turn.Apply(p, s.size)
				seen.Add(twin)
				prior += float64(r.priors[twin])
			}
			folded = append(folded, newMove(p, prior))
		}
	}
	slices.Sort(folded)
	r.moves = folded
}

// keeps reports whether a symmetry leaves the stones and the legal moves as they are.
func (r *root) keeps(turn board.Symmetry) bool {
	g := r.game
	if turn.Size(g.Size) != g.Size {
		return false
	}
	for p := range board.Points(g.Size) {
		if q := turn.Apply(p, g.Size); g.At(p) != g.At(q) || g.Legal(p) != g.Legal(q) {
			return false
		}
	}
	return true
}

// twins returns a symmetry for each other move that p stands for.
func (r *root) twins(p board.Point) (turns []board.Symmetry) {
	size := r.game.Size
	for _, turn := range r.symmetries {
		q := turn.Apply(p, size)
		if q != p && !slices.ContainsFunc(turns, func(t board.Symmetry) bool { return t.Apply(p, size) == q }) {
			turns = append(turns, turn)
		}
	}
	return turns
}

// unfolded returns a move with the prior that it had by itself.
func (r *root) unfolded(m move) move {
	if r.symmetries == nil {
		return m
	}
	return newMove(m.point(), float64(r.priors[m.point()]))
}

// standsFor reports whether q is p, or one of its twins.
func (r *root) standsFor(p, q board.Point) bool {
	return p == q || slices.ContainsFunc(r.symmetries, func(turn board.Symmetry) bool { return turn.Apply(p, r.game.Size) == q })
}

// unfold returns a candidate and its twins, which share its visits.
func (r *root) unfold(c gkeabi.Candidate) []gkeabi.Candidate {
	size, p, all := r.game.Size, pointOf(c.Move), []gkeabi.Candidate{c}
	turns := r.twins(p)
	if turns == nil {
		return all
	}
	all[0].Prior = new(float64(r.priors[p]))
	for _, turn := range turns {
		turned := func(m goban.Move) goban.Move { return turn.Apply(pointOf(m), size).Move(m.Color) }
		twin := c
		twin.Move, twin.Variation = turned(c.Move), nil
		twin.Prior, twin.Visits = new(float64(r.priors[pointOf(twin.Move)])), c.Visits/int64(len(turns)+1)
		for _, m := range c.Variation {
			twin.Variation = append(twin.Variation, turned(m))
		}
		if c.Ownership != nil {
			twin.Ownership = turnedMap(c.Ownership, turn, size)
		}
		all[0].Visits -= twin.Visits
		all = append(all, twin)
	}
	return all
}

// symmetric returns the mean of a map over the root's symmetries, as a search of
// all twins would have found it.
func (r *root) symmetric(values []float64) []float64 {
	mean := slices.Clone(values)
	for n, turn := range r.symmetries {
		for i, v := range turnedMap(values, turn, r.game.Size) {
			mean[i] += (v - mean[i]) / float64(n+2)
		}
	}
	return mean
}

func turnedMap(values []float64, turn board.Symmetry, size goban.Size) []float64 {
	turned := make([]float64, len(values))
	for p := range board.Points(size) {
		turned[size.Index(turn.Apply(p, size).Goban())] = values[size.Index(p.Goban())]
	}
	return turned
}
