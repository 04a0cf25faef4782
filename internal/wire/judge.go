package wire

import (
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// A Ruling is all that gke_judge gives.
type Ruling struct {
	Judgement
	Points []int32
}

// EncodeJudging returns the input of gke_judge.
func EncodeJudging(position goban.Position, dead []goban.Point) (Request, []Move) {
	request, items := EncodeRequest(gkeabi.Request{Position: position})
	for _, p := range dead {
		items = append(items, Move{Kind: MoveDead, X: narrow(p.X), Y: narrow(p.Y)})
	}
	return request, items
}

// Judge is gke_judge, on a request and items that have been read.
func Judge(request Request, items []Move) (Ruling, *Refusal) {
	var steps []Move
	var dead []goban.Point
	for _, item := range items {
		switch p := (goban.Point{X: int(item.X), Y: int(item.Y)}); {
		case item.Kind != MoveDead:
			steps = append(steps, item)
		case request.boardSize().Contains(p):
			dead = append(dead, p)
		default:
			return Ruling{}, Refuse(EPosition, "the dead stone at %d,%d is off the %v board", p.X, p.Y, request.boardSize())
		}
	}
	request.Kind = int32(gkeabi.KindScore)
	decoded, refusal := request.Decode(steps)
	if refusal != nil {
		return Ruling{}, refusal
	}
	j, err := gkeabi.Judge(decoded.Position, dead)
	if err != nil {
		return Ruling{}, Refuse(EPosition, "%v", err)
	}
	r := Ruling{Judgement: Judgement{
		ToMove: int32(j.ToMove), PrisonersByBlack: narrow(j.Prisoners.ByBlack), PrisonersByWhite: narrow(j.Prisoners.ByWhite),
		Score: float32(j.Score), BlackPoints: narrow(j.BlackPoints), WhitePoints: narrow(j.WhitePoints),
	}}
	for i, stone := range j.Stones {
		r.Points = append(r.Points, int32(stone)|int32(j.Territory[i])*PointBlacks)
	}
	for bit, points := range pointLists(&j) {
		for _, p := range *points {
			r.Points[decoded.Position.Size.Index(p)] |= bit
		}
	}
	return r, nil
}

func pointLists(j *gkeabi.Judgement) map[int32]*[]goban.Point {
	return map[int32]*[]goban.Point{PointLegal: &j.Legal, PointHandicap: &j.Handicap, PointDead: &j.Dead, PointSeki: &j.Seki}
}

// Decode converts a ruling that has an entry for each point of the board.
func (r Ruling) Decode(size goban.Size) gkeabi.Judgement {
	j := gkeabi.Judgement{
		ToMove: upTo(r.ToMove, goban.White), Prisoners: goban.Prisoners{ByBlack: int(r.PrisonersByBlack), ByWhite: int(r.PrisonersByWhite)},
		Score: widen(r.Score), BlackPoints: int(r.BlackPoints), WhitePoints: int(r.WhitePoints),
		Stones:    convert(r.Points, func(n int32) goban.Color { return upTo(n&PointColor, goban.White) }),
		Territory: convert(r.Points, func(n int32) goban.Color { return upTo(n&(PointBlacks|PointWhites)/PointBlacks, goban.White) }),
	}
	for bit, points := range pointLists(&j) {
		for i, entry := range r.Points {
			if entry&bit != 0 {
				*points = append(*points, size.Point(i))
			}
		}
	}
	return j
}
