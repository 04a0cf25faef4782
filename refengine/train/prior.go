package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gkekit/gkekit/refengine/internal/prior"
)

const (
	priorRate = 0.06
	// sampled is about how many of the moves that the teacher dislikes are
	// studied in a sample. Each stands in for those that are left out.
	sampled = 14
)

type units [prior.Units]float32

type example struct {
	features []prior.Feature
	sums     units
}

// A priorLearner is the network of package prior, in floating point.
type priorLearner struct {
	rows      [prior.Features]units
	steps     [prior.Features]adagrad
	random    *rand.Rand
	describer prior.Describer
	examples  []example
}

func newPriorLearner(random *rand.Rand) *priorLearner {
	l := &priorLearner{random: random}
	for i := range l.rows {
		for j := range l.rows[i] {
			l.rows[i][j] = float32(random.NormFloat64() * 0.02)
		}
	}
	return l
}

func (l *priorLearner) study(s *sample, rate float32) mark {
	b := &s.board
	l.describer.Load(b)
	l.examples = slices.Grow(l.examples[:0], len(b.Empties()))
	var odds, liked []float32
	for _, p := range b.Empties() {
		chance := float32(1)
		if rate > 0 {
			chance = min(sampled/float32(len(b.Empties()))+40*s.liked[p], 1)
		}
		if l.random.Float32() >= chance || !prior.Playable(b, p) {
			continue
		}
		l.examples = l.examples[:len(l.examples)+1]
		e := &l.examples[len(l.examples)-1]
		e.features = append(e.features[:0], l.describer.Describe(p)...)
		odds, liked = append(odds, l.odds(e)/chance), append(liked, s.liked[p]/chance)
	}
	if len(odds) == 0 {
		return mark{}
	}
	m, oddsSum, likedSum := grade(odds, liked)
	for i := range l.examples {
		// Tiny errors are not worth their time.
		if wrong := liked[i] - likedSum*odds[i]/oddsSum; rate > 0 && max(wrong, -wrong) > 0.002 {
			l.correct(&l.examples[i], wrong, rate*priorRate)
		}
	}
	return m
}

func (l *priorLearner) odds(e *example) float32 {
	e.sums = units{}
	for _, f := range e.features {
		e.sums.add(&l.rows[f], 1)
	}
	var logit float32
	for i := range prior.Units / 2 {
		logit += max(e.sums[i], 0) - max(e.sums[i+prior.Units/2], 0)
	}
	return float32(math.Exp(float64(min(max(logit, -40), 40))))
}

// correct moves the logit of an example up, or down if wrong is negative.
func (l *priorLearner) correct(e *example, wrong, rate float32) {
	var slope units
	for i, sum := range &e.sums {
		if sum > 0 {
			slope[i] = float32(1 - i/(prior.Units/2)*2)
		}
	}
	for _, f := range e.features {
		l.rows[f].add(&slope, rate*l.steps[f].step(wrong))
	}
}

func (u *units) add(v *units, factor float32) {
	for i := 0; i <= len(u)-4; i += 4 {
		u[i] += factor * v[i]
		u[i+1] += factor * v[i+1]
		u[i+2] += factor * v[i+2]
		u[i+3] += factor * v[i+3]
	}
}

func (l *priorLearner) weights() (file []byte) {
	for i := range l.rows {
		for _, w := range l.rows[i] {
			file = append(file, byte(int8(min(max(math.Round(float64(w)*prior.Scale), -127), 127))))
		}
	}
	return file
}

func (*priorLearner) featureHash() uint64 { return prior.FeatureHash() }
