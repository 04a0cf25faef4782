package play

import (
	"errors"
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
}

// newRecord starts at the end of a game, or at the beginning of a problem.
func newRecord(games []*sgf.Node, index int) (*record, error) {
	r := &record{games: games, index: index}
	if err := r.goTo(games[index : index+1]); err != nil {
		return nil, err
	}
	if start := r.game.Position(); len(start.Moves) <= start.Handicap {
		// An impossible move is named when it is reached.
		playable, _ := r.root().Playable()
		end := slices.IndexFunc(r.line, func(n *sgf.Node) bool {
			if n.IsMove() {
				playable--
			}
			return playable < 0
		})
		if end < 0 {
			end = len(r.line)
		}
		_ = r.seek(end - 1)
	}
	return r, nil
}

func (r *record) marshal() []byte { return (&sgf.File{Games: r.games}).Marshal() }

func (r *record) root() *sgf.Node   { return r.line[0] }
func (r *record) node() *sgf.Node   { return r.line[r.at] }
func (r *record) leaf() *sgf.Node   { return r.line[len(r.line)-1] }
func (r *record) path() []*sgf.Node { return slices.Clip(r.line[:r.at+1]) }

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

// places returns, for each number of moves, the place in the line just before the next move.
func (r *record) places() []int {
	places := []int{0}
	for i, node := range r.line {
		if node.IsMove() {
			places = append(places, i)
		}
		places[len(places)-1] = i
	}
	return places
}

// number returns how many moves lead to the cursor.
func (r *record) number() int { return straighten(r.path()).Moves() }

// isBlank reports whether a node only keeps the branches beside it off the main line.
func isBlank(node *sgf.Node) bool { return len(node.Children) == 0 && len(node.Names()) == 0 }

func branches(node *sgf.Node) []*sgf.Node {
	return slices.DeleteFunc(slices.Clone(node.Children), isBlank)
}

// turnAside goes to the next or an earlier branch of the nearest fork behind the cursor.
func (r *record) turnAside(by int) error {
	for at := r.at; at > 0; at-- {
		if others := branches(r.line[at-1]); len(others) > 1 {
			i := slices.Index(others, r.line[at]) + by
			return r.goTo(append(slices.Clip(r.line[:at]), others[max(0, min(i, len(others)-1))]))
		}
	}
	return nil
}

// toMainLine goes back to where the line leaves the main line.
func (r *record) toMainLine() error {
	at := 0
	for at < r.at && r.line[at].Children[0] == r.line[at+1] {
		at++
	}
	return r.cut(r.line[:at+1])
}

func (r *record) onMainLine() bool {
	main := r.root().MainLine()
	return r.at < len(main) && main[r.at] == r.node()
}

// try follows the branch of a move, and adds one if there is none. If the game
// is closed, its main line does not grow.
func (r *record) try(m goban.Move, closed bool) error {
	for _, child := range r.node().Children {
		if moveOf(child, r.game.Position().Size) == m {
			return r.goTo(append(r.path(), child))
		}
	}
	if err := r.game.Play(m); err != nil {
		return err
	}
	return r.add(new(sgf.Node).Append(m), closed)
}

func (r *record) add(child *sgf.Node, closed bool) error {
	parent := r.node()
	if closed && len(parent.Children) == 0 && r.onMainLine() {
		parent.Children = []*sgf.Node{{}}
	}
	parent.Children = append(parent.Children, child)
	return r.cut(append(r.path(), child))
}

var setupNames = [...]string{goban.Empty: "AE", goban.Black: "AB", goban.White: "AW"}

// setUp changes the position at the cursor. That takes a new node, unless
// nothing depends on the cursor's own.
func (r *record) setUp(closed bool, change func(*sgf.Node)) error {
	node := r.node()
	rectangles := slices.ContainsFunc(setupNames[:], func(name string) bool { return strings.Contains(strings.Join(node.Values(name), ""), ":") })
	if node.IsMove() || len(node.Children) > 0 || rectangles || closed && r.onMainLine() {
		node = new(sgf.Node)
		change(node)
		return r.add(node, closed)
	}
	change(node)
	return r.cut(r.path())
}

func setStone(node *sgf.Node, p goban.Point, c goban.Color) {
	point := sgf.FormatPoint(p)
	for _, name := range setupNames {
		node.Set(name, slices.DeleteFunc(node.Values(name), func(value string) bool { return value == point })...)
	}
	node.Add(setupNames[c], point)
}

// removeLeaf deletes the cursor's node.
func (r *record) removeLeaf() error {
	node := r.node()
	if r.at == 0 || len(branches(node)) > 0 {
		return errors.New("only the last move of a line can be taken back")
	}
	parent := r.line[r.at-1]
	if parent.Children = slices.DeleteFunc(parent.Children, func(n *sgf.Node) bool { return n == node }); len(branches(parent)) == 0 {
		parent.Children = nil
	}
	return r.cut(r.line[:r.at])
}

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
