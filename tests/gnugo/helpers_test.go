package gnugo

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
)

func library(t testing.TB, target toolchain.Target) string {
	t.Helper()
	return kittest.Engine(t, target, "gnulink")
}

// spawn starts a library in a process of its own.
func spawn(t testing.TB, path string) *host.Engine {
	t.Helper()
	engine, err := host.Spawn(path)
	require.NoError(t, err)
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

// gnulink starts the library of a target at a level.
func gnulink(t testing.TB, target toolchain.Target, level int) *host.Engine {
	t.Helper()
	engine := spawn(t, library(t, target))
	require.NoError(t, engine.SetOption("level", strconv.Itoa(level)))
	return engine
}

func run(t testing.TB, engine *host.Engine, request gkeabi.Request) host.Result {
	t.Helper()
	result, err := engine.Run(t.Context(), request, nil)
	require.NoError(t, err)
	return result
}

func verdictOf(p goban.Position, result host.Result) verdict {
	return verdict{strings.ToUpper(p.Size.MoveName(result.Move)), result.Nodes}
}

func analyze(t testing.TB, engine *host.Engine, p goban.Position) verdict {
	t.Helper()
	return verdictOf(p, run(t, engine, gkeabi.Request{Kind: gkeabi.KindAnalyze, Position: p}))
}

// replay returns the positions at which one of GNU Go's benchmarks asks for a move.
func replay(t testing.TB, name string) []goban.Position {
	t.Helper()
	source, err := gnugo.Source(t.Context())
	require.NoError(t, err)
	script, err := os.ReadFile(filepath.Join(source, "regression", "benchmark", name+".gtp"))
	require.NoError(t, err)

	var p goban.Position
	var questions []goban.Position
	for line := range strings.Lines(string(script)) {
		words := strings.Fields(line)
		switch {
		case len(words) < 2:
		case words[0] == "boardsize":
			p.Size.Width, err = strconv.Atoi(words[1])
			p.Size.Height = p.Size.Width
		case words[0] == "komi":
			p.Komi, err = strconv.ParseFloat(words[1], 64)
		case words[0] == "play":
			p = p.With(move(t, p.Size, words[1], words[2]))
		case words[1] == "reg_genmove":
			p.ToMove, err = goban.ParseColor(words[2])
			questions = append(questions, p)
		}
		require.NoError(t, err, line)
	}
	require.NotEmpty(t, questions)
	return questions
}

func move(t testing.TB, size goban.Size, color, vertex string) goban.Move {
	t.Helper()
	c, err := goban.ParseColor(color)
	require.NoError(t, err)
	m, err := size.ParseMove(c, vertex)
	require.NoError(t, err)
	return m
}

// diagram sets up a square board from rows of X, O and dots.
func diagram(text string) goban.Position {
	rows := strings.Fields(text)
	p := goban.Position{Size: goban.Square(len(rows))}
	for point := range p.Size.Points() {
		if color := goban.Color(strings.IndexByte(".XO", rows[point.Y][point.X])); color != goban.Empty {
			p.Moves = append(p.Moves, color.Setup(point))
		}
	}
	return p
}

func requireLegal(t testing.TB, p goban.Position, m goban.Move) {
	t.Helper()
	board, err := goban.NewBoard(p)
	require.NoError(t, err)
	require.Equal(t, p.Next(), m.Color)
	require.True(t, board.Legal(m), "%s on\n%v", p.Size.MoveName(m), board)
}
