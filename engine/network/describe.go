package network

import (
	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
)

// Planes is how many inputs a network has for each point.
const Planes = planes

// Describe returns what an Evaluator feeds a network for a question, which is
// KataGo's input version 7, before any symmetry. Points is a map, in which bit i
// is plane i.
func Describe(q *engine.Evaluation) (points []uint32, global []float32) {
	in := new(inputs)
	in.describe(q, 0, false)
	for p := range board.Points(q.Game.Size) {
		points = append(points, in.points[p]|1<<planeOnBoard)
	}
	return points, in.global[:]
}
