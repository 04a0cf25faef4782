package gtpserver

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/gtp"
	"github.com/gkekit/gkekit/goban/sgf"
)

// start replaces the game. It lives in the server alone, so it outlasts any engine.
func (s *server) start(position goban.Position) error {
	game, err := goban.NewGame(position)
	if err == nil {
		s.game, s.known = game, known{}
	}
	return err
}

func (s *server) position() goban.Position { return s.game.Position() }

func (s *server) size() goban.Size { return s.game.Board().Size() }

func (s *server) newGame(size goban.Size) error {
	s.gameSeed = rand.Uint32()
	s.resetClocks()
	return s.start(goban.Position{Size: size, Rules: s.position().Rules, Komi: s.position().Komi})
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
	if s.info.CheckSize(size) != nil {
		return "", errSize
	}
	return "", s.newGame(size)
}

func (s *server) clearBoard(context.Context, *call) (string, error) {
	return "", s.newGame(s.size())
}

func (s *server) komi(_ context.Context, c *call) (string, error) {
	komi, err := parseNumber(c.Args[0])
	if err != nil {
		return "", err
	}
	position := s.position()
	position.Komi = komi
	return "", s.start(position)
}

func (s *server) rules(_ context.Context, c *call) (string, error) {
	rules, err := goban.ParseRules(c.Args[0])
	if err != nil {
		return "", err
	}
	position := s.position()
	position.Rules = rules
	return "", s.start(position)
}

// setRules takes rules in any of KataGo's forms, in which there may be spaces.
func (s *server) setRules(_ context.Context, c *call) (string, error) {
	terms, err := gtp.ParseRules(strings.Join(c.Args, " "), s.position().Rules)
	if err != nil {
		return "", err
	} else if !terms.Exact {
		return "", errors.New("a button, a group tax or Spight's ko rule is not supported")
	}
	position := s.position()
	if position.Rules = terms.Rules; terms.StatesKomi {
		position.Komi = terms.Komi
	}
	return "", s.start(position)
}

func (s *server) getRules(context.Context, *call) (string, error) {
	return gtp.FormatRules(s.position().Rules), nil
}

func (s *server) play(_ context.Context, c *call) (string, error) {
	color, err := parseColor(c.Args[0])
	if err != nil {
		return "", err
	}
	move, err := s.size().ParseMove(color, c.Args[1])
	if errors.Is(err, goban.ErrOffBoard) {
		return "", errIllegalMove
	} else if err != nil {
		return "", syntaxError(err)
	}
	if move.Kind == goban.Resign {
		return "", errIllegalMove
	}
	// Servers differ on superko and seldom say how, so a repetition is theirs to judge.
	if err = s.game.Play(move); errors.Is(err, goban.ErrKo) && move != s.game.Board().Ko() {
		err = s.game.Apply(move)
	}
	if err != nil && !errors.Is(err, goban.ErrTooLong) {
		return "", errIllegalMove
	}
	s.known = known{}
	return "", err
}

func (s *server) undo(context.Context, *call) (string, error) {
	if !s.game.Undo() {
		return "", errUndo
	}
	s.known = known{}
	return "", nil
}

func (s *server) showBoard(context.Context, *call) (string, error) {
	prisoners := s.game.Board().Prisoners()
	return fmt.Sprintf("\n%v%v to move. Komi %v. Black (X) has captured %d, White (O) %d.",
		s.game.Board(), s.game.Next(), s.position().Komi, prisoners.ByBlack, prisoners.ByWhite), nil
}

// loadSGF replies with the record's warnings, which have no other way out.
func (s *server) loadSGF(_ context.Context, c *call) (string, error) {
	path, move := fileAndMove(c)
	file, err := sgf.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("cannot load file: %w", err)
	}
	index, skipped := file.FirstGame()
	record := file.Games[index]
	moves, impossible := record.Playable()
	if 0 < move && move <= record.Moves() {
		moves, impossible = move-1, nil
	}
	position, err := s.positionAfter(record, moves)
	if err != nil {
		return "", fmt.Errorf("cannot load file: %s: %w", path, err)
	}
	if err := s.start(position); err != nil {
		return "", fmt.Errorf("cannot load file: %s: %w", path, err)
	}
	s.resetClocks()
	var warnings []string
	for _, warning := range file.Warnings {
		warnings = append(warnings, "warning: "+warning.Error())
	}
	for _, warning := range []error{skipped, impossible} {
		if warning != nil {
			warnings = append(warnings, "warning: "+warning.Error())
		}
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

// positionAfter returns a record's position, under the server's rules if it names none.
func (s *server) positionAfter(record *sgf.Node, moves int) (goban.Position, error) {
	position, err := record.Position(moves)
	if err != nil {
		return position, err
	}
	if !slices.ContainsFunc(record.MainLine(), func(n *sgf.Node) bool { return n.Get("RU") != "" }) {
		position.Rules = s.position().Rules
	}
	return position, s.info.CheckSize(position.Size)
}
