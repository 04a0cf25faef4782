package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// A position is a turn of a game: something to learn from.
type position struct {
	game *record
	turn int
}

// readPositions returns the positions of games files. Those of every twentieth
// game are held out, to judge the learning by.
func readPositions(paths []string) (training, validation []position, err error) {
	for _, path := range paths {
		games, err := readGames(path)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
		for i, game := range games {
			into := &training
			if i%20 == 19 {
				into = &validation
			}
			for turn := range game.Turns {
				*into = append(*into, position{game, turn})
			}
		}
	}
	if len(training) == 0 {
		return nil, nil, errors.New("no games to learn from")
	}
	return training, validation, nil
}

func readGames(path string) (games []*record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		game := new(record)
		if err := decoder.Decode(game); errors.Is(err, io.EOF) {
			return games, nil
		} else if err != nil {
			return nil, err
		}
		if err := game.check(); err != nil {
			return nil, fmt.Errorf("game %d: %w", len(games)+1, err)
		}
		games = append(games, game)
	}
}

func (r *record) check() error {
	size := goban.Square(r.Size)
	b, err := goban.NewBoard(goban.Position{Size: size})
	for i, c := 0, goban.Black; i < len(r.Turns) && err == nil; i, c = i+1, c.Opponent() {
		err = b.Play(pointOf(size, r.Turns[i].Played).Move(c))
	}
	return err
}

// A sample is a position set up on a board.
type sample struct {
	board  board.Board
	liked  [board.Span]float32
	owners [board.Span]float32
	empty  [goban.MaxSize + 1]*board.Board
}

// set replays a position, turned or mirrored at random.
func (s *sample) set(p position, random *rand.Rand) {
	n, symmetry := p.game.Size, random.IntN(8)
	size := goban.Square(n)
	place := func(index int) board.Point {
		if pointOf(size, index) == board.Pass {
			return board.Pass
		}
		q := size.Point(index)
		for range symmetry % 4 {
			q = goban.Point{X: n - 1 - q.Y, Y: q.X}
		}
		if symmetry >= 4 {
			q.X = n - 1 - q.X
		}
		return board.From(q)
	}
	if s.empty[n] == nil {
		s.empty[n] = new(board.Board)
		s.empty[n].Reset(size)
	}
	s.board.CopyFrom(s.empty[n])
	for _, t := range p.game.Turns[:p.turn] {
		s.board.Play(place(t.Played))
	}
	clear(s.liked[:])
	for index, chance := range p.game.Turns[p.turn].Liked {
		s.liked[place(index)] = chance
	}
	for index, owner := range p.game.Turns[p.turn].Owners {
		s.owners[place(index)] = float32(owner) / 100
	}
}
