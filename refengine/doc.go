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
//  2. pace.go decides when the search publishes, and when it ends.
//  3. internal/search grows the tree. Read simulate in worker.go, which is one
//     playout: down the tree by choose in node.go (PUCT with RAVE), on to the
//     end of the game, and back up. tree.go keeps the tree for the next move.
//  4. report.go writes the answer.
//
// The search asks two learned parts for moves. internal/prior rates the moves of
// a new node, and internal/playout plays a game out, much faster and less well.
// Both work on package engine/board, and the prior reads ladders with
// internal/reading. Command train makes their weights.
//
// At the end, internal/judge takes from the playouts which stones are dead and
// whether the game is over, and internal/explain puts the move into words.
package refengine
