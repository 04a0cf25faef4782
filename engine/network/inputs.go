package network

import (
	"math"
	"slices"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// The planes of KataGo's input version 7, seen by the player to move. Those not
// named here belong to its cleanup phases, which none of our rule sets has.
const (
	planeOnBoard    = 0 // Evaluator.blank has it already
	planeOwn        = 1
	planeEnemy      = 2
	planeLiberties  = 3 // to 5: stones with one, two and three
	planeKo         = 6
	planeHistory    = 9  // to 13: the last five moves
	planeLadder     = 14 // to 16: stones caught now, and one and two turns ago
	planeLadderMove = 17
	planeOwnArea    = 18
	planeEnemyArea  = 19
	planes          = 22
)

// Its global inputs. Those not named here are for the group tax, the cleanup
// phases and the button.
const (
	globalPasses       = 0 // to 4: which of the last five moves were passes
	globalKomi         = 5
	globalSuperko      = 6
	globalPositional   = 7
	globalSuicide      = 8
	globalTerritory    = 9
	globalSekiTax      = 10
	globalPassWouldEnd = 14
	globalHasAdvantage = 15
	globalAdvantage    = 16
	globalKomiParity   = 18
	globals            = 19
)

const historyLength = 5

// inputs describe one position to the network.
type inputs struct {
	points  [board.Span]uint32 // a bit for each plane
	global  [globals]float32
	ladders board.Ladders
}

func (in *inputs) describe(q *engine.Evaluation, advantage float32, suicideForAreas bool) {
	g := q.Game
	in.global = [globals]float32{}
	in.stones(g)
	in.rules(g, advantage)
	if g.Rules.Scoring == goban.AreaScoring {
		in.areas(g, g.Rules.Suicide || suicideForAreas)
	}

	turns, passWouldEnd := visibleHistory(g, q.Resume)
	if passWouldEnd {
		in.global[globalPassWouldEnd] = 1
	}
	for i, turn := range slices.Backward(turns) {
		if ago := len(turns) - 1 - i; turn.Point == board.Pass {
			in.global[globalPasses+ago] = 1
		} else {
			in.points[turn.Point] |= 1 << (planeHistory + ago)
		}
	}
	for ago := range min(len(turns), 2) + 1 {
		caught := uint32(1) << (planeLadder + ago)
		if ago == len(turns) { // it stands in for the earlier boards too
			caught = 1<<(planeLadder+3) - caught
		}
		in.readLadders(g.Earlier(ago), caught, ago == 0)
	}
}

func (in *inputs) stones(g *board.Game) {
	for p := range board.Points(g.Size) {
		var set uint32
		switch g.At(p) {
		case g.ToMove:
			set = 1 << planeOwn
		case board.Other(g.ToMove):
			set = 1 << planeEnemy
		}
		if n := g.Liberties(p); set != 0 && n >= 1 && n <= 3 {
			set |= 1 << (planeLiberties + n - 1)
		} else if set == 0 && g.Banned(p) {
			set = 1 << planeKo
		}
		in.points[p] = set
	}
}

func (in *inputs) areas(g *board.Game, suicide bool) {
	var owners board.Map
	g.Area(&owners, suicide)
	for p := range board.Points(g.Size) {
		switch owners[p] {
		case g.ToMove:
			in.points[p] |= 1 << planeOwnArea
		case board.Other(g.ToMove):
			in.points[p] |= 1 << planeEnemyArea
		}
	}
}

func (in *inputs) readLadders(b *board.Board, caught uint32, withMoves bool) {
	for p := range board.Points(b.Size) {
		if b.Head(p) != p {
			continue
		}
		lost, ataris := in.ladders.Caught(b, p)
		if !lost {
			continue
		}
		for n, s := b.Stones(p), p; n > 0; n, s = n-1, b.Next(s) {
			in.points[s] |= caught
		}
		if withMoves && b.At(p) != b.ToMove {
			in.points[ataris[0]] |= 1 << planeLadderMove // nothing reads the entry for Pass
			in.points[ataris[1]] |= 1 << planeLadderMove
		}
	}
}

func (in *inputs) rules(g *board.Game, advantage float32) {
	sign, area := g.ToMove.Sign(), float64(g.Size.Area())
	komi := min(max(-sign*g.AreaKomi(), -area-20), area+20)
	in.global[globalKomi] = float32(komi / 20)
	switch g.Rules.Ko {
	case goban.PositionalSuperko:
		in.global[globalSuperko], in.global[globalPositional] = 1, 0.5
	case goban.SituationalSuperko:
		in.global[globalSuperko], in.global[globalPositional] = 1, -0.5
	}
	if g.Rules.Suicide {
		in.global[globalSuicide] = 1
	}
	if advantage != 0 {
		in.global[globalHasAdvantage], in.global[globalAdvantage] = 1, float32(sign)*advantage/2
	}
	if g.Rules.Scoring == goban.TerritoryScoring {
		in.global[globalTerritory], in.global[globalSekiTax] = 1, 1
		return
	}
	// A triangle wave that rises through each komi at which a draw is possible,
	// which are those of the same parity as the area.
	phase := komi - area + 0.5
	phase -= 2 * math.Floor(phase/2)
	in.global[globalKomiParity] = float32(0.5 - math.Abs(phase-1))
}

// visibleHistory returns the last turns as the network may see them, and
// whether to tell it that a pass would end the game.
func visibleHistory(g *board.Game, resume bool) (visible []board.Turn, passWouldEnd bool) {
	turns := g.Turns()
	repeats := passedBefore(g, turns, board.Turn{Color: g.ToMove, Hash: g.Hash()})
	passWouldEnd = g.Passes() > 0 || repeats
	// The network learned that two passes count the board as it stands. Where dead
	// stones are removed by agreement, it is better off not knowing of the first.
	byAgreement := g.Rules.Scoring == goban.AreaScoring && !g.Rules.CaptureDead
	if passWouldEnd && (resume || byAgreement && g.Passes() == 1 && !repeats) {
		return nil, false
	}
	first := len(turns)
	for mover := board.Other(g.ToMove); first > max(len(turns)-historyLength, 0) && turns[first-1].Color == mover; mover = board.Other(mover) {
		first--
		// Nothing is shown from before a pass that ended the game.
		if turns[first].Point == board.Pass && (first > 0 && turns[first-1].Point == board.Pass || passedBefore(g, turns[:first], turns[first])) {
			break
		}
	}
	return turns[first:], passWouldEnd
}

// passedBefore reports whether a pass repeats one on the same board. Without
// superko, KataGo ends the game there.
func passedBefore(g *board.Game, turns []board.Turn, pass board.Turn) bool {
	return g.Rules.Ko == goban.SimpleKo && slices.Contains(turns, pass)
}
