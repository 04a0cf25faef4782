package gtpserver

import (
	"context"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

func (s *server) fixedHandicap(_ context.Context, c *call) (string, error) {
	n, err := parseCount(c.Args[0])
	if err != nil {
		return "", err
	}
	points, err := s.size().HandicapPoints(n)
	if err != nil {
		return "", errStoneCount
	}
	return s.placeHandicap(points)
}

func (s *server) placeFreeHandicap(_ context.Context, c *call) (string, error) {
	size := s.size()
	n, err := parseCount(c.Args[0])
	if err != nil {
		return "", err
	} else if n < 2 || n >= size.Area() {
		return "", errStoneCount
	}
	var points []goban.Point
	for fixed := min(n, 9); fixed >= 2 && points == nil; fixed-- {
		points, _ = size.HandicapPoints(fixed) // else try fewer
	}
	return s.placeHandicap(spread(size, points, n))
}

// spread adds points until there are n, each where there is most room.
func spread(size goban.Size, points []goban.Point, n int) []goban.Point {
	room := make([]int, size.Area()) // squared distance to the nearest stone or the edge
	for p := range size.Points() {
		edge := min(p.X, p.Y, size.Width-1-p.X, size.Height-1-p.Y) + 1
		room[size.Index(p)] = 2 * edge * edge
	}
	for i := range n {
		if i == len(points) {
			points = append(points, size.Point(slices.Index(room, slices.Max(room))))
		}
		for p := range size.Points() {
			dx, dy := p.X-points[i].X, p.Y-points[i].Y
			room[size.Index(p)] = min(room[size.Index(p)], dx*dx+dy*dy)
		}
	}
	return points
}

func (s *server) setFreeHandicap(_ context.Context, c *call) (string, error) {
	size := s.size()
	if len(c.Args) < 2 || len(c.Args) >= size.Area() {
		return "", errVertexList
	}
	var points []goban.Point
	for _, vertex := range c.Args {
		point, err := size.ParseVertex(vertex)
		if err != nil || slices.Contains(points, point) {
			return "", errVertexList
		}
		points = append(points, point)
	}
	_, err := s.placeHandicap(points)
	return "", err
}

// placeHandicap returns the stones' vertices.
func (s *server) placeHandicap(points []goban.Point) (string, error) {
	position := s.position()
	if slices.ContainsFunc(position.Moves, func(m goban.Move) bool { return m.Kind != goban.Pass }) {
		return "", errNotEmpty
	}
	position.Handicap, position.Moves, position.ToMove = len(points), nil, goban.Empty
	for _, point := range points {
		position.Moves = append(position.Moves, goban.Black.Setup(point))
	}
	return vertices(position.Size, points), s.start(position)
}

func vertices(size goban.Size, points []goban.Point) string {
	return strings.Join(size.Vertices(points), " ")
}
