package match

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/host"
)

// A mind is an engine that is only a function.
type mind func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

func (m mind) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return m(ctx, job) }

func (m mind) player(features ...gkeabi.Feature) Player {
	return Player{Open: func(...host.Option) (*host.Engine, error) {
		return host.New(gkeabi.Descriptor{
			Name: "Test", Version: "1", MaxSize: 19, Features: features,
			Options: []gkeabi.Option{gkeabi.IntOption("level", 1, 1, 9, ""), gkeabi.IntOption("best_moves", 1, 1, 99, "")},
			New:     func(gkeabi.Env) (gkeabi.Engine, error) { return m, nil },
		})
	}}
}

func answers(move goban.Move) mind {
	return func(context.Context, *gkeabi.Job) (gkeabi.Report, error) { return gkeabi.Report{Move: move}, nil }
}

var (
	passes  = answers(goban.Empty.Pass())
	resigns = answers(goban.Empty.Resign())
)

// fills plays a legal point that its seed picks, and passes if there is none.
var fills mind = func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board, err := goban.NewBoard(job.Position)
	size, color := job.Position.Size, job.Position.Next()
	for i := 0; err == nil && i < size.Area(); i++ {
		p := size.Point((int(job.Seed)/(len(job.Position.Moves)+1) + i) % size.Area())
		if !board.IsEye(color, p) && board.Legal(color.Play(p)) {
			return gkeabi.Report{Move: color.Play(p), Nodes: 1}, nil
		}
	}
	return gkeabi.Report{Move: color.Pass(), Nodes: 1}, err
}

// judging returns a player that moves as m does, and calls these stones dead.
func (m mind) judging(vertices ...string) Player {
	return mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		if job.Kind != gkeabi.KindScore {
			return m(ctx, job)
		}
		board, err := goban.NewBoard(job.Position)
		var dead []goban.Point
		for _, vertex := range vertices {
			p, _ := job.Position.Size.ParseVertex(vertex)
			dead = append(dead, p)
		}
		return gkeabi.Report{Status: gkeabi.StatusMap(board, dead)}, err
	}).player(gkeabi.FeatureDeadStones)
}

func small(a, b Player, games int) Settings {
	return Settings{A: a, B: b, Games: games, Size: goban.Square(5), Komi: 0.5, RandomMoves: 3, Margin: time.Second}
}

// quick is a match of real, short games.
func quick(games int) Settings {
	s := small(fills.judging(), fills.judging(), games)
	s.Size, s.Rules = goban.Square(4), goban.Chinese
	return s
}

func play(t *testing.T, dir string, s Settings) Summary {
	t.Helper()
	summary, err := Runner{Dir: dir}.Run(t.Context(), s)
	require.NoError(t, err)
	return summary
}

// results reads results.jsonl as a stranger's program would, in order of game.
func results(t *testing.T, dir string) (list []Result) {
	t.Helper()
	for line := range strings.Lines(read(t, dir, resultsFile)) {
		var r Result
		require.NoError(t, json.Unmarshal([]byte(line), &r), line)
		list = append(list, r)
	}
	slices.SortStableFunc(list, func(a, b Result) int { return a.Game - b.Game })
	return list
}

func record(t *testing.T, dir string, game int) *sgf.Node {
	t.Helper()
	file, err := sgf.ReadFile(filepath.Join(dir, gameFile(game)))
	require.NoError(t, err)
	require.Empty(t, file.Warnings)
	return file.Games[0]
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	return filepath.Join(dir, name)
}

// untimed leaves out what differs between two runs of the same games.
func untimed(s Summary) Summary {
	s.A.Seconds, s.A.LongestSeconds, s.B.Seconds, s.B.LongestSeconds = 0, 0, 0, 0
	return s
}
