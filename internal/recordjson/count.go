package recordjson

import (
	"fmt"

	"github.com/gkekit/gkekit/goban"
)

// A Count is a goban.Count. Its maps go by "B" and "W".
type Count struct {
	Score     float64             `json:"score"`
	Result    string              `json:"result"`
	Sum       string              `json:"sum"`
	Terms     map[string]Terms    `json:"terms"`
	Dead      []string            `json:"dead"`
	Seki      []string            `json:"seki"`
	Territory map[string][]string `json:"territory"`

	owners []goban.Color
}

// Terms are one player's line of the sum. What does not count is zero.
type Terms struct {
	Territory int     `json:"territory"`
	Stones    int     `json:"stones"`
	Prisoners int     `json:"prisoners"`
	Komi      float64 `json:"komi"`
	Handicap  int     `json:"handicap"`
	Total     float64 `json:"total"`
}

// NewCount counts a position, given the vertices of its dead stones.
func NewCount(p goban.Position, dead []string) (*Count, error) {
	board, err := goban.NewBoard(p)
	if err != nil {
		return nil, err
	}
	var points []goban.Point
	for _, vertex := range dead {
		point, err := p.Size.ParseVertex(vertex)
		if err != nil {
			return nil, err
		} else if board.At(point) == goban.Empty {
			return nil, fmt.Errorf("%s cannot be dead: there is no stone on it", p.Size.Vertex(point))
		}
		points = append(points, point)
	}
	c := board.Count(points)
	black, white := c.Sum.Black, c.Sum.White
	count := &Count{
		Score: c.Score, Result: goban.FormatScore(c.Score), Sum: c.Sum.String(),
		Terms: map[string]Terms{
			"B": {black.Territory, black.Stones, black.Prisoners, 0, 0, c.Sum.Total(goban.Black)},
			"W": {white.Territory, white.Stones, white.Prisoners, c.Sum.Komi, c.Sum.Handicap, c.Sum.Total(goban.White)},
		},
		Dead: p.Size.Vertices(c.Dead), Seki: p.Size.Vertices(c.Seki),
		Territory: map[string][]string{"B": {}, "W": {}}, owners: c.Territory,
	}
	for i, owner := range c.Territory {
		if owner != goban.Empty {
			count.Territory[owner.Letter()] = append(count.Territory[owner.Letter()], p.Size.Vertex(p.Size.Point(i)))
		}
	}
	return count, nil
}
