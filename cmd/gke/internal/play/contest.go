package play

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/sgfclock"
)

// engineMargin is how far the engine may exceed its clock, for the way there and back.
const engineMargin = time.Second

// A contest is a game that is being played, or was. It is the start of the
// record's main line. Its exported fields are saved.
type contest struct {
	Engine   goban.Color                 `json:"engine"` // Empty if people play both sides
	Name     string                      `json:"name"`   // the engine's, at its last move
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

const rankOption = "rank"

// settings are the answers of the dialog for a new game.
type settings struct {
	Name     string  `json:"name"` // the person's
	Size     string  `json:"size"`
	Color    string  `json:"color"` // the person's, or empty for both
	Rank     string  `json:"rank"`  // the engine's option, or empty to leave that alone
	Handicap int     `json:"handicap"`
	Komi     float64 `json:"komi"`
	Rules    string  `json:"rules"`
	Seconds  float64 `json:"seconds"` // for each of the engine's moves
	Clock    string  `json:"clock"`
	FromHere bool    `json:"fromHere"` // start at the position on the board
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

func title(engine host.Info) string { return strings.TrimSpace(engine.Name + " " + engine.Version) }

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
		c.Engine, c.Name = person.Opponent(), title(engine)
		root.Set("P"+c.Engine.Letter(), title(engine))
		if o, _ := engine.Option(rankOption); s.Rank != "" && s.Rank != o.Default {
			root.Set(c.Engine.Letter()+"R", s.Rank)
		}
		setText(root, "P"+person.Letter(), s.Name)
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
		sgfclock.SetRule(root, rule)
	}
	c.Depth = len(root.MainLine()) - 1
	return c, root, c.attach(root)
}

// attach finds the game in its record, and checks what came from a file.
func (c *contest) attach(root *sgf.Node) (err error) {
	line := root.MainLine()
	if c.Depth < 0 || c.Depth >= len(line) || c.Engine > goban.White ||
		len(c.Clocks) > 0 && (len(c.Clocks) != 2 || c.Clocks[goban.Black] == nil || c.Clocks[goban.White] == nil) {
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
		sgfclock.SetLeft(node, m.Color, clock.Rule, clock.Reading())
	}
	c.path, c.Depth = append(slices.Clip(c.path), node), c.Depth+1
	c.Used, c.started = 0, time.Time{}
	return nil
}

// credit names the engine that has made the last move, if another began the game.
func (c *contest) credit(engine string) {
	property := "P" + c.Engine.Letter()
	if c.Name == "" { // a game of the first release
		c.Name = c.path[0].Get(property)
	}
	if c.Name != engine {
		c.head().AddComment(engine + " takes over from " + c.Name + ".")
		c.path[0].Set(property, engine)
		c.Name = engine
	}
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

// undo takes back any result, and the moves since it was last a person's turn,
// with the time that they took. It returns the function that puts all that back.
func (c *contest) undo() (restore func(), err error) {
	depth := c.undoDepth()
	if depth < 0 {
		return nil, errors.New("there is no move to take back")
	}
	c.run(false)
	root, parent := c.path[0], c.path[depth]
	before, result, children := *c, root.Values("RE"), slices.Clone(parent.Children)
	if depth < c.Depth {
		if parent.Children[0] = new(sgf.Node); len(parent.Children) == 1 {
			parent.Children = nil
		}
	}
	root.Set("RE")
	c.Clocks = maps.Clone(c.Clocks)
	for color, clock := range c.Clocks {
		c.Clocks[color] = &host.Clock{Rule: clock.Rule, Left: sgfclock.Left(c.path[:depth+1], color, clock.Rule), Margin: clock.Margin}
	}
	c.Depth, c.Count, c.Used = depth, nil, 0
	return func() {
		*c, parent.Children = before, children
		root.Set("RE", result...)
	}, c.attach(root)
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
