package search

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A move is the high bits of a prior above the ten of a point, so that moves
// sort by their priors.
type move uint32

func newMove(p board.Point, prior float64) move {
	return move(math.Float32bits(float32(prior)))&^(board.Span-1) | move(p)
}

func (m move) point() board.Point { return board.Point(m % board.Span) }
func (m move) prior() float64     { return float64(math.Float32frombits(uint32(m &^ (board.Span - 1)))) }

// stats are weighted means over evaluations, from Black's side.
type stats struct {
	weight, weightSquares     float64
	winRate, lead             float64
	score, scoreSquare        float64 // of the final score
	utility, variance, center float64 // the utility is for that center
	bias                      float64 // the part of the utility that buckets gave
}

func (v *stats) deviation() float64 { return math.Sqrt(max(v.scoreSquare-v.score*v.score, 0)) }

// lopsided is near 1 once a game is decided, and near 0 until then. The utility
// then varies little, but only by the score, whose noise is several points. A
// search that took the one for certainty would follow the other.
func (v *stats) lopsided() float64 {
	value := 2*v.winRate - 1
	return value * value * value * value
}

// A node is a position. Its stats are worked out afresh from its own evaluation
// and its children, which stays right when a child has several parents.
type node struct {
	stats
	own               stats
	visits, ownVisits int64

	bucket *bucket  // or nil
	shared errorSum // with it

	key       uint64
	moves     []move // those without an edge, the best last
	edges     []edge
	ownership []int8 // of its own evaluation, a map in 127ths
	running   int32  // visits that are under way
	mover     goban.Color
	ended     bool // by two passes
	mark      bool // see table.sweep
}

type edge struct {
	child   *node
	visits  int64
	move    move
	running int32
}

// weight returns the share of the child's weight that came through this edge.
func (e *edge) weight() float64 {
	if e.visits == 0 {
		return 0
	}
	return e.child.weight * float64(e.visits) / float64(e.child.visits)
}

// scoreUtility is about the mean of an arctangent over the likely scores.
func (s *search) scoreUtility(score, deviation float64) float64 {
	area := float64(s.size.Area())
	static := math.Atan(score / math.Sqrt(4*area+deviation*deviation))
	dynamic := math.Atan((score - s.center) / math.Sqrt(0.56*area+deviation*deviation))
	return (s.StaticScoreUtility*static + s.DynamicScoreUtility*dynamic) * 2 / math.Pi
}

func (s *search) setUtility(v *stats) {
	v.utility, v.center = 2*v.winRate-1+s.scoreUtility(v.score, v.deviation())+v.bias, s.center
}

// utilityOf returns the utility for Black, also of a node from an earlier search.
func (s *search) utilityOf(v *stats) float64 {
	if v.center != s.center {
		s.setUtility(v)
	}
	return v.utility
}

// pointsWorth returns what so many more points would add to a utility.
func (s *search) pointsWorth(v *stats, points float64) float64 {
	return s.scoreUtility(v.score+points, v.deviation()) - s.scoreUtility(v.score, v.deviation())
}

func (s *search) utilityRange() float64 { return 1 + s.StaticScoreUtility + s.DynamicScoreUtility }

// expand gives a node its evaluation and its moves.
func (s *search) expand(n *node, e *engine.Evaluation, depth int) {
	g, score, deviation := e.Game, float64(e.FinalScore), float64(e.ScoreDeviation)
	own := stats{weight: 1, winRate: float64(e.WinRate), lead: float64(e.Score), score: score, scoreSquare: score*score + deviation*deviation}
	if e.WinRateError > 0 && s.UncertaintyCoeff > 0 {
		uncertainty := 2*float64(e.WinRateError) + s.pointsWorth(&own, 1)*float64(e.ScoreError)
		own.weight = s.UncertaintyCoeff / (uncertainty + s.UncertaintyCoeff/s.UncertaintyMaxWeight)
	}
	own.weightSquares = own.weight * own.weight
	s.setUtility(&own)
	if n.own = own; depth > 0 {
		s.join(n, g)
		s.correct(n, 0, 0)
	}
	n.stats, n.visits, n.ownVisits, n.mover = n.own, 1, 1, g.ToMove

	restricted := s.restricted(depth)
	consider := func(p board.Point) {
		if g.Legal(p) && (!restricted || s.job.Restriction.Permits(p.Move(g.ToMove))) {
			n.moves = append(n.moves, newMove(p, max(float64(e.Policy[p]), 1e-9)))
		}
	}
	n.moves = n.moves[:0]
	for p := range board.Points(g.Size) {
		n.ownership[g.Size.Index(p.Goban())] = int8(math.Round(127 * float64(min(max(e.Ownership[p], -1), 1))))
		consider(p)
	}
	if consider(board.Pass); len(n.moves) == 0 {
		n.moves = append(n.moves, newMove(board.Pass, 1))
	}
	reweigh(n.moves, move.prior)
}

// reweigh gives moves new priors, in proportion to their weights, and sorts them.
func reweigh(moves []move, weight func(move) float64) {
	sum := 0.0
	for _, m := range moves {
		sum += weight(m)
	}
	for i, m := range moves {
		moves[i] = newMove(m.point(), weight(m)/sum)
	}
	slices.Sort(moves)
}

// choose returns the index of the edge to visit by PUCT. One past the last
// stands for the best move that has no edge yet. r is set if n is a root.
func (s *search) choose(n *node, r *root) int {
	var weight, explored float64
	for i := range n.edges {
		weight += n.edges[i].weight() + float64(n.edges[i].running)
		explored += n.edges[i].move.prior()
	}
	sign, reduction := n.mover.Sign(), s.FPUReduction
	if r != nil {
		reduction = s.RootFPUReduction
	}
	// While few of the priors have been tried, the node's own evaluation says more
	// about the other moves than the search does.
	trust := min(explored*explored, 1)
	firstPlay := sign*(trust*s.utilityOf(&n.stats)+(1-trust)*s.utilityOf(&n.own)) - reduction*math.Sqrt(explored)

	const priorWeight = 2
	stdev := s.CPUCTStdevPrior
	if n.weight > 1 {
		stdev = math.Sqrt((priorWeight*stdev*stdev + n.weight*n.variance) / (priorWeight + n.weight - 1))
	}
	if !s.nearEnd && !s.counting { // there a wider search only tries blunders
		stdev = max(stdev, n.lopsided()*s.CPUCTStdevPrior)
	}
	exploration := (s.CPUCT + s.CPUCTLog*math.Log1p(weight/s.CPUCTBase)) * math.Sqrt(weight+0.01) *
		(1 + s.CPUCTStdevScale*(stdev/s.CPUCTStdevPrior-1))

	best, bestValue := len(n.edges), math.Inf(-1)
	if len(n.moves) > 0 {
		bestValue = firstPlay + exploration*n.moves[len(n.moves)-1].prior()
	}
	for i := range n.edges {
		e := &n.edges[i]
		value, w, running := firstPlay, e.weight(), float64(e.running)
		if e.visits > 0 {
			value = s.value(e, sign, r)
		}
		if losses := running * s.VirtualLoss; losses > 0 {
			value += (-s.utilityRange() - value) * losses / (losses + max(w, 1))
		}
		if value += exploration * e.move.prior() / (1 + w + running); value > bestValue {
			best, bestValue = i, value
		}
	}
	return best
}

// force is choose for a given move.
func (n *node) force(p board.Point) int {
	if i := slices.IndexFunc(n.moves, func(m move) bool { return m.point() == p }); i >= 0 {
		m := n.moves[i]
		n.moves = append(slices.Delete(n.moves, i, i+1), m)
		return len(n.edges)
	}
	return slices.IndexFunc(n.edges, func(e edge) bool { return e.move.point() == p })
}

// value returns the utility of a visited edge for the mover.
func (s *search) value(e *edge, sign float64, r *root) float64 {
	utility := s.utilityOf(&e.child.stats)
	if r != nil && r.penalty[e.move.point()] != 0 {
		utility += s.pointsWorth(&e.child.stats, -sign*float64(r.penalty[e.move.point()]))
	}
	return sign * utility
}

// update works out a node's stats.
func (s *search) update(n *node) {
	var buffer [32]float64
	weights := s.weigh(n, buffer[:0])
	var sum stats
	add := func(v *stats, w float64) {
		utility := s.utilityOf(v)
		sum.weight += w
		sum.weightSquares += v.weightSquares * (w / v.weight) * (w / v.weight)
		sum.winRate += w * v.winRate
		sum.lead += w * v.lead
		sum.score += w * v.score
		sum.scoreSquare += w * v.scoreSquare
		sum.utility += w * utility
		sum.bias += w * v.bias
		sum.variance += w * (v.variance + utility*utility)
	}
	visits := n.ownVisits
	for i, w := range weights {
		if visits += n.edges[i].visits; w > 0 {
			add(&n.edges[i].child.stats, w)
		}
	}
	s.correct(n, sum.utility/sum.weight, sum.weight)
	add(&n.own, n.own.weight)
	w, mean := sum.weight, sum.utility/sum.weight
	n.visits, n.stats = visits, stats{
		weight: w, weightSquares: sum.weightSquares, winRate: sum.winRate / w, lead: sum.lead / w, bias: sum.bias / w,
		score: sum.score / w, scoreSquare: sum.scoreSquare / w, variance: max(sum.variance/w-mean*mean, 0),
	}
	s.setUtility(&n.stats)
}

// weigh appends how much each edge counts for its node. Visits that only showed
// a move to be bad should not drag the node's value down.
func (s *search) weigh(n *node, weights []float64) []float64 {
	sign := n.mover.Sign()
	var total, utilities, priors float64 // of the edges so far, which have higher priors
	for i := range n.edges {
		e := &n.edges[i]
		w := e.weight()
		if w > 0 {
			utility := sign * s.utilityOf(&e.child.stats)
			if fair := 2 * total * e.move.prior() / priors; total > 0 && w > fair && s.NoisePruneScale > 0 {
				w = fair + (w-fair)*math.Exp(-max(utilities/total-utility, 0)/s.NoisePruneScale)
			}
			total, utilities, priors = total+w, utilities+w*utility, priors+e.move.prior()
		}
		weights = append(weights, w)
	}
	if len(weights) < 2 || s.ValueWeightExponent == 0 {
		return weights
	}
	leaning := 0.0
	for i, w := range weights {
		if w > 0 {
			z := (sign*n.edges[i].child.utility - utilities/total) * math.Sqrt(1.5*math.Sqrt(w))
			weights[i] *= math.Pow(studentCDF(z)+1e-4, s.ValueWeightExponent)
			leaning += weights[i]
		}
	}
	for i, w := range weights {
		if w > 0 {
			weights[i] *= total / leaning
		}
	}
	return weights
}

// studentCDF is that of Student's t with three degrees of freedom.
func studentCDF(t float64) float64 {
	x := t / math.Sqrt(3)
	return 0.5 + (x/(1+x*x)+math.Atan(x))/math.Pi
}

// margin returns how far below its utility an edge's confidence bound lies.
func (s *search) margin(e *edge) float64 {
	v := &e.child.stats
	samples := v.weight * v.weight / v.weightSquares * min(e.weight()/v.weight, 1)
	// A few samples may agree by chance, so they get a share of the widest variance.
	widest := s.utilityRange() * s.utilityRange()
	return s.LCBStdevs * math.Sqrt((v.variance+widest/(1+samples*samples*samples))/samples)
}
