// Package engine and the packages below it are the parts of a strong engine:
// board is a fast board, network runs KataGo's networks, search grows a tree
// with any Evaluator, and judge ends games. They need only the standard
// library, and no cgo.
package engine

import (
	"context"

	"github.com/gkekit/gkekit/engine/board"
)

// An Evaluator rates positions. It belongs to one thread.
type Evaluator interface {
	// Evaluate answers each question of a batch, whose games all have one size.
	// It must leave the games as they are. If ctx ends, it may return its error.
	Evaluate(ctx context.Context, batch []Evaluation) error
}

// A Helper is an Evaluator whose threads can share one batch.
type Helper interface {
	Evaluator
	// Help does part of the work, if another thread is in a call of other.Evaluate,
	// and reports whether it did any. It soon returns once that call has. The
	// answers are the same with any help or none.
	Help(other Evaluator) bool
}

// An Evaluation is a question to an Evaluator, and room for the answer.
type Evaluation struct {
	Game *board.Game
	// Symmetry is the view of the board to take. The answer is turned back.
	Symmetry board.Symmetry
	// Resume asks for the position as if a pass could not end the game.
	Resume bool
	// Optimism, from 0 to 1, asks for priors that favour moves that may turn out
	// better than expected. An evaluator may ignore it.
	Optimism float32
	// Advantage asks for the position as if Black had doubled White's playouts so
	// many times, from -3 to 3. An evaluator may ignore it.
	Advantage float32

	Answer
}

// An Answer is what an Evaluator thinks of a position. All values are from
// Black's side. Maps are indexed by board.Point.
type Answer struct {
	// Policy is the prior of each move, board.Pass included. The search reads
	// those of the legal moves, and divides them by their sum.
	Policy [board.Span]float32
	// Ownership runs from -1, White's, to 1, Black's.
	Ownership [board.Span]float32

	// WinRate counts a draw, or a game without result, as half a win.
	WinRate float32
	// Score is the lead: the change of komi that would make the game even.
	Score float32
	// FinalScore is the mean result of playing on, and ScoreDeviation its standard
	// deviation. An evaluator that knows no difference sets it to Score.
	FinalScore, ScoreDeviation float32
	// WinRateError and ScoreError are how far a search is expected to move the
	// win rate and the score. Zero means unknown.
	WinRateError, ScoreError float32
}
