package play

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// engineMargin is how far the engine may exceed its clock, for the way there and back.
const engineMargin = time.Second

// A contest is a game that is being played, or was. It is the start of the
// record's main line. Its exported fields are saved.
type contest struct {
	Engine   goban.Color                 `json:"engine"` // Empty if people play both sides
	MoveTime time.Duration               `json:"move_time"`
	Clocks   map[goban.Color]*host.Clock `json:"clocks"`
	Used     time.Duration               `json:"used"`  // on this move, before the clock was last started
	Depth    int                         `json:"depth"` // of its last node
	Count    *count                      `json:"count"` // after two passes

	path    []*sgf.Node
	game    *goban.Game
	started time.Time // zero while the clock stands
}

// A count is the dead stones of a position that is taken as finished.
type count struct {
	Dead  []goban.Point `json:"dead"`
	Doubt string        `json:"doubt"`
}

// settings are the answers of the dialog for a new game.
type settings struct {
	Size     string
	Color    string // the person's, or empty for both
	Handicap int
	Komi     float64
	Rules    string
	Seconds  float64 // for each of the engine's moves
	Clock    string
	FromHere bool // start at the position on the board
}

func (s settings) position() (p goban.Position, err error) {
	if p.Size, err = goban.ParseSize(s.Size); err != nil {
		return p, err
	}
	if p.Rules, err = goban.ParseRules(s.Rules); err != nil {
		return p, err
	}
	if p.Komi = s.Komi; s.Handicap != 1 { // that is only the first move
		if p, err = p.WithHandicap(s.Handicap); err != nil {
			return p, err
		}
	}
	return p, goban.ValidateKomi(p.Komi)
}

// newContest starts a game at a position, and returns it with its record's root.
func newContest(s settings, position goban.Position, engine host.Info) (*contest, *sgf.Node, error) {
	if s.Seconds < 0 || s.Seconds > 3600 {
		return nil, nil, errors.New("the time for a move must be from 0 to 3600 seconds")
	}
	c, root := &contest{MoveTime: time.Duration(s.Seconds * float64(time.Second))}, sgf.New(position)
	root.Set("DT", time.Now().Format(time.DateOnly))
	if s.Color != "" {
		person, err := goban.ParseColor(s.Color)
		if err != nil {
			return nil, nil, err
		}
		if err := engine.CheckSize(position.Size); err != nil {
			return nil, nil, err
		}
		c.Engine = person.Opponent()
		root.Set("P"+c.Engine.Letter(), strings.TrimSpace(engine.Name+" "+engine.Version))
	}
	if text := strings.TrimSpace(s.Clock); text != "" {
		rule, err := host.ParseClock(text)
		if err != nil {
			return nil, nil, err
		}
		c.Clocks = map[goban.Color]*host.Clock{goban.Black: host.NewClock(rule), goban.White: host.NewClock(rule)}
		if c.Engine != goban.Empty {
			c.Clocks[c.Engine].Margin = engineMargin
		}
		root.Set("TM", fmt.Sprint(rule.Main.Seconds()))
	}
	c.Depth = len(root.MainLine()) - 1
	return c, root, c.attach(root)
}

// attach finds the game in its record, and checks what came from a file.
func (c *contest) attach(root *sgf.Node) (err error) {
	line := root.MainLine()
	if c.Depth < 0 || c.Depth >= len(line) || c.Engine > goban.White ||
		len(c.Clocks) > 0 && (c.Clocks[goban.Black] == nil || c.Clocks[goban.White] == nil) {
		return errors.New("the saved game does not fit its record")
	}
	c.path = slices.Clip(line[:c.Depth+1])
	c.game, err = gameAt(c.path, c.Depth)
	return err
}

func (c *contest) head() *sgf.Node { return c.path[c.Depth] }

// open reports whether there is a game, and it has no result yet.
func (c *contest) open() bool { return c != nil && c.path[0].Get("RE") == "" }

func (c *contest) counting() bool { return c.open() && c.game.Position().Passes() >= 2 }

// turn returns who is to move, or Empty if nobody is.
func (c *contest) turn() goban.Color {
	if !c.open() || c.counting() {
		return goban.Empty
	}
	return c.game.Next()
}

func (c *contest) enginesTurn() bool { return c.turn() != goban.Empty && c.turn() == c.Engine }

// used returns the time that the move has taken so far.
func (c *contest) used() time.Duration {
	if c.started.IsZero() {
		return c.Used
	}
	return c.Used + time.Since(c.started)
}

// run starts or stops the clock.
func (c *contest) run(running bool) {
	if c.Used, c.started = c.used(), (time.Time{}); running {
		c.started = time.Now()
	}
}

// play makes a move, and charges a person's clock for it.
func (c *contest) play(m goban.Move) error {
	if err := c.game.Play(m); err != nil {
		return err
	} else if m.Kind == goban.Resign {
		c.end(c.game.Result())
		return nil
	}
	head := c.head()
	others, node := branches(head), new(sgf.Node).Append(m)
	if i := slices.IndexFunc(others, func(n *sgf.Node) bool { return moveOf(n, c.game.Position().Size) == m }); i >= 0 {
		node = others[i]
		others = slices.Delete(others, i, i+1)
		if len(node.Children) > 0 { // what was tried after it has not been played
			node.Children = append([]*sgf.Node{{}}, branches(node)...)
		}
	}
	head.Children = append([]*sgf.Node{node}, others...)
	if clock := c.Clocks[m.Color]; clock != nil {
		if m.Color != c.Engine {
			clock.Charge(c.used())
		}
		node.Set(m.Color.Letter()+"L", fmt.Sprintf("%.1f", clock.Reading().Main.Seconds()))
	}
	c.path, c.Depth = append(slices.Clip(c.path), node), c.Depth+1
	c.Used, c.started = 0, time.Time{}
	return nil
}

func (c *contest) end(result goban.Result) { c.path[0].Set("RE", result.String()) }

// accept ends the game by its count.
func (c *contest) accept() {
	counted := c.game.Board().Count(c.Count.Dead)
	c.head().SetTerritory(c.game.Position().Size, counted.Territory)
	c.end(goban.Counted(counted.Score))
}

// undoDepth returns the depth to which an undo leads, or -1 if there is nothing to undo.
func (c *contest) undoDepth() int {
	if !c.open() && c.game.Position().Passes() < 2 && c.game.Next() != c.Engine {
		return c.Depth // only a person's resignation, or a loss on time
	}
	for depth := c.Depth; depth > 0 && c.path[depth].IsMove(); depth-- {
		if moveOf(c.path[depth], c.game.Position().Size).Color != c.Engine {
			return depth - 1
		}
	}
	return -1
}

// undo takes back any result, and the moves since it was last a person's turn.
func (c *contest) undo() error {
	depth := c.undoDepth()
	if depth < 0 {
		return errors.New("there is no move to take back")
	}
	if parent := c.path[depth]; depth < c.Depth {
		if parent.Children[0] = new(sgf.Node); len(parent.Children) == 1 {
			parent.Children = nil
		}
	}
	c.path[0].Set("RE")
	for _, clock := range c.Clocks {
		if clock.Fallen {
			clock.Left, clock.Fallen = clock.Rule, false
		}
	}
	c.Depth, c.Count, c.Used, c.started = depth, nil, 0, time.Time{}
	return c.attach(c.path[0])
}

// toggle changes the fate of the stones that are connected to a point.
func (c *count) toggle(board *goban.Board, p goban.Point) {
	stones, _ := board.Group(p)
	if c.Doubt = ""; slices.Contains(c.Dead, p) {
		c.Dead = slices.DeleteFunc(c.Dead, func(q goban.Point) bool { return slices.Contains(stones, q) })
	} else {
		c.Dead = append(c.Dead, stones...)
	}
}
