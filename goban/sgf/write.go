package sgf

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/gkekit/gkekit/goban"
)

// New returns a game that leads to p. Opening setup stones stand in the root,
// and each play or pass has a node. SGF has no place for p.Prisoners.
func New(p goban.Position) *Node {
	root := &Node{}
	root.Set("GM", "1")
	root.Set("FF", "4")
	root.Set("CA", "UTF-8")
	size := strconv.Itoa(p.Size.Width)
	if p.Size.Height != p.Size.Width {
		size += ":" + strconv.Itoa(p.Size.Height)
	}
	root.Set("SZ", size)
	root.Set("KM", formatNumber(p.Komi))
	root.Set("RU", rulesName(p.Rules))
	if meantKomi(p.Komi, 0.5) != p.Komi {
		root.Set("AP", ourName)
	}
	if p.Handicap >= 2 {
		root.Set("HA", strconv.Itoa(p.Handicap))
	} else if p.ImpliedHandicap() > 0 {
		root.Set("HA", "0") // or a reader would find one
	}
	last := root.extend(root, p.Moves)
	if p.ToMove != goban.Empty {
		if last.IsMove() {
			last = last.newChild() // PL is setup, which may not share a node with a move
		}
		last.Set("PL", p.ToMove.String()[:1])
	}
	return root
}

// SetTerritory marks a map of territory on a node, from which viewers show the
// dead stones too. It leaves a node alone that has such marks.
func (n *Node) SetTerritory(size goban.Size, territory []goban.Color) {
	if n.find("TB") != nil || n.find("TW") != nil {
		return
	}
	for i, owner := range territory {
		if owner != goban.Empty {
			n.Add("T"+owner.Letter(), FormatPoint(size.Point(i)))
		}
	}
}

// Append adds moves below n, and returns their last node. If n has children,
// they become its last variation. A resignation is not a move, and is left out.
func (n *Node) Append(moves ...goban.Move) *Node { return n.extend(nil, moves) }

// extend is Append with a node that may take the first setup stones.
func (n *Node) extend(setup *Node, moves []goban.Move) *Node {
	placed := map[goban.Point]bool{} // in setup, which may name a point only once
	for _, m := range moves {
		switch m.Kind {
		case goban.Setup:
			if setup == nil || placed[m.Point] {
				n = n.newChild()
				setup = n
				clear(placed)
			}
			placed[m.Point] = true
			setup.Add(setupNames[m.Color], FormatPoint(m.Point))
		case goban.Play:
			n, setup = n.newChild(), nil
			n.Set(m.Color.String()[:1], FormatPoint(m.Point))
		case goban.Pass:
			n, setup = n.newChild(), nil
			n.Set(m.Color.String()[:1], "")
		}
	}
	return n
}

// Marshal writes the file's games as [Marshal] does, and keeps the text that stood
// around them, such as a mail's header.
func (f *File) Marshal() (data []byte) {
	for _, game := range f.Games {
		around := cmp.Or(game.source, &source{})
		data = append(append(append(data, around.before...), Marshal(game)...), around.after...)
	}
	return data
}

// Marshal writes games as an SGF file in UTF-8, which each root declares.
func Marshal(games ...*Node) []byte {
	var w writer
	for _, game := range games {
		if game.source != nil && game.source.damage != nil {
			w.WriteString(game.source.text)
			w.lineStart = w.Len()
			continue
		}
		root := Node{Children: game.Children, props: append([]property(nil), game.props...)}
		root.Set("CA", "UTF-8")
		// A nil stands for the ")" of a branch. No recursion: trees may be deep.
		for todo := []*Node{&root}; len(todo) > 0; {
			n := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			if n == nil {
				w.WriteByte(')')
				continue
			}
			w.newLine()
			w.WriteByte('(')
			for w.node(n); len(n.Children) == 1; w.node(n) {
				n = n.Children[0]
			}
			todo = append(todo, nil)
			for i := range n.Children {
				todo = append(todo, n.Children[len(n.Children)-1-i])
			}
		}
		w.newLine()
	}
	return w.Bytes()
}

// A writer breaks long lines, though never inside a value.
type writer struct {
	bytes.Buffer
	lineStart int
}

func (w *writer) newLine() {
	if w.Len() > w.lineStart {
		w.WriteByte('\n')
		w.lineStart = w.Len()
	}
}

func (w *writer) wrap() {
	if w.Len()-w.lineStart >= 72 {
		w.newLine()
	}
}

func (w *writer) node(n *Node) {
	w.wrap()
	w.WriteByte(';')
	for i, p := range n.props {
		for j, value := range p.values {
			if i+j > 0 {
				w.wrap()
			}
			if j == 0 {
				w.WriteString(p.name)
			}
			w.WriteByte('[')
			w.WriteString(value)
			w.WriteByte(']')
		}
	}
}
