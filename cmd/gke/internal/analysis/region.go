package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// AutoRegion is the Plan.Region that is found from the stones of a problem.
const AutoRegion = "auto"

// A box is a rectangle of points: its top left and bottom right.
type box [2]goban.Point

// distance returns by how many lines a point lies outside the box.
func (b box) distance(p goban.Point) int {
	return max(b[0].X-p.X, p.X-b[1].X, b[0].Y-p.Y, p.Y-b[1].Y, 0)
}

func (b box) with(p goban.Point) box {
	return box{{X: min(b[0].X, p.X), Y: min(b[0].Y, p.Y)}, {X: max(b[1].X, p.X), Y: max(b[1].Y, p.Y)}}
}

// A region is the part of the board that a search keeps to.
type region struct {
	box
	size  goban.Size
	frame *frame // around a problem, if there is room for one
}

// CheckRegion says why a text is no region on any board.
func CheckRegion(text string) error {
	if strings.EqualFold(text, AutoRegion) {
		return nil
	}
	_, err := parseBox(text, goban.Square(goban.MaxSize))
	return err
}

func parseBox(text string, size goban.Size) (box, error) {
	first, second, found := strings.Cut(text, ":")
	if !found {
		return box{}, fmt.Errorf("region %.20q: want two corners, such as A1:H7, or auto", text)
	}
	a, errFirst := size.ParseVertex(strings.TrimSpace(first))
	b, errSecond := size.ParseVertex(strings.TrimSpace(second))
	if err := cmp.Or(errFirst, errSecond); err != nil {
		return box{}, fmt.Errorf("region %.20q: %w", text, err)
	}
	return box{a, a}.with(b), nil
}

func newRegion(text string, position goban.Position) (r *region, err error) {
	r = &region{size: position.Size}
	if !strings.EqualFold(text, AutoRegion) {
		r.box, err = parseBox(text, r.size)
		return r, err
	}
	found := false
	for _, m := range position.Moves {
		if m.Kind == goban.Pass || m.Color == goban.Empty {
			continue
		} else if !found {
			r.box, found = box{m.Point, m.Point}, true
		}
		r.box = r.with(m.Point)
	}
	if !found {
		return nil, errors.New("region auto: the board has no stones")
	}
	r.box[0].X, r.box[1].X = widen(r.box[0].X, r.box[1].X, r.size.Width)
	r.box[0].Y, r.box[1].Y = widen(r.box[0].Y, r.box[1].Y, r.size.Height)
	board, err := goban.NewBoard(position)
	if err != nil {
		return nil, err
	}
	r.frame = newFrame(board, r.box)
	return r, nil
}

// widen adds a margin to the lines that have stones, and goes on to an edge that is near.
func widen(low, high, lines int) (int, int) {
	const margin, near = 1, 2
	if low -= margin; low <= near {
		low = 0
	}
	if high += margin; high >= lines-1-near {
		high = lines - 1
	}
	return low, high
}

func (r *region) String() string {
	return r.size.Vertex(goban.Point{X: r.box[0].X, Y: r.box[1].Y}) + ":" + r.size.Vertex(goban.Point{X: r.box[1].X, Y: r.box[0].Y})
}

// restrict keeps both players to the region, or to a pass, for the whole search.
func (r *region) restrict(request gkeabi.Request) gkeabi.Request {
	only := gkeabi.Restriction{Depth: 1000}
	for _, c := range []goban.Color{goban.Black, goban.White} {
		only.Allow = append(only.Allow, c.Pass())
		for p := range r.size.Points() {
			if r.distance(p) == 0 {
				only.Allow = append(only.Allow, c.Play(p))
			}
		}
	}
	if request.Restriction = only; r.frame != nil {
		request.Position = r.frame.around(request.Position)
	}
	return request
}

// trim takes what an engine says of the frame out of its answer.
func (r *region) trim(result host.Result) host.Result {
	if r.frame != nil {
		result.Ownership, result.Status = inside(r, result.Ownership), inside(r, result.Status)
		result.Labels = slices.DeleteFunc(slices.Clone(result.Labels), func(l gkeabi.Label) bool { return r.distance(l.Point) > 0 })
	}
	return result
}

// inside returns a map that is zero outside the region.
func inside[T any](r *region, whole []T) []T {
	part := slices.Clone(whole)
	for i := range part {
		if r.distance(r.size.Point(i)) > 0 {
			part[i] = *new(T)
		}
	}
	return part
}
