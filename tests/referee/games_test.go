package referee_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/kittest"
)

// A game is a question to goban.
type game struct {
	name, rules      string
	position         goban.Position
	resigns          goban.Color
	counted, written bool
	dead             []string
	properties       map[string]string
	comments         map[int]string
}

func games(t *testing.T) (all []game) {
	ko := played(t, diagram(".XO..", "X.XO.", ".XO..", "....."), "W B3 B C3 W B3 B pass W pass")
	suicide := played(t, diagram(".XO.", "OO..", "...O", "..O."), "B A4 W pass B D1")
	file, err := sgf.ReadFile(filepath.Join(kittest.Root(), "tests", "rules", "testdata", "seki.sgf"))
	require.NoError(t, err)
	seki, err := file.Games[0].Position(sgf.End)
	require.NoError(t, err)
	// It has a prisoner, a dead stone on each side, and neutral points.
	ended := played(t, diagram("..X.O..", ".OX.O..", "..XXO..", "..XOO.X", "X.XO...", "O.XO..."), "B B1 W pass B pass")
	handicap, err := goban.Position{Size: goban.Square(7), Komi: 0.5}.WithHandicap(3)
	require.NoError(t, err)
	handicap = played(t, handicap, "W D1 B C1 W D2 B C2 W D3 B C4 W D4 B D5 W E4 B F5 W F4 B G5 W G4 B pass W A7 B pass W pass")

	for i, rules := range []string{"japanese", "chinese", "aga", "nz", "tromp-taylor"} {
		all = append(all,
			game{name: "a ko that is taken back at once", rules: rules, position: ko},
			game{name: "suicide of two stones and of one", rules: rules, position: suicide},
			game{name: "seki", rules: rules, position: seki, counted: true},
			game{name: "dead stones", rules: rules, position: ended, counted: true, dead: []string{"B5", "G3"}},
			game{name: "a handicap game", rules: rules, position: handicap, counted: true, dead: []string{"A7"}, written: true})
		for j, size := range []goban.Size{{Width: 2, Height: 2}, {Width: 3, Height: 2}, {Width: 2, Height: 4}, {Width: 5, Height: 4}} {
			p := random(t, goban.Position{Size: size, Komi: float64(j) - 1.25}, rules, uint64(10*i+j))
			all = append(all, game{name: fmt.Sprint("random steps on ", size), rules: rules, position: p, counted: j == 3})
		}
	}
	opening := played(t, goban.Position{Size: goban.Size{Width: 25, Height: 21}, Komi: 3.75}, "B U2 W pass B Z21")
	return append(all,
		game{name: "a draw", rules: "japanese", position: goban.Position{Size: goban.Square(2)}, counted: true, written: true},
		game{name: "Black resigns out of turn", rules: "chinese", position: opening, resigns: goban.Black, written: true},
		game{name: "two plays that are no handicap", rules: "aga", position: played(t, goban.Position{Size: goban.Square(9)}, "B C3 B G7"), written: true},
		game{name: "setup between moves", rules: "nz", position: opening.With(goban.Empty.Setup(goban.Point{X: 24}), goban.White.Setup(goban.Point{})), written: true},
		game{
			name: "awkward text", rules: "japanese", position: opening, resigns: goban.White, written: true,
			properties: map[string]string{"PB": `本因坊 [9p] \`, "PW": "이세돌: \"Zoë\" 🙂", "GN": "];B[aa](;)", "GC": " two\nlines ", "DT": "2024-02-29"},
			comments:   map[int]string{0: "CA[gbk] <b>&amp;</b>", 2: "ends in \\\nand goes on\n\n\\]", 3: strings.Repeat("long ", 30) + "能"},
		})
}

// diagram sets up stones, with X for Black and O for White.
func diagram(rows ...string) goban.Position {
	p := goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}, Komi: 6.5}
	for point := range p.Size.Points() {
		if color := goban.Color(strings.IndexByte(".XO", rows[point.Y][point.X])); color != goban.Empty {
			p.Moves = append(p.Moves, color.Setup(point))
		}
	}
	return p
}

// played adds moves such as "B E5 W pass".
func played(t *testing.T, p goban.Position, moves string) goban.Position {
	for words := strings.Fields(moves); len(words) > 0; words = words[2:] {
		color, err := goban.ParseColor(words[0])
		require.NoError(t, err)
		m, err := p.Size.ParseMove(color, words[1])
		require.NoError(t, err)
		p = p.With(m)
	}
	return p
}

// random mostly plays legal moves in turn, which on a small board soon repeat it. Now
// and then it passes, breaks a rule, moves out of turn or sets up a stone.
func random(t *testing.T, p goban.Position, rules string, seed uint64) goban.Position {
	p.Rules, _ = goban.ParseRules(rules)
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	for dice := rand.NewPCG(seed, 1); len(p.Moves) < 60; {
		point, roll := p.Size.Point(int(dice.Uint64()%uint64(p.Size.Area()))), dice.Uint64()%60
		m := p.Next().Play(point)
		switch {
		case roll == 0:
			m = goban.Color(dice.Uint64() % 3).Setup(point)
		case roll == 1:
			m.Color = m.Color.Opponent()
		case roll < 5:
			m = m.Color.Pass()
		case roll > 10 && !board.Legal(m):
			continue
		}
		if board.Apply(m) == nil {
			p = p.With(m)
		}
	}
	return p
}
