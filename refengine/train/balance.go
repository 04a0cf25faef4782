package main

import (
	"errors"
	"log"
	"math"
	"math/rand/v2"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/refengine/internal/playout"
)

// Playouts that imitate good moves still let safe groups die, because one
// missed answer outweighs many fine ones. A balancer therefore moves their
// weights, by policy gradient, until each point ends up with the owner that the
// teacher forecasts, as often as it forecasts.

const (
	tries       = 12 // playouts of each position
	batch       = 24 // positions for each step
	balanceRate = 0.2
	// blame is how far from a move a wrong owner counts against it.
	blame = 3
	// families are the features, and then all replies.
	families = playout.Variants/playout.VariantsEach + 1
)

// A share is the part that a class had in a draw: positive for the move made,
// negative for the one that was drawn and dropped.
type share struct {
	class         int32
	amount        float32
	move, instead board.Point
}

type trial struct {
	shares []share
	owners [board.Span]float32
}

type balancer struct {
	*playoutLearner
	player    playout.Player
	board     board.Board
	trials    [tries]trial
	odds      []float32 // of each class
	gradients []float32
	shared    [families]adagrad
}

func newBalancer(weights []byte) (*balancer, error) {
	b := &balancer{playoutLearner: newPlayoutLearner(), odds: make([]float32, len(weights)), gradients: make([]float32, len(weights))}
	if len(weights) != len(b.logs) {
		return nil, errors.New("not a file of playout weights")
	}
	for class, w := range weights { // a parent comes before its children
		b.logs[class] += float32((float64(w)-playout.Usual)*math.Ln2/8 - b.log(int32(class)))
	}
	b.step(0)
	return b, nil
}

func (b *balancer) balance(training, validation []position, steps int, random *rand.Rand) {
	const reports, validationSize = 4, 400
	s := new(sample)
	for i := 0; ; i++ {
		if i%max(steps/reports, 1) == 0 || i == steps {
			sum, n := float32(0), 0
			for j := 0; j < len(validation); j, n = j+len(validation)/validationSize+1, n+1 {
				s.set(validation[j], random)
				sum += b.try(s, false)
			}
			log.Printf("after %d positions: on %d others, the mean squared error of ownership is %.4f", i, n, sum/float32(n))
		}
		if i >= steps {
			return
		}
		s.set(training[random.IntN(len(training))], random)
		if b.try(s, true); i%batch == batch-1 {
			b.step(balanceRate * (1.1 - float32(i)/float32(steps)))
		}
	}
}

// try plays a sample out and returns the mean squared error of ownership. To
// learn, it also adds up the gradient.
func (b *balancer) try(s *sample, learn bool) float32 {
	size := s.board.Size
	record := make([]board.Point, 0, 3*size.Area())
	var mean [board.Span]float32
	for i := range b.trials {
		t := &b.trials[i]
		t.shares, b.player.Watch = t.shares[:0], nil
		if learn {
			b.player.Watch = func(move, instead board.Point) { b.watch(t, move, instead) }
		}
		b.board.CopyFrom(&s.board)
		b.player.Finish(&b.board, record)
		for q := range size.Points() {
			p := board.From(q)
			t.owners[p] = float32(b.board.Owner(p).Sign())
			mean[p] += t.owners[p] / tries
		}
	}
	for i := range b.trials {
		t := &b.trials[i]
		// How much nearer to the forecast this trial came than the others.
		merit := func(p board.Point) float32 { return (s.owners[p] - mean[p]) * (t.owners[p] - mean[p]) }
		near := sumsAround(size, merit)
		for _, sh := range t.shares {
			b.gradients[sh.class] += sh.amount * (near[sh.move] + near[sh.instead])
		}
	}
	var sum float32
	for q := range size.Points() {
		wrong := s.owners[board.From(q)] - mean[board.From(q)]
		sum += wrong * wrong
	}
	return sum / float32(size.Area())
}

func (b *balancer) watch(t *trial, move, instead board.Point) {
	if move == instead {
		return
	}
	candidates := b.tactics.Find(&b.board)
	for i, p := range [...]board.Point{move, instead} {
		var buffer [8]int32
		classes := b.classesOf(buffer[:0], &b.board, p, candidates)
		var sum float32
		for _, class := range classes {
			sum += b.odds[class]
		}
		for _, class := range classes {
			t.shares = append(t.shares, share{class, float32(1-2*i) * b.odds[class] / sum, move, instead})
		}
	}
}

// sumsAround returns for each point the sum of value over a square around it.
func sumsAround(size goban.Size, value func(board.Point) float32) (sums [board.Span]float32) {
	var corner [goban.MaxSize + 1][goban.MaxSize + 1]float32 // of all above and to the left
	for y := range size.Height {
		for x := range size.Width {
			corner[y+1][x+1] = value(board.From(goban.Point{X: x, Y: y})) + corner[y][x+1] + corner[y+1][x] - corner[y][x]
		}
	}
	for y := range size.Height {
		top, bottom := &corner[max(y-blame, 0)], &corner[min(y+blame+1, size.Height)]
		for x := range size.Width {
			left, right := max(x-blame, 0), min(x+blame+1, size.Width)
			sums[board.From(goban.Point{X: x, Y: y})] = bottom[right] - bottom[left] - top[right] + top[left]
		}
	}
	return sums
}

// step follows the gradient. Classes of a family also move together, since
// most are too rare to show the way alone.
func (b *balancer) step(rate float32) {
	const noise = 100 // gradients below this size take short steps
	family := func(class int) int { return min(class/playout.VariantsEach, families-1) }
	isShape := func(class int) bool { return class >= playout.Variants && b.parents[class] == 0 }
	var common [families]float32
	for class, gradient := range b.gradients {
		if !isShape(class) {
			common[family(class)] += gradient
		}
	}
	for i, gradient := range common {
		common[i] = b.shared[i].step(gradient / noise)
	}
	for class, gradient := range b.gradients {
		b.logs[class] += rate * b.steps[class].step(gradient/noise)
		if !isShape(class) {
			b.logs[class] += rate * common[family(class)]
		}
		b.odds[class] = float32(math.Exp(b.log(int32(class))))
	}
	clear(b.gradients)
	b.player.Policy = playout.NewPolicy(string(b.weights()))
}
