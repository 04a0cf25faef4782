package query

import (
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
)

// judgement returns the reply that gke_judge would give after the last move. It
// needs no engine, so it waits for none.
func (q *query) judgement() any {
	turn := len(q.request.Position.Moves) - q.setup
	position := q.requestAt(turn).Position
	j, _ := gkeabi.Judge(position, q.dead) // the moves were checked
	size := position.Size
	byColor := func(colors []goban.Color) map[string][]string {
		names := map[string][]string{"B": {}, "W": {}}
		for i, c := range colors {
			if c != goban.Empty {
				names[c.Letter()] = append(names[c.Letter()], size.Vertex(size.Point(i)))
			}
		}
		return names
	}
	return map[string]any{"id": q.id, "isDuringSearch": false, "turnNumber": turn, "gke": map[string]any{
		"to_move": j.ToMove.Letter(), "stones": byColor(j.Stones), "legal": size.Vertices(j.Legal), "handicap": size.Vertices(j.Handicap),
		"prisoners": map[string]int{"B": j.Prisoners.ByBlack, "W": j.Prisoners.ByWhite},
		"score":     j.Score, "points": map[string]int{"B": j.BlackPoints, "W": j.WhitePoints},
		"dead": size.Vertices(j.Dead), "seki": size.Vertices(j.Seki), "territory": byColor(j.Territory),
	}}
}
