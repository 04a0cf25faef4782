package sgf

import (
	"fmt"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// End stands for the last position of a game.
const End = -1

// Moves returns the number of plays and passes on the main line.
func (n *Node) Moves() int {
	moves := 0
	for _, node := range n.MainLine() {
		if node.IsMove() {
			moves++
		}
	}
	return moves
}

// IsMove reports whether the node holds a play or a pass.
func (n *Node) IsMove() bool { return n.moveProperty() != nil }

func (n *Node) moveProperty() *property {
	if p := n.find("B"); p != nil {
		return p
	}
	return n.find("W")
}

// Position returns the position of a game after so many moves of its main
// line, or after all with [End]. It includes setup stones up to the next move,
// and the turn is that move's player's. Its moves are all possible, though a
// record may break the rules of ko and suicide.
func (n *Node) Position(moves int) (goban.Position, error) {
	var r replay
	if err := r.run(n, moves); err != nil {
		return goban.Position{}, err
	}
	return r.Position, nil
}

// Playable returns after how many moves the game has its last position. If an
// impossible move or stone follows that one, the warning names it. For a game
// without any position it returns 0, of which [Node.Position] tells the cause.
func (n *Node) Playable() (moves int, warning error) {
	var r replay
	err := r.run(n, End)
	if err == nil || r.number == 0 {
		return r.number, nil
	}
	return r.number - 1, fmt.Errorf("%w: stopping after move %d", err, r.number-1)
}

func (r *replay) run(n *Node, moves int) error {
	if total := n.Moves(); moves == End {
		moves = total
	} else if moves < 0 || moves > total {
		return fmt.Errorf("there is no move %d: the game has %d", moves, total)
	}
	settings, _, err := n.settings()
	if err != nil {
		return err
	}
	r.Position = settings
	// Superko's history is of no use in taking a record as it is.
	if r.board, err = goban.NewBoard(goban.Position{Size: settings.Size}); err != nil {
		return err
	}
	if _, stated := n.info("HA"); stated == "" {
		r.Handicap = n.impliedHandicap(settings.Size)
	}
	for _, node := range n.MainLine() {
		if err := r.setup(node); err != nil {
			return err
		}
		move := node.moveProperty()
		if move != nil && r.number == moves {
			r.turn = colorOf(move.name)
			break
		}
		if move != nil {
			if err := r.play(move); err != nil {
				return err
			}
		}
		if turn := colorOf(node.Get("PL")); turn != goban.Empty {
			r.turn = turn
		}
	}
	// OGS writes Black's first move as setup where the handicap is one stone.
	if _, stated := n.info("HA"); stated == "1" && r.turn == goban.Empty && len(r.Moves) == 1 && r.Moves[0].Color == goban.Black {
		r.turn = goban.White
	}
	if r.turn != r.Next() {
		r.ToMove = r.turn
	}
	return nil
}

// impliedHandicap is that of the whole game, whichever position is asked for.
func (n *Node) impliedHandicap(size goban.Size) int {
	r := replay{Position: goban.Position{Size: size}}
	r.board, _ = goban.NewBoard(r.Position) // the size is valid
	for _, node := range n.MainLine() {
		if r.setup(node) != nil || node.find("W") != nil || node.IsMove() && r.play(node.moveProperty()) != nil {
			break
		}
	}
	return r.ImpliedHandicap()
}

// A replay is a position as it grows along the main line.
type replay struct {
	goban.Position
	board  *goban.Board
	number int
	turn   goban.Color // if the record names it
}

var setupNames = [...]string{goban.Empty: "AE", goban.Black: "AB", goban.White: "AW"}

func (r *replay) setup(node *Node) error {
	for color, name := range setupNames {
		p := node.find(name)
		if p == nil {
			continue
		}
		for _, value := range p.values {
			points, err := parsePoints(value, r.Size)
			for i := 0; err == nil && i < len(points); i++ {
				err = r.step(goban.Color(color).Setup(points[i]))
			}
			if err != nil {
				return p.at.errorf("%s[%s] after move %d: %w", name, excerpt(value), r.number, err)
			}
		}
	}
	return nil
}

func (r *replay) play(p *property) (err error) {
	r.number++
	r.turn = goban.Empty
	move := colorOf(p.name).Pass()
	if !isPass(p.values[0], r.Size) {
		move.Kind = goban.Play
		move.Point, err = parsePoint(p.values[0], r.Size)
	}
	if err == nil {
		err = r.step(move)
	}
	if err != nil {
		return p.at.errorf("move %d, %s[%s]: %w", r.number, p.name, excerpt(p.values[0]), err)
	}
	return nil
}

func (r *replay) step(m goban.Move) error {
	if len(r.Moves) == goban.MaxMoves {
		return fmt.Errorf("the game has more than the limit of %d moves and setup stones", goban.MaxMoves)
	}
	r.Moves = append(r.Moves, m)
	return r.board.Apply(m)
}

func colorOf(text string) goban.Color {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "b", "black", "1": // FF[1] numbers the players
		return goban.Black
	case "w", "white", "2":
		return goban.White
	}
	return goban.Empty
}

func isPass(value string, size goban.Size) bool {
	value = strings.TrimSpace(value)
	return value == "" || value == "tt" && max(size.Width, size.Height) <= 19 || strings.EqualFold(value, "pass")
}

// FormatPoint writes a point as SGF does: "aa" is the top left.
func FormatPoint(p goban.Point) string { return string([]byte{byte('a' + p.X), byte('a' + p.Y)}) }

func parsePoint(value string, size goban.Size) (goban.Point, error) {
	// A mail program may have broken the line inside a point.
	value = strings.Join(strings.Fields(value), "")
	if len(value) != 2 || skipLetters(value, 0) != 2 {
		return goban.Point{}, fmt.Errorf("not a point: want two letters, such as dd")
	}
	p := goban.Point{X: int(value[0]) - 'a', Y: int(value[1]) - 'a'}
	if !size.Contains(p) {
		return p, fmt.Errorf("%w, which is %v", goban.ErrOffBoard, size)
	}
	return p, nil
}

// parsePoints reads nothing, a point, or the two corners of a rectangle.
func parsePoints(value string, size goban.Size) ([]goban.Point, error) {
	if isPass(value, size) {
		return nil, nil
	}
	first, second, ok := strings.Cut(value, ":")
	if !ok {
		second = first
	}
	a, err := parsePoint(first, size)
	if err != nil {
		return nil, err
	}
	b, err := parsePoint(second, size)
	if err != nil {
		return nil, err
	}
	var points []goban.Point
	for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
		for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
			points = append(points, goban.Point{X: x, Y: y})
		}
	}
	return points, nil
}
