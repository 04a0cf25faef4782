package main

import (
	"math"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

const playoutRate = 0.5

// A playoutLearner fits the weights of package playout. The logarithm of each
// is its own part plus that of its parent, if it has one: a reply starts from
// the weight of its shape, so a rare one needs few examples.
type playoutLearner struct {
	classes [1 << 16][playout.Anywhere + 1]int32 // 0 for none
	parents []int32                              // likewise
	logs    []float32
	steps   []adagrad
	tactics playout.Tactics
}

func newPlayoutLearner() *playoutLearner {
	l := &playoutLearner{parents: make([]int32, playout.Variants)}
	count := playout.Classes(func(class int, s board.Shape, last int) {
		l.classes[s][last] = int32(class)
		if class == len(l.parents) {
			l.parents = append(l.parents, 0)
		}
		if last != playout.Anywhere {
			l.parents[class] = l.classes[s][playout.Anywhere]
		}
	})
	l.logs, l.steps = make([]float32, count), make([]adagrad, count)
	for class := range l.logs {
		if class < playout.Variants || l.parents[class] != 0 {
			l.logs[class] = 2
		}
	}
	return l
}

func (l *playoutLearner) log(class int32) float64 {
	if parent := l.parents[class]; parent != 0 {
		return float64(l.logs[class] + l.logs[parent])
	}
	return float64(l.logs[class])
}

// A term is a class that adds its weight to the odds of a move.
type term struct {
	move   int
	class  int32
	weight float32
}

func (l *playoutLearner) study(s *sample, rate float32) mark {
	b := &s.board
	candidates := l.tactics.Find(b)
	var odds, liked []float32
	var terms []term
	for _, p := range b.Empties() {
		if !playout.Sensible(b, p) {
			continue
		}
		var sum float32
		for _, class := range l.classesOf(nil, b, p, candidates) {
			weight := float32(math.Exp(l.log(class)))
			terms, sum = append(terms, term{len(odds), class, weight}), sum+weight
		}
		if sum > 0 {
			odds, liked = append(odds, sum), append(liked, s.liked[p])
		}
	}
	if len(odds) == 0 {
		return mark{}
	}
	m, oddsSum, likedSum := grade(odds, liked)
	for _, t := range terms {
		wrong := t.weight * (liked[t.move]/odds[t.move] - likedSum/oddsSum)
		l.logs[t.class] += rate * playoutRate * l.steps[t.class].step(wrong)
		if parent := l.parents[t.class]; parent != 0 {
			l.logs[parent] += rate * playoutRate * l.steps[parent].step(wrong)
		}
	}
	return m
}

// classesOf appends the classes that add to the odds of the move p.
func (l *playoutLearner) classesOf(classes []int32, b *board.Board, p board.Point, candidates []playout.Candidate) []int32 {
	for _, candidate := range candidates {
		if candidate.Point == p {
			classes = append(classes, int32(candidate.Variant))
		}
	}
	shape := b.Shape(p)
	if b.ToMove == goban.White {
		shape = shape.Swapped()
	}
	for last, class := range &l.classes[shape] {
		if class != 0 && (last == playout.Anywhere || b.Last != board.Pass && p+board.Around[last] == b.Last) {
			classes = append(classes, class)
		}
	}
	return classes
}

func (l *playoutLearner) weights() []byte {
	file := make([]byte, len(l.logs))
	for class := range file {
		most := float64(playout.MaxLocalWeight)
		if class >= playout.Variants && l.parents[class] == 0 {
			most = playout.MaxShapeWeight
		}
		file[class] = byte(min(max(math.Round(playout.Usual+8*l.log(int32(class))/math.Ln2), 0), most))
	}
	return file
}

func (*playoutLearner) featureHash() uint64 { return playout.FeatureHash() }
