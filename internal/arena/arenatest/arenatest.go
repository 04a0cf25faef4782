// Package arenatest has engines for the tests of matches, tournaments and tunings.
package arenatest

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host"
)

// A Mind is an engine that is only a function.
type Mind func(context.Context, *gkeabi.Job) (gkeabi.Report, error)

// Think calls m.
func (m Mind) Think(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) { return m(ctx, job) }

// Source opens m as the engine "Test 1".
func (m Mind) Source(features ...gkeabi.Feature) host.Source {
	return host.Linked(gkeabi.Descriptor{
		Name: "Test", Version: "1", MaxSize: 19, Features: features,
		Options: []gkeabi.Option{
			gkeabi.IntOption("level", 1, 1, 9, ""), gkeabi.IntOption("best_moves", 1, 1, 99, ""), gkeabi.PathOption("weights", "", ""),
		},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return m, nil },
	})
}

// Answers always gives one move.
func Answers(move goban.Move) Mind {
	return func(context.Context, *gkeabi.Job) (gkeabi.Report, error) { return gkeabi.Report{Move: move}, nil }
}

// Resigns does so at once.
var Resigns = Answers(goban.Empty.Resign())

// Fills plays a legal point that its seed picks, and passes if there is none.
var Fills Mind = func(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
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

// Weakness is how many Elo a Simulated engine loses by its options. It is best
// with x at 7, scale at 100 and depth at 3.
func Weakness(options gkeabi.Options) float64 {
	x, scale, depth := (options.Float("x")-7)/5, math.Log10(options.Float("scale")/100)/1.5, (options.Float("depth")-3)/4
	return 200 * (x*x + scale*scale + depth*depth)
}

// Simulated resigns at each move with a chance that grows with its Weakness, so
// that two of them win by about the Elo formula.
func Simulated() host.Source {
	think := Mind(func(ctx context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
		rng := rand.New(rand.NewPCG(uint64(job.Seed), uint64(len(job.Position.Moves))))
		if rng.ExpFloat64() < 0.3*math.Pow(10, Weakness(job.Options)/400) {
			return Resigns(ctx, job)
		}
		return Fills(ctx, job)
	})
	return host.Linked(gkeabi.Descriptor{
		Name: "Simulated", Version: "1", MaxSize: 19,
		Options: []gkeabi.Option{
			gkeabi.FloatOption("x", 3, 0, 10, ""), gkeabi.FloatOption("scale", 10, 1, 1e6, ""),
			gkeabi.IntOption("depth", 6, 1, 9, ""), gkeabi.BoolOption("book", true, ""),
		},
		New: func(gkeabi.Env) (gkeabi.Engine, error) { return think, nil },
	})
}

// With returns a source with one more option set.
func With(s host.Source, name, value string) host.Source {
	return s.With(host.WithOptions(map[string]string{name: value}))
}

// Read returns the text of a file in a folder.
func Read(t testing.TB, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(data)
}

// Write makes a file in a folder, and returns its path.
func Write(t testing.TB, dir, name, text string) string {
	t.Helper()
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	return filepath.Join(dir, name)
}
