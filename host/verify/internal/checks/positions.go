package checks

import (
	"math/rand/v2"

	"github.com/gkekit/gkekit/goban"
)

// smallSide keeps slow engines quick, and has room for two living groups.
const smallSide = 7

// side returns the board that checks use: the nearest that the engine takes.
func (t *T) side() int {
	return min(max(smallSide, int(t.engine().MinBoard)), int(t.engine().MaxBoard))
}

// play returns the board of a position that a check has made.
func play(p goban.Position) *goban.Board {
	board, err := goban.NewBoard(p)
	if err != nil {
		panic("checks: an impossible position: " + err.Error())
	}
	return board
}

func at(x, y int) goban.Point { return goban.Point{X: x, Y: y} }

func (t *T) emptyBoard() goban.Position {
	return goban.Position{Size: goban.Square(t.side()), Komi: 6.5}
}

// opening returns an even game in which there is much to play for.
func (t *T) opening() goban.Position {
	near, far := t.side()/3, t.side()-1-t.side()/3
	return t.emptyBoard().With(goban.Black.Play(at(far, near)), goban.White.Play(at(near, far)))
}

// randomGame continues p with legal moves. They fill eyes too, so the game
// never runs out.
func randomGame(p goban.Position, moves int, random *rand.Rand) goban.Position {
	board, color := play(p), p.Next()
	var game []goban.Move
	for range moves {
		move := color.Pass()
		for _, i := range random.Perm(p.Size.Area()) {
			if m := color.Play(p.Size.Point(i)); board.Legal(m) {
				move = m
				break
			}
		}
		_ = board.Apply(move) // it is legal
		game, color = append(game, move), color.Opponent()
	}
	return p.With(game...)
}

// A diagram is a position whose result no engine can doubt. White has the top
// left, Black has the rest, and only one-point eyes are empty. No turn or flip
// of the board looks the same:
//
//	. O . O O X .
//	O O O O O X X
//	O O O O O X .
//	X X X X X X X
//	. X . X . X .
//	X X X X X X X
//	. X . X . X .
type diagram struct {
	size   goban.Size
	stones map[goban.Point]goban.Color
}

func (t *T) lopsided() diagram {
	if t.side() < smallSide {
		t.Skipf("the engine takes no board of %d lines or more", smallSide)
	}
	d := diagram{goban.Square(t.side()), map[goban.Point]goban.Color{}}
	for p := range d.size.Points() {
		inside := d.owner(at(p.X-1, p.Y-1)) == d.owner(p) && d.owner(at(p.X+1, p.Y+1)) == d.owner(p)
		if eye := p.X%2 == 0 && p.Y%2 == 0 && inside; !eye {
			d.stones[p] = d.owner(p)
		}
	}
	return d
}

// wall returns the first row below White's corner.
func (d diagram) wall() int { return d.size.Height * 3 / 7 }

func (d diagram) owner(p goban.Point) goban.Color {
	if p.X < d.size.Width*5/7 && p.Y < d.wall() {
		return goban.White
	}
	return goban.Black
}

// grave returns a point between two of Black's eyes, where a white stone is dead.
func (d diagram) grave() goban.Point { return at(1, (d.size.Height-1)&^1) }

func (d diagram) withDeadStone() diagram {
	d.stones[d.grave()] = goban.White
	return d
}

// withNeutralPoint empties a point between the two walls.
func (d diagram) withNeutralPoint() diagram {
	delete(d.stones, at(d.size.Width*5/7-1, d.wall()-1))
	return d
}

// koTaken returns a position in which Black has just taken a ko at the left
// edge. To take back would be White's only move.
func (d diagram) koTaken(rules goban.Rules) goban.Position {
	upper, lower := at(0, d.wall()-1), at(0, d.wall())
	d.stones[at(0, d.wall()-2)], d.stones[at(0, d.wall()+1)] = goban.White, goban.Black
	d.stones[lower] = goban.White
	delete(d.stones, upper)
	p := d.position(goban.Black)
	p.Rules = rules
	return p.With(goban.Black.Play(upper))
}

func (d diagram) position(toMove goban.Color) goban.Position {
	p := goban.Position{Size: d.size, Komi: 0.5, ToMove: toMove}
	for point := range d.size.Points() {
		if color := d.stones[point]; color != goban.Empty {
			p.Moves = append(p.Moves, color.Setup(point))
		}
	}
	return p
}

// over returns the position after two passes.
func (d diagram) over() goban.Position {
	return d.position(goban.Black).With(goban.Black.Pass(), goban.White.Pass())
}

// swapped returns p with the colors of its stones exchanged.
func swapped(p goban.Position) goban.Position {
	p = p.With()
	for i := range p.Moves {
		p.Moves[i].Color = p.Moves[i].Color.Opponent()
	}
	return p
}

// easy returns a position that takes little thought, for checks that run many jobs.
func (t *T) easy(toMove goban.Color) goban.Position {
	if t.side() >= smallSide {
		return t.lopsided().withNeutralPoint().position(toMove)
	}
	p := t.opening()
	p.ToMove = toMove
	return p
}
