package network

import (
	"errors"
	"math"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/goban"
)

// The heads turn the trunk into answers.
type heads struct {
	first convolution // makes the channels for the policy, its pooling and the value

	pooling    *pooling
	policyNorm norm
	policy     convolution
	pass       []dense

	valueNorm              norm
	hidden, outcome, score dense
	ownership              convolution
}

// outputScales turn the raw outputs into points.
type outputScales struct{ finalScore, deviation, lead, valueError, scoreError float32 }

// A dense layer has one row for each board.
type dense struct {
	kernel.Weights
	bias       []float32 // or nil
	activation kernel.Activation
}

func (d *dense) apply(memory []float32, src kernel.Matrix) kernel.Matrix {
	dst := kernel.Dense(memory, src.Rows, d.Out)
	if kernel.Multiply(dst, src, d.Weights); d.bias != nil {
		kernel.Activate(dst, dst, ones, d.bias, d.activation)
	}
	return dst
}

func (h *heads) answer(e *Evaluator, trunk tensor, batch []engine.Evaluation) error {
	all, tip := e.tensor(e.middle, h.first.out), &e.network.tip
	if tip.wholeBoard {
		tip.divideBoards(e, trunk)
	}
	e.convolve(all, trunk, tip, tip.biases(), &h.first, false)
	if err := e.ctx.Err(); err != nil {
		return err
	}
	policy, value := all.Columns(0, h.policy.in), all.Columns(all.Cols-h.ownership.in, h.ownership.in)
	maps := e.tensor(e.trunks[0], kernel.Lanes) // the trunk is done with

	pass, biases := h.pooling.apply(e, all.Columns(policy.Cols, len(h.pooling.scale)), &h.policyNorm)
	for i := range h.pass {
		pass = h.pass[i].apply(e.vectors[i], pass)
	}
	e.convolve(maps, policy, &h.policyNorm, biases, &h.policy, false)
	for i := range batch {
		e.setPolicy(&batch[i], e.board(maps, i), pass.Row(i))
	}

	hidden := h.hidden.apply(e.vectors[0], e.pool(value, &h.valueNorm, true))
	outcome, score := h.outcome.apply(e.vectors[1], hidden), h.score.apply(e.vectors[2], hidden)
	e.convolve(maps, value, &h.valueNorm, h.valueNorm.biases(), &h.ownership, false)
	if err := e.ctx.Err(); err != nil {
		return err
	}
	for i := range batch {
		q := &batch[i]
		e.setOwnership(q, e.board(maps, i))
		e.network.setValue(q, outcome.Row(i), score.Row(i))
		if sum := float64(q.WinRate + q.Score + q.FinalScore + q.ScoreDeviation + q.Policy[board.Pass]); math.IsNaN(sum) || math.IsInf(sum, 0) {
			return errors.New("the network's outputs are not finite, so its weights are damaged")
		}
	}
	return nil
}

func (e *Evaluator) setPolicy(q *engine.Evaluation, logits tensor, pass []float32) {
	optimism := max(q.Optimism, e.Optimism)
	if e.network.Version < 12 {
		optimism = 0
	}
	var moves [board.MaxArea + 1]board.Point
	var priors [board.MaxArea + kernel.Lanes]float32
	priors[0] = pass[0] + optimism*(pass[1]-pass[0])
	n := 1
	for p := range board.Points(e.size) {
		if q.Policy[p] = 0; q.Game.Legal(p) {
			row := logits.Row(e.row(p, q.Symmetry))
			moves[n], priors[n] = p, row[0]+optimism*(row[1]-row[0])
			n++
		}
	}
	for i := n; i < kernel.Pad(n); i++ {
		priors[i] = -1e30
	}
	var sum [1]float32
	kernel.Exponentiate(sum[:], kernel.Dense(priors[:], 1, kernel.Pad(n)))
	for i, p := range moves[:n] {
		q.Policy[p] = priors[i] / sum[0]
	}
}

func (e *Evaluator) setOwnership(q *engine.Evaluation, logits tensor) {
	sign := float32(q.Game.ToMove.Sign())
	for p := range board.Points(e.size) {
		q.Ownership[p] = sign * float32(math.Tanh(float64(logits.Row(e.row(p, q.Symmetry))[0])))
	}
}

// setValue takes the outputs for the player to move: the logits of a win, a
// loss and no result, and those about the score.
func (n *Network) setValue(q *engine.Evaluation, outcome, score []float32) {
	logits := [3]float64{float64(outcome[0]), float64(outcome[1]), float64(outcome[2])}
	if rules := q.Game.Rules; rules.Ko != goban.SimpleKo && rules.Scoring == goban.AreaScoring {
		logits[2] = math.Inf(-1)
	}
	largest := max(logits[0], logits[1], logits[2])
	win, loss, none := math.Exp(logits[0]-largest), math.Exp(logits[1]-largest), math.Exp(logits[2]-largest)
	sign := float32(q.Game.ToMove.Sign())
	q.WinRate = 0.5 + sign*float32((win-loss)/(win+loss+none))/2

	// A game without result has a score of zero.
	decided := float32((win + loss) / (win + loss + none))
	mean, deviation := score[0]*n.scales.finalScore, softplus(score[1])*n.scales.deviation
	q.Score, q.FinalScore = sign*decided*score[2]*n.scales.lead, sign*decided*mean
	q.ScoreDeviation = sqrt(decided * (deviation*deviation + (1-decided)*mean*mean))

	var value, points float32
	switch {
	case n.Version >= 14:
		value, points = softplus(score[4]/2)*sqrt(n.scales.valueError), softplus(score[5]/2)*sqrt(n.scales.scoreError)
	case n.Version >= 10:
		value, points = sqrt(softplus(score[4])*n.scales.valueError), sqrt(softplus(score[5])*n.scales.scoreError)
	case n.Version == 9:
		value, points = softplus(score[4]), softplus(score[5])*10
	}
	q.WinRateError, q.ScoreError = value/2, points // the value runs from -1 to 1
}

func softplus(x float32) float32 {
	return max(x, 0) + float32(math.Log1p(math.Exp(-math.Abs(float64(x)))))
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
