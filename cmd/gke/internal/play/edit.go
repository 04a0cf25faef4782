package play

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
)

var (
	setupNames = [...]string{goban.Empty: "AE", goban.Black: "AB", goban.White: "AW"}
	shapeNames = []string{"TR", "SQ", "CR", "MA"}
)

// closed reports whether moves that are tried must stay off the main line, since that is somebody's game.
func (d *document) closed() bool {
	return d.contest != nil || d.root().Get("RE") != "" ||
		slices.ContainsFunc(d.root().MainLine(), func(n *sgf.Node) bool { return n.IsMove() && !d.notes[n].Added })
}

// try follows the branch of a move, and adds one if there is none.
func (d *document) try(m goban.Move) error {
	for _, child := range d.node().Children {
		if moveOf(child, d.game.Position().Size) == m {
			return d.goTo(append(d.path(), child))
		}
	}
	if err := d.game.Play(m); err != nil {
		return err
	}
	return d.add(new(sgf.Node).Append(m))
}

func (d *document) add(child *sgf.Node) error {
	parent := d.node()
	if len(parent.Children) == 0 && d.onMainLine() && d.closed() {
		parent.Children = []*sgf.Node{{}}
	}
	parent.Children = append(parent.Children, child)
	d.notes[child], d.undone = note{Added: true}, nil
	return d.cut(append(d.path(), child))
}

// mayRemove reports whether the cursor is at the end of a line, on a node of the user's.
func (d *document) mayRemove() bool {
	return len(branches(d.node())) == 0 && (d.notes[d.node()].Added || d.contest != nil && !d.onMainLine())
}

// remove deletes the cursor's node.
func (d *document) remove() error {
	path, parent := slices.Clone(d.path()), d.line[d.at-1]
	children := slices.Clone(parent.Children)
	d.undone = append(d.undone, func() error {
		parent.Children = children
		return d.cut(path)
	})
	if parent.Children = slices.DeleteFunc(parent.Children, func(n *sgf.Node) bool { return n == d.node() }); len(branches(parent)) == 0 {
		parent.Children = nil
	}
	return d.cut(d.line[:d.at])
}

// setUp changes the position at the cursor. That takes a new node, unless only
// moves that the user has tried depend on the cursor's own, and those still fit.
func (d *document) setUp(change func(*sgf.Node)) error {
	node := d.node()
	own := !node.IsMove() && (d.at == 0 || d.notes[node].Added) && (!d.onMainLine() || !d.closed())
	if own {
		changed := new(sgf.Node)
		for _, name := range node.Names() {
			changed.Set(name, slices.Clone(node.Values(name))...)
		}
		change(changed)
		own = d.fits(append(slices.Clone(d.line[:d.at]), changed), node)
	}
	if !own {
		node = new(sgf.Node)
		change(node)
		return d.add(node)
	}
	change(node)
	walk(node, func(n *sgf.Node) { d.notes[n] = note{Added: d.notes[n].Added} }) // a count there was of other stones
	d.undone = nil
	return d.cut(d.path())
}

// fits reports whether all that follows a node is the user's, and can follow a path.
func (d *document) fits(path []*sgf.Node, node *sgf.Node) bool {
	game, err := gameAt(path, len(path)-1)
	if err != nil {
		return false
	}
	turn, _ := goban.ParseColor(path[len(path)-1].Get("PL"))
	return !slices.ContainsFunc(branches(node), func(child *sgf.Node) bool {
		outOfTurn := turn != goban.Empty && moveOf(child, game.Position().Size).Color == turn.Opponent()
		return outOfTurn || !d.notes[child].Added || !d.fits(append(slices.Clip(path), child), child)
	})
}

// erase takes a point out of a node's list, and reports whether it was there.
func erase(node *sgf.Node, name string, size goban.Size, p goban.Point) bool {
	points := pointsOf(node.Values(name), size)
	if !slices.Contains(points, p) {
		return false
	}
	node.Set(name)
	for _, q := range points {
		if q != p {
			node.Add(name, sgf.FormatPoint(q))
		}
	}
	return true
}

// stone sets up a stone of a color, or takes away one that is there.
func (s *Session) stone(a action) error {
	size, board := s.game.Position().Size, s.game.Board().Clone()
	color, err := goban.ParseColor(a.Color)
	if err != nil {
		return err
	} else if !size.Contains(a.Point) {
		return goban.ErrOffBoard
	}
	if board.At(a.Point) == color {
		color = goban.Empty
	}
	if err := board.Apply(color.Setup(a.Point)); err != nil {
		return err
	} else if stones := board.Breathless(); len(stones) > len(s.game.Board().Breathless()) {
		return fmt.Errorf("that would leave %s without liberties", size.Vertex(stones[0]))
	}
	return s.edit(func(node *sgf.Node) {
		for _, name := range setupNames {
			erase(node, name, size, a.Point)
		}
		node.Add(setupNames[color], sgf.FormatPoint(a.Point))
	})
}

func (s *Session) otherTurn(action) error {
	turn := s.game.Next().Opponent().Letter()
	return s.edit(func(node *sgf.Node) { node.Set("PL", turn) })
}

func (s *Session) edit(change func(*sgf.Node)) error {
	if s.contest != nil && s.empty() { // no game has begun, so this is a position to study
		s.contest = nil
		for _, name := range []string{"PB", "PW", "TM", "OT"} {
			s.root().Set(name)
		}
	}
	node := s.node()
	err := s.setUp(change)
	if node == s.node() { // what was found there is of another position
		s.forget()
		s.count = nil
	}
	return err
}

// mark puts a shape or the next free letter on a point, or takes away one of that kind.
func (s *Session) mark(a action) error {
	node, size, point := s.node(), s.game.Position().Size, sgf.FormatPoint(a.Point)
	if !size.Contains(a.Point) {
		return goban.ErrOffBoard
	} else if a.Name != "LB" && !slices.Contains(shapeNames, a.Name) {
		return fmt.Errorf("there is no mark %.40q", a.Name)
	}
	labels := slices.DeleteFunc(slices.Clone(node.Values("LB")), func(l string) bool { return strings.HasPrefix(l, point+":") })
	was := map[string]bool{"LB": len(labels) < len(node.Values("LB"))}
	for _, name := range shapeNames {
		was[name] = erase(node, name, size, a.Point)
	}
	if node.Set("LB", labels...); was[a.Name] {
		return nil
	} else if a.Name != "LB" {
		node.Add(a.Name, point)
		return nil
	}
	for letter := 'A'; letter <= 'Z'; letter++ {
		if suffix := ":" + string(letter); !slices.ContainsFunc(labels, func(l string) bool { return strings.HasSuffix(l, suffix) }) {
			node.Add("LB", point+suffix)
			return nil
		}
	}
	return errors.New("every letter is on the board")
}

// setText sets a property, or removes it if the text is blank.
func setText(node *sgf.Node, name, text string) {
	if text = strings.TrimSpace(text); text == "" {
		node.Set(name)
	} else {
		node.Set(name, text)
	}
}

func (s *Session) comment(a action) error {
	if a.Place != s.place {
		return errStale
	}
	setText(s.node(), "C", a.Text)
	return nil
}

// rename sets a player's name.
func (s *Session) rename(a action) error {
	color, err := goban.ParseColor(a.Color)
	if err == nil {
		setText(s.root(), "P"+color.Letter(), a.Text)
	}
	return err
}
