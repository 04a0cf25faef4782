package gkeabi

import (
	"slices"

	"github.com/gkekit/gkekit/goban"
)

// A Judgement is what the rules say of a position. Its lists are in map order.
type Judgement struct {
	ToMove    goban.Color
	Stones    []goban.Color   // a map
	Prisoners goban.Prisoners // so far, without the dead stones
	// Legal holds the points where ToMove may play, and Handicap the fixed points
	// for the position's handicap, if the board has any.
	Legal, Handicap []goban.Point

	// The rest is the count if the game ended here, as in goban.Count. A player's
	// points leave out komi and the handicap bonus.
	Score                    float64
	BlackPoints, WhitePoints int
	Dead, Seki               []goban.Point
	Territory                []goban.Color // a map
}

// Judge applies the rules to a position, and counts it with the given stones as
// dead. Every library of the kit does this for its host, as gke_judge.
func Judge(position goban.Position, dead []goban.Point) (Judgement, error) {
	board, err := goban.NewBoard(position)
	if err != nil {
		return Judgement{}, err
	}
	count := board.Count(dead)
	total := func(p goban.Points) int { return p.Territory + p.Stones + p.Prisoners }
	j := Judgement{
		ToMove: position.Next(), Prisoners: board.Prisoners(),
		Score: count.Score, BlackPoints: total(count.Sum.Black), WhitePoints: total(count.Sum.White),
		Dead: count.Dead, Seki: count.Seki, Territory: count.Territory,
	}
	fixed, _ := position.Size.HandicapPoints(position.Handicap) // a free handicap has none
	for p := range position.Size.Points() {
		j.Stones = append(j.Stones, board.At(p))
		if board.Legal(j.ToMove.Play(p)) {
			j.Legal = append(j.Legal, p)
		}
		if slices.Contains(fixed, p) {
			j.Handicap = append(j.Handicap, p)
		}
	}
	return j, nil
}
