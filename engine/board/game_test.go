package board_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/goban"
)

// diagram reads rows with white space between them: X is black and O is white.
func diagram(t testing.TB, drawing string) *board.Game {
	rows := strings.Fields(strings.ToUpper(drawing))
	p := goban.Position{Size: goban.Size{Width: len(rows[0]), Height: len(rows)}}
	for q := range p.Size.Points() {
		if i := strings.IndexByte("XO", rows[q.Y][q.X]); i >= 0 {
			p.Moves = append(p.Moves, goban.Color(i+1).Setup(q))
		}
	}
	g, err := board.NewGame(p)
	require.NoError(t, err)
	return g
}

func at(x, y int) board.Point { return board.From(goban.Point{X: x, Y: y}) }

// Tiny boards repeat themselves all the time, which puts superko to the test.
func TestGameAgreesWithGoban(t *testing.T) {
	var random board.Rand
	superkos := 0
	for i := range 120 {
		p := goban.Position{
			Size:  goban.Size{Width: 2 + i%3, Height: 2 + i%4},
			Rules: goban.Rules{Ko: goban.KoRule(random.Below(3)), Suicide: random.Below(2) == 0},
		}
		slow, err := goban.NewBoard(p)
		require.NoError(t, err)
		g, err := board.NewGame(p)
		require.NoError(t, err)
		hashes, before := map[string]uint64{}, []string{}
		for range 80 {
			legal := []board.Point{board.Pass}
			for q := range board.Points(p.Size) {
				if slow.At(q.Goban()) != g.At(q) || slow.Legal(q.Move(g.ToMove)) != g.Legal(q) {
					t.Fatalf("%+v differs at %v of\n%v", p, q.Goban(), slow)
				}
				if g.Legal(q) {
					legal = append(legal, q)
				} else if g.At(q) == goban.Empty && g.Board.Legal(q) {
					superkos++
				}
			}
			require.Equal(t, slow.Prisoners(), g.Prisoners)
			var owners board.Map
			g.Surrounded(&owners)
			for i, owner := range slow.Territory(nil) {
				if q := board.From(p.Size.Point(i)); owners[q] != owner|g.At(q) {
					t.Fatalf("the owner of %v differs in\n%v", q.Goban(), slow)
				}
			}
			if hash, seen := hashes[slow.String()]; seen {
				require.Equal(t, hash, g.Hash())
			}
			hashes[slow.String()], before = g.Hash(), append(before, draw(&g.Board))
			for ago := range min(len(before), 3) {
				require.Equal(t, before[len(before)-1-ago], draw(g.Earlier(ago)))
			}

			move := legal[random.Below(uint32(len(legal)))]
			p = p.With(move.Move(g.ToMove))
			require.NoError(t, slow.Play(move.Move(g.ToMove)))
			g.Play(move)
			copied := new(board.Game)
			copied.CopyFrom(g)
			g = copied
		}
		replayed, err := board.NewGame(p)
		require.NoError(t, err)
		assert.Equal(t, g.Turns(), replayed.Turns())
		assert.Equal(t, p.Passes(), g.Passes())
		distinct := map[uint64]bool{}
		for _, hash := range hashes {
			distinct[hash] = true
		}
		assert.Len(t, distinct, len(hashes))
	}
	assert.Greater(t, superkos, 100)
}

func draw(b *board.Board) string {
	return b.Size.Draw(func(p goban.Point) string { return string(".XO"[b.At(board.From(p))]) })
}

func TestNewGameTakesARecordAsItIs(t *testing.T) {
	a, b, c := goban.Point{}, goban.Point{X: 1}, goban.Point{Y: 1}
	p := goban.Position{Size: goban.Square(3), Rules: goban.AGA, Komi: 0.5, Handicap: 2, Moves: []goban.Move{
		goban.Black.Play(b), goban.Black.Play(c), goban.White.Play(a), goban.Empty.Setup(b), goban.White.Play(a),
	}}
	g, err := board.NewGame(p)
	require.NoError(t, err)
	assert.Equal(t, diagram(t, "O.. X.. ...").Hash(), g.Hash())
	assert.Equal(t, goban.Prisoners{ByBlack: 1}, g.Prisoners)
	assert.Equal(t, 1.5, g.AreaKomi())
	assert.Len(t, g.Turns(), 1)
	assert.Nil(t, g.Earlier(2))

	_, err = board.NewGame(p.With(goban.Black.Play(a)))
	assert.ErrorIs(t, err, goban.ErrOccupied)
	_, err = board.NewGame(goban.Position{})
	assert.Error(t, err)
}

func TestAGameDoesNotAllocate(t *testing.T) {
	start, g := diagram(t, strings.Repeat("......... ", 9)), new(board.Game)
	start.Rules = goban.TrompTaylor
	var ladders board.Ladders
	var owners board.Map
	assert.Zero(t, testing.AllocsPerRun(2, func() {
		var random board.Rand
		for g.CopyFrom(start); len(g.Turns()) < 100; {
			p := randomMove(&g.Board, &random)
			if !g.Legal(p) {
				p = board.Pass
			}
			g.Play(p)
			ladders.Caught(&g.Board, at(4, 4))
			g.Area(&owners, true)
		}
	}))
}

func TestSymmetries(t *testing.T) {
	size, images := goban.Size{Width: 7, Height: 4}, map[board.Point]bool{}
	for s := range board.Symmetry(board.Symmetries) {
		turned := map[board.Point]bool{}
		for p := range board.Points(size) {
			require.True(t, s.Size(size).Contains(s.Apply(p, size).Goban()))
			turned[s.Apply(p, size)] = true
		}
		assert.Len(t, turned, size.Area())
		assert.Equal(t, board.Pass, s.Apply(board.Pass, size))
		images[s.Apply(at(0, 1), goban.Square(9))] = true
	}
	assert.Len(t, images, board.Symmetries)
}

func TestLadders(t *testing.T) {
	const ladder = "....... ..X.... .XO.... .X..... ....... ....... ......."
	var l board.Ladders
	g := diagram(t, ladder)
	caught, ataris := l.Caught(&g.Board, at(2, 2))
	assert.True(t, caught)
	assert.Equal(t, [2]board.Point{at(3, 2)}, ataris)
	g.Play(at(3, 2))
	caught, _ = l.Caught(&g.Board, at(2, 2))
	assert.True(t, caught, "in atari")

	for name, drawing := range map[string]string{
		"a breaker":       "....... ..X.... .XOX... .X..... ....... ....OO. .......",
		"a capture":       "..O.... .OXO... .XOX... .X..... ....... ....... .......",
		"three liberties": "....... ....... .XO.... ....... ....... ....... .......",
	} {
		caught, _ = l.Caught(&diagram(t, drawing).Board, at(2, 2))
		assert.False(t, caught, name)
	}
}

func TestFates(t *testing.T) {
	var l board.Ladders
	for name, c := range map[string]struct {
		drawing string
		chain   board.Point
		want    board.Fate
	}{
		"a ladder":              {"....... ..XX... .XO.... ..X.... ....... ....... .......", at(2, 2), board.Caught},
		"a ladder breaker":      {"....... ..XX... .XO.... ..X.... ....... .....O. .......", at(2, 2), board.Escapes},
		"capture of a neighbor": {".OX.. OXOOX ..XX. ..... .....", at(2, 1), board.Escapes},
		"a snapback":            {"XO.XOX XOOOOX XXXXXX ...... ......", at(4, 0), board.Caught},
		"a ko":                  {"X.XOX. .XOOX. .X.X.. ..X...", at(3, 0), board.Unclear},
	} {
		assert.Equal(t, c.want, l.Fate(&diagram(t, c.drawing).Board, c.chain), name)
	}
}

func TestALadderAcrossTheLargestBoard(t *testing.T) {
	var b board.Board
	var l board.Ladders
	b.Reset(goban.Square(goban.MaxSize))
	runner := at(2, 2)
	for _, p := range []board.Point{runner - 1, runner, runner - board.Stride, board.Pass, runner - board.Stride + 1} {
		b.Play(p)
	}
	assert.Equal(t, board.Caught, l.Fate(&b, runner))
	assert.Zero(t, testing.AllocsPerRun(5, func() { l.Fate(&b, runner) }))
	b.Play(at(22, 22))
	assert.Equal(t, board.Escapes, l.Fate(&b, runner))
}

func TestAreas(t *testing.T) {
	for _, c := range []struct {
		drawing, passAlive, area string
		suicide                  bool
	}{
		{".X.X.O. XXXX.OO", "XXXX... XXXX...", "XXXX.OO XXXX.OO", false},
		{".X.OX.. XXXXX..", "XXXXX.. XXXXX..", "XXXXXXX XXXXXXX", false},
		// The eye in the corner is false.
		{".X.X.O X.XX.O ..X..O", "...... ...... ......", "XXXX.O XXXX.O XXX..O", false},
		// By suicide White could empty the corner, and then fill all of Black's liberties.
		{"O.X.X... .OXXX... XXX.....", "XXXXX... XXXXX... XXX.....", "XXXXXXXX XXXXXXXX XXXXXXXX", false},
		{"O.X.X... .OXXX... XXX.....", "........ ........ ........", "O.XXXXXX .OXXXXXX XXXXXXXX", true},
	} {
		g := diagram(t, c.drawing)
		var passAlive, area board.Map
		g.PassAlive(&passAlive, c.suicide)
		g.Area(&area, c.suicide)
		for _, pair := range []struct {
			want string
			got  *board.Map
		}{{c.passAlive, &passAlive}, {c.area, &area}} {
			got := ""
			for p := range board.Points(g.Size) {
				got += string(".XO"[pair.got[p]])
			}
			assert.Equal(t, strings.ReplaceAll(pair.want, " ", ""), got, c.drawing)
		}
	}
}

// What is pass-alive survives any number of moves by the opponent.
func TestPassAliveStonesCannotBeCaptured(t *testing.T) {
	var random board.Rand
	proven := 0
	for i := range 60 {
		g, err := board.NewGame(goban.Position{Size: goban.Square(6), Rules: goban.Rules{Suicide: i%2 == 0}})
		require.NoError(t, err)
		for range 30 + i {
			g.Play(randomMove(&g.Board, &random))
		}
		var owners board.Map
		g.PassAlive(&owners, g.Rules.Suicide)
		start, passer := g.Board, board.Other(g.ToMove)
		for range 300 {
			if p := g.Empties()[random.Below(uint32(len(g.Empties())))]; g.Legal(p) {
				g.Play(p)
				g.Play(board.Pass)
			}
		}
		for p := range board.Points(g.Size) {
			if owners[p] == passer && start.At(p) == passer {
				proven++
				require.Equal(t, passer, g.At(p), "%v of\n%s", p.Goban(), draw(&start))
			}
		}
	}
	assert.Greater(t, proven, 100)
}
