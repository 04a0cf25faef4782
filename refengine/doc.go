// Package refengine is the reference engine: a Monte Carlo tree search with
// learned priors and playouts. It needs no file, and uses only what the kit
// offers to every author. Package neural below it is the stronger engine.
//
// # A route through the code
//
// Start at Think in engine.go, which is a whole job in a few lines:
//
//  1. game.go turns the request into the root of a search: the komi for a count
//     by area, the dynamic komi of a handicap game, and the permitted moves.
//  2. time.go decides when the search publishes, and when it ends.
//  3. internal/search grows the tree. Read simulate in worker.go, which is one
//     playout: down the tree by choose in node.go (PUCT with RAVE), on to the
//     end of the game, and back up. tree.go keeps the tree for the next move.
//  4. report.go has package engine/judge choose between the best move, a pass
//     and a resignation, and writes the answer. internal/explain puts it into words.
//
// The search asks two learned parts for moves. internal/prior rates the moves of
// a new node, and internal/playout plays a game out, much faster and less well.
// Both work on package engine/board. Command train makes their weights.
package refengine
