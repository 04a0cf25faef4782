package gtpserver

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// The most that a gke request can carry.
const (
	maxMoves = 65536
	maxKomi  = 1000
)

// A game lives in the server alone, so it outlasts any engine.
type game struct {
	position goban.Position
	resigned bool // by the engine, in this position
	// What has been worked out for this position so far.
	played  *goban.Board
	answers map[gkeabi.Kind]host.Result
}

func (g *game) set(position goban.Position) { *g = game{position: position} }

func (g *game) board() *goban.Board {
	if g.played == nil {
		var err error
		if g.played, err = goban.NewBoard(g.position); err != nil {
			panic(err) // each step was checked as it came
		}
	}
	return g.played
}

func (g *game) add(move goban.Move) error {
	if len(g.position.Moves) >= maxMoves {
		return fmt.Errorf("the game has reached the limit of %d moves", maxMoves)
	}
	if g.board().Play(move) != nil {
		return errIllegalMove
	}
	g.position.Moves, g.position.ToMove, g.answers = append(g.position.Moves, move), goban.Empty, nil
	return nil
}

func (s *server) newGame(size goban.Size) {
	s.set(goban.Position{Size: size, Rules: s.position.Rules, Komi: s.position.Komi})
	s.gameSeed = rand.Uint32()
	s.resetClocks()
}

func (s *server) checkSize(size goban.Size) error {
	if min(size.Width, size.Height) < s.info.MinSize || max(size.Width, size.Height) > s.info.MaxSize {
		return fmt.Errorf("the board is %v, and the engine takes sides of %d to %d", size, s.info.MinSize, s.info.MaxSize)
	}
	if size.Width != size.Height && !s.has(gkeabi.FeatureRectangular) {
		return fmt.Errorf("the board is %v, and the engine takes only square ones", size)
	}
	return size.Validate()
}

// boardSize takes one side or, as Lizzie sends them, both.
func (s *server) boardSize(_ context.Context, c *call) (string, error) {
	if len(c.Args) > 2 {
		return "", errors.New("syntax error: a board has two sides")
	}
	width, err := parseCount(c.Args[0])
	if err != nil {
		return "", err
	}
	height, err := parseCount(c.Args[len(c.Args)-1])
	if err != nil {
		return "", err
	}
	size := goban.Size{Width: width, Height: height}
	if s.checkSize(size) != nil {
		return "", errSize
	}
	s.newGame(size)
	return "", nil
}

func (s *server) clearBoard(context.Context, *call) (string, error) {
	s.newGame(s.position.Size)
	return "", nil
}

func (s *server) komi(_ context.Context, c *call) (string, error) {
	komi, err := parseNumber(c.Args[0])
	if err != nil {
		return "", err
	} else if math.Abs(komi) > maxKomi {
		return "", fmt.Errorf("komi must be from %d to %d", -maxKomi, maxKomi)
	}
	s.position.Komi = komi
	s.set(s.position)
	return "", nil
}

func (s *server) rules(_ context.Context, c *call) (string, error) {
	rules, err := goban.ParseRules(c.Args[0])
	if err != nil {
		return "", err
	}
	s.position.Rules = rules
	s.set(s.position)
	return "", nil
}

func (s *server) play(_ context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	move, err := s.position.Size.ParseMove(color, c.Args[1])
	if errors.Is(err, goban.ErrOffBoard) {
		return "", errIllegalMove
	} else if err != nil {
		return "", syntaxError(err)
	}
	return "", s.add(move)
}

func (s *server) undo(context.Context, *call) (string, error) {
	position, last := s.position, len(s.position.Moves)-1
	if last < 0 || position.Moves[last].Kind == goban.Setup {
		return "", errUndo
	}
	position.ToMove, position.Moves = position.Moves[last].Color, position.Moves[:last]
	s.set(position)
	return "", nil
}

func (s *server) showBoard(context.Context, *call) (string, error) {
	prisoners := s.board().Prisoners()
	return fmt.Sprintf("\n%v%v to move. Komi %v. Black (X) has captured %d, White (O) %d.",
		s.board(), s.position.Next(), s.position.Komi, prisoners.ByBlack, prisoners.ByWhite), nil
}

// loadSGF replies with the record's warnings, which have no other way out.
func (s *server) loadSGF(_ context.Context, c *call) (string, error) {
	path, move := fileAndMove(c)
	file, err := sgf.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	position, err := s.positionBefore(file.Games[0], move)
	if err != nil {
		return "", fmt.Errorf("cannot load file: %s: %w", path, err)
	}
	s.set(position)
	s.resetClocks()
	var warnings []string
	for _, warning := range file.Warnings {
		warnings = append(warnings, "warning: "+warning.Error())
	}
	return strings.Join(warnings, "\n"), nil
}

// fileAndMove takes the file's name from the line as it was sent, since it may
// hold spaces. The move is 0 if none is named.
func fileAndMove(c *call) (path string, move int) {
	line, _, _ := strings.Cut(c.line, "#")
	_, path, _ = strings.Cut(line, c.Name)
	path = strings.TrimSpace(path)
	last := c.Args[len(c.Args)-1]
	if n, err := parseCount(last); err == nil && len(c.Args) > 1 {
		if _, err := os.Stat(path); err != nil {
			path, move = strings.TrimSpace(strings.TrimSuffix(path, last)), max(n, 1)
		}
	}
	if len(path) > 2 && path[0] == '"' && path[len(path)-1] == '"' {
		path = path[1 : len(path)-1]
	}
	return path, move
}

// positionBefore returns the position before a move, or with no such move the last.
func (s *server) positionBefore(record *sgf.Node, move int) (goban.Position, error) {
	moves := sgf.End
	if 0 < move && move <= record.Moves() {
		moves = move - 1
	}
	position, err := record.Position(moves)
	if err != nil {
		return position, err
	}
	if !slices.ContainsFunc(record.MainLine(), func(n *sgf.Node) bool { return n.Get("RU") != "" }) {
		position.Rules = s.position.Rules
	}
	return position, s.checkSize(position.Size)
}
