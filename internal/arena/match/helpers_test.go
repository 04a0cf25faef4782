package match

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/goban/sgf"
	"github.com/gkekit/gkekit/internal/arena/arenatest"
)

// A mind is an engine that is only a function.
type mind arenatest.Mind

func (m mind) player(features ...gkeabi.Feature) Entrant {
	return Entrant{Source: arenatest.Mind(m).Source(features...)}
}

func answers(move goban.Move) mind { return mind(arenatest.Answers(move)) }

var (
	passes  = answers(goban.Empty.Pass())
	resigns = mind(arenatest.Resigns)
	fills   = mind(arenatest.Fills)

	read, write, with = arenatest.Read, arenatest.Write, arenatest.With
)

// judging returns a player that moves as m does, and calls these stones dead.
func (m mind) judging(vertices ...string) Entrant {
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

func small(a, b Entrant, games int) Settings {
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

// untimed leaves out what differs between two runs of the same games.
func untimed(s Summary) Summary {
	s.A.Seconds, s.A.LongestSeconds, s.B.Seconds, s.B.LongestSeconds = 0, 0, 0, 0
	return s
}
