package seat

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gkekit/gkekit/goban"
)

// Person seats someone who answers prompts, a line each. It asks again after a
// mistake. Show them the board with Seat.Watch.
func Person(in io.Reader, prompts io.Writer) Occupant { return person{bufio.NewScanner(in), prompts} }

const (
	moveHelp = `  D4       Play in column D, row 4. There is no column I. X is Black, and O is White.
  pass     When both pass, the game is counted.
  resign   Give the game up.
  Ctrl-C   Leave. The game stays in the room, and the same command goes on with it.`
	countHelp = `  D4 Q16   The groups with stones at D4 and Q16 are dead, and all others live.
  Enter    All stones live.`
)

type person struct {
	in      *bufio.Scanner
	prompts io.Writer
}

func (person) Name() string                                  { return "" }
func (person) Prepare(context.Context, goban.Position) error { return nil }

func (h person) Move(ctx context.Context, p goban.Position) (m goban.Move, err error) {
	prompt := fmt.Sprintf("%v to move (a vertex, pass, resign or help): ", p.Next())
	err = h.ask(ctx, p, prompt, moveHelp, func(board *goban.Board, line string) (err error) {
		if m, err = p.Size.ParseMove(p.Next(), line); err != nil || m.Kind == goban.Resign {
			return err
		}
		return board.Play(m)
	})
	return m, err
}

func (h person) Count(ctx context.Context, p goban.Position) (score float64, dead []goban.Point, err error) {
	const prompt = "Both passed. Name a stone of each dead group, or press Enter for none: "
	err = h.ask(ctx, p, prompt, countHelp, func(board *goban.Board, line string) (err error) {
		dead, err = parseGroups(board, line)
		score = board.Score(dead)
		return err
	})
	return score, dead, err
}

func parseGroups(board *goban.Board, line string) ([]goban.Point, error) {
	var all []goban.Point
	for word := range strings.FieldsSeq(strings.ReplaceAll(line, ",", " ")) {
		p, err := board.Size().ParseVertex(word)
		if err != nil {
			return nil, err
		}
		stones, _ := board.Group(p)
		if stones == nil {
			return nil, fmt.Errorf("there is no stone at %s", word)
		}
		if !slices.Contains(all, p) {
			all = append(all, stones...)
		}
	}
	return all, nil
}

// ask prompts until take accepts a line.
func (h person) ask(ctx context.Context, p goban.Position, prompt, help string, take func(*goban.Board, string) error) error {
	board, err := goban.NewBoard(p)
	if err != nil {
		return err
	}
	for {
		fmt.Fprint(h.prompts, prompt)
		line, err := h.readLine(ctx)
		if err != nil {
			fmt.Fprintln(h.prompts)
			return err
		}
		if strings.EqualFold(line, "help") || line == "?" {
			fmt.Fprintln(h.prompts, help)
		} else if err = take(board, line); err != nil {
			fmt.Fprintln(h.prompts, err)
		} else {
			return nil
		}
	}
}

// readLine leaves a goroutine reading if ctx ends: a terminal cannot be
// interrupted on every system.
func (h person) readLine(ctx context.Context) (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- h.in.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok {
			return "", cmp.Or(h.in.Err(), errors.New("the input ended before the game did"))
		}
	}
	return strings.TrimSpace(strings.TrimPrefix(h.in.Text(), "\uFEFF")), nil
}
