// Package goban holds the rules of Go: boards, moves, legality, territory and
// scoring. It favours clarity over speed; a search wants package engine/board.
package goban

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// A board has between MinSize and MaxSize lines each way.
const (
	MinSize = 2
	MaxSize = 25
)

// columns are the letters of a vertex. Tradition leaves out I.
const columns = "ABCDEFGHJKLMNOPQRSTUVWXYZ"

// A Point is an intersection, counted from 0,0 at the top left.
type Point struct{ X, Y int }

// A Size is the shape of a board.
type Size struct{ Width, Height int }

// Square returns the size of a board of n lines each way.
func Square(n int) Size { return Size{n, n} }

// Validate reports whether a board can have this size.
func (s Size) Validate() error {
	if min(s.Width, s.Height) < MinSize || max(s.Width, s.Height) > MaxSize {
		return fmt.Errorf("board size %v is out of range: each side must be %d to %d", s, MinSize, MaxSize)
	}
	return nil
}

// String returns a size such as "19x19".
func (s Size) String() string { return fmt.Sprintf("%dx%d", s.Width, s.Height) }

// ParseSize reads a valid size such as "19" or "9x13".
func ParseSize(text string) (Size, error) {
	across, down, both := strings.Cut(strings.ToLower(text), "x")
	if !both {
		down = across
	}
	width, err1 := strconv.Atoi(across)
	height, err2 := strconv.Atoi(down)
	if err1 != nil || err2 != nil {
		return Size{}, fmt.Errorf("%.20q is not a board size: want one such as 19 or 9x13", text)
	}
	size := Size{width, height}
	return size, size.Validate()
}

// Area returns the number of points, which is the length of a map.
func (s Size) Area() int { return s.Width * s.Height }

// Contains reports whether p is on the board.
func (s Size) Contains(p Point) bool {
	return 0 <= p.X && p.X < s.Width && 0 <= p.Y && p.Y < s.Height
}

// Index returns the place of p in a map. Maps run row by row from the top.
func (s Size) Index(p Point) int { return p.Y*s.Width + p.X }

// Point is the inverse of Index.
func (s Size) Point(index int) Point { return Point{index % s.Width, index / s.Width} }

// Points yields every point in map order.
func (s Size) Points() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for i := range s.Area() {
			if !yield(s.Point(i)) {
				return
			}
		}
	}
}

// Neighbors yields the points of the board that touch p.
func (s Size) Neighbors(p Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for _, q := range [...]Point{{p.X, p.Y - 1}, {p.X - 1, p.Y}, {p.X + 1, p.Y}, {p.X, p.Y + 1}} {
			if s.Contains(q) && !yield(q) {
				return
			}
		}
	}
}

// Vertex names p as players and GTP do: "A1" is the bottom left. A point off
// the board has no name and is written as "x,y".
func (s Size) Vertex(p Point) string {
	if !s.Contains(p) || p.X >= len(columns) {
		return fmt.Sprintf("%d,%d", p.X, p.Y)
	}
	return columns[p.X:p.X+1] + strconv.Itoa(s.Height-p.Y)
}

// Vertices names each of the points. The list is never nil.
func (s Size) Vertices(points []Point) []string {
	names := make([]string, len(points))
	for i, p := range points {
		names[i] = s.Vertex(p)
	}
	return names
}

// ParseVertex reads a name such as "D4", in either letter case.
func (s Size) ParseVertex(text string) (Point, error) {
	if len(text) >= 2 {
		x := strings.Index(columns, strings.ToUpper(text[:1]))
		row, err := strconv.ParseUint(text[1:], 10, 16)
		if x >= 0 && err == nil {
			if p := (Point{x, s.Height - int(row)}); s.Contains(p) {
				return p, nil
			}
			return Point{}, fmt.Errorf("%s is %w, which is %v", text, ErrOffBoard, s)
		}
	}
	return Point{}, fmt.Errorf("%.20q is not a vertex: want a letter other than I and a number, such as D4", text)
}

// Draw returns a text diagram with coordinates. The function cell gives what
// stands at each point, which should be one column wide.
func (s Size) Draw(cell func(Point) string) string {
	header := "   " + strings.Join(strings.Split(columns[:s.Width], ""), " ") + "\n"
	var out strings.Builder
	out.WriteString(header)
	for y := range s.Height {
		fmt.Fprintf(&out, "%2d", s.Height-y)
		for x := range s.Width {
			out.WriteString(" " + cell(Point{x, y}))
		}
		fmt.Fprintf(&out, " %d\n", s.Height-y)
	}
	out.WriteString(header)
	return out.String()
}

// HandicapPoints returns the fixed places of n handicap stones, as GTP 2
// defines them.
func (s Size) HandicapPoints(n int) ([]Point, error) {
	side := min(s.Width, s.Height)
	most := 9
	if side == 7 || s.Width%2 == 0 || s.Height%2 == 0 {
		most = 4
	}
	if side < 7 {
		return nil, fmt.Errorf("a %v board has no fixed handicap", s)
	}
	if n < 2 || n > most {
		return nil, fmt.Errorf("a fixed handicap on %v is 2 to %d stones, not %d", s, most, n)
	}
	edge := 2
	if side >= 13 {
		edge = 3
	}
	left, center, right := edge, s.Width/2, s.Width-1-edge
	top, middle, bottom := edge, s.Height/2, s.Height-1-edge
	points := []Point{
		{left, bottom}, {right, top}, {left, top}, {right, bottom},
		{left, middle}, {right, middle}, {center, bottom}, {center, top},
	}
	if n >= 5 && n%2 == 1 {
		return append(points[:n-1], Point{center, middle}), nil
	}
	return points[:n], nil
}
