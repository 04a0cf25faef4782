package play

import (
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

// A record is the games of a file, and a cursor in one of them.
type record struct {
	games []*sgf.Node
	index int         // of the game
	line  []*sgf.Node // from the root, through the cursor, to a leaf
	at    int         // the cursor's place in line
	game  *goban.Game // as it stands at the cursor

	notes  map[*sgf.Node]note
	undone []func() error // each puts back what an undo took
}

// A note is what the board knows of a node beyond SGF.
type note struct {
	Added bool   `json:"added,omitempty"` // by the user, and so no part of the author's record
	Count *count `json:"count,omitempty"` // as the user has corrected it
}

// newRecord starts at the end of a game, or at the beginning of a problem.
func newRecord(games []*sgf.Node, index int, notes map[*sgf.Node]note) (*record, error) {
	r := &record{games: games, index: index, notes: notes}
	if err := r.goTo(games[index : index+1]); err != nil {
		return nil, err
	}
	if start := r.game.Position(); len(start.Moves) <= start.Handicap {
		_ = r.seek(len(r.mainLine()) - 1) // an impossible move is named when it is reached
	}
	return r, nil
}

func (r *record) marshal() []byte { return (&sgf.File{Games: r.games}).Marshal() }

func (r *record) root() *sgf.Node   { return r.line[0] }
func (r *record) node() *sgf.Node   { return r.line[r.at] }
func (r *record) leaf() *sgf.Node   { return r.line[len(r.line)-1] }
func (r *record) path() []*sgf.Node { return slices.Clip(r.line[:r.at+1]) }

// mainLine returns the game itself, as far as it can be played.
func (r *record) mainLine() []*sgf.Node {
	line := r.root().MainLine()
	line = line[:slices.Index(line, r.end())+1]
	playable, _ := r.root().Playable()
	if places := places(line); playable < len(places) {
		line = line[:places[playable]+1]
	}
	return slices.Clip(line)
}

// end returns the game's last node, which no variation changes.
func (r *record) end() *sgf.Node {
	line := r.root().MainLine()
	if len(line) > 1 && isBlank(line[len(line)-1]) {
		return line[len(line)-2]
	}
	return line[len(line)-1]
}

// walk visits a node and all below it.
func walk(node *sgf.Node, visit func(*sgf.Node)) {
	for stack := []*sgf.Node{node}; len(stack) > 0; {
		node = stack[len(stack)-1]
		stack = append(stack[:len(stack)-1], node.Children...)
		visit(node)
	}
}

// straighten returns a copy of a line of nodes, as a game without branches.
func straighten(line []*sgf.Node) *sgf.Node {
	copies := make([]sgf.Node, len(line))
	for i, node := range line {
		if copies[i] = *node; i > 0 {
			copies[i-1].Children = []*sgf.Node{&copies[i]}
		}
		copies[i].Children = nil
	}
	return &copies[0]
}

// gameAt plays a line out up to a node. The turn is that of the move that follows, if any.
func gameAt(line []*sgf.Node, at int) (*goban.Game, error) {
	position, err := straighten(line[:at+1]).Position(sgf.End)
	if err != nil {
		return nil, err
	}
	if at+1 < len(line) {
		if next := moveOf(line[at+1], position.Size).Color; next != goban.Empty && next != position.Next() {
			position.ToMove = next
		}
	}
	return goban.NewGame(position)
}

// goTo puts the cursor at the end of a path from the root. The line stays if the path lies on it.
func (r *record) goTo(path []*sgf.Node) error {
	at, line := len(path)-1, r.line
	if at >= len(line) || line[at] != path[at] {
		line = path
	}
	line = slices.Concat(line, line[len(line)-1].MainLine()[1:])
	if len(line)-1 > at && isBlank(line[len(line)-1]) {
		line = line[:len(line)-1]
	}
	game, err := gameAt(line, at)
	if err == nil {
		r.line, r.at, r.game = line, at, game
	}
	return err
}

// seek goes to a place in the line, or to the nearest end.
func (r *record) seek(at int) error { return r.goTo(r.line[:max(0, min(at, len(r.line)-1))+1]) }

// cut forgets the line after a path, since the tree has changed there.
func (r *record) cut(path []*sgf.Node) error {
	r.line = nil
	return r.goTo(path)
}

// places returns, for each number of moves, the place in a line just before the next move.
func places(line []*sgf.Node) []int {
	places := []int{0}
	for i, node := range line {
		if node.IsMove() {
			places = append(places, i)
		}
		places[len(places)-1] = i
	}
	return places
}

// goToMove goes to the position after so many moves of a line, or to the nearest end.
func (r *record) goToMove(line []*sgf.Node, number int) error {
	places := places(line)
	return r.goTo(line[:places[max(0, min(number, len(places)-1))]+1])
}

// number returns how many moves lead to the cursor.
func (r *record) number() int { return straighten(r.path()).Moves() }

// isBlank reports whether a node only keeps the branches beside it off the main line.
func isBlank(node *sgf.Node) bool { return len(node.Children) == 0 && len(node.Names()) == 0 }

func branches(node *sgf.Node) []*sgf.Node {
	return slices.DeleteFunc(slices.Clone(node.Children), isBlank)
}

// turnAside goes to the next or an earlier branch: beside the cursor's node, or
// else of the fork at the cursor, or else of the nearest one behind it.
func (r *record) turnAside(by int) error {
	at := r.at
	if at == 0 || len(branches(r.line[at-1])) < 2 {
		at++
	}
	for ; at > 0; at-- {
		if others := branches(r.line[at-1]); len(others) > 1 {
			i := by - 1 // where the line ends, no branch is chosen yet
			if at < len(r.line) {
				i = slices.Index(others, r.line[at]) + by
			}
			return r.goTo(append(slices.Clip(r.line[:at]), others[max(0, min(i, len(others)-1))]))
		}
	}
	return nil
}

// fork returns the last place up to the cursor that is on the main line.
func (r *record) fork() (at int) {
	for at < r.at && r.line[at].Children[0] == r.line[at+1] {
		at++
	}
	return at
}

func (r *record) onMainLine() bool { return r.fork() == r.at }

// moveOf returns a node's play or pass, or the zero Move.
func moveOf(node *sgf.Node, size goban.Size) goban.Move {
	for _, c := range []goban.Color{goban.Black, goban.White} {
		if values := node.Values(c.Letter()); values != nil {
			if points := pointsOf(values[:1], size); len(points) == 1 {
				return c.Play(points[0])
			}
			return c.Pass()
		}
	}
	return goban.Move{}
}

// pointsOf reads points and rectangles, and leaves out what is not on the board.
func pointsOf(values []string, size goban.Size) (points []goban.Point) {
	seen := map[goban.Point]bool{}
	for _, value := range values[:min(len(values), size.Area())] { // any more are repetitions
		first, second, isRectangle := strings.Cut(strings.TrimSpace(value), ":")
		if !isRectangle {
			second = first
		}
		if len(first) != 2 || len(second) != 2 {
			continue
		}
		for y := max(int(first[1])-'a', 0); y <= min(int(second[1])-'a', size.Height-1); y++ {
			for x := max(int(first[0])-'a', 0); x <= min(int(second[0])-'a', size.Width-1); x++ {
				if p := (goban.Point{X: x, Y: y}); !seen[p] {
					points, seen[p] = append(points, p), true
				}
			}
		}
	}
	return points
}
