package main

import (
	"log"
	"math"
	"math/rand/v2"
)

// A learner fits its odds of each move to the teacher's.
type learner interface {
	// study measures how well it does on a sample, and if rate is above zero,
	// takes a step of that size toward doing better.
	study(s *sample, rate float32) mark
	// weights and featureHash are the contents of the weights file.
	weights() []byte
	featureHash() uint64
}

// A mark is a sum over samples, each weighted by the teacher's chance to choose
// among the moves that the learner rates.
type mark struct {
	weight float64
	loss   float64 // cross entropy
	agreed float64 // how often the two have the same favorite
}

// grade marks odds against the teacher's chances. It also returns their sums.
func grade(odds, liked []float32) (m mark, oddsSum, likedSum float32) {
	mine, theirs := 0, 0
	for i := range odds {
		oddsSum, likedSum = oddsSum+odds[i], likedSum+liked[i]
		if odds[i] > odds[mine] {
			mine = i
		}
		if liked[i] > liked[theirs] {
			theirs = i
		}
	}
	for i, chance := range liked {
		if chance > 0 {
			m.loss -= float64(chance) * math.Log(float64(odds[i]/oddsSum)+1e-12)
		}
	}
	if m.weight = float64(likedSum); mine == theirs {
		m.agreed = m.weight
	}
	return m, oddsSum, likedSum
}

// learn goes through the training set so many times, with ever smaller steps.
func learn(l learner, training, validation []position, epochs int, random *rand.Rand) {
	s := new(sample)
	for epoch := range epochs {
		for i, pick := range random.Perm(len(training)) {
			s.set(training[pick], random)
			done := (float32(epoch) + float32(i)/float32(len(training))) / float32(epochs)
			l.study(s, 1.02-done)
		}
		var sum mark
		for _, p := range validation {
			s.set(p, random)
			m := l.study(s, 0)
			sum = mark{sum.weight + m.weight, sum.loss + m.loss, sum.agreed + m.agreed}
		}
		log.Printf("epoch %d of %d over %d positions: on %d others, loss %.3f and %.1f%% agreement",
			epoch+1, epochs, len(training), len(validation), sum.loss/sum.weight, 100*sum.agreed/sum.weight)
	}
}

// adagrad shortens the steps of a weight as its gradients add up, so that rare
// features learn as fast as common ones.
type adagrad float32

func (a *adagrad) step(gradient float32) float32 {
	*a += adagrad(gradient * gradient)
	return gradient / float32(math.Sqrt(float64(*a)+1))
}
