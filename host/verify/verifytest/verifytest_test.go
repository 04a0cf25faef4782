package verifytest_test

import (
	"context"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/host/verify/verifytest"
)

// player claims no features and answers at once, with a random move.
type player struct{}

func (player) Think(_ context.Context, job *gkeabi.Job) (gkeabi.Report, error) {
	board, err := goban.NewBoard(job.Position)
	if err != nil {
		return gkeabi.Report{}, err
	}
	color := job.Position.Next()
	if job.Options.Bool("colorblind") {
		color = goban.Black
	}
	for _, i := range rand.New(rand.NewPCG(uint64(job.Seed), uint64(len(job.Position.Moves)))).Perm(board.Size().Area()) {
		if m := color.Play(board.Size().Point(i)); board.Legal(m) && !board.IsEye(color, m.Point) {
			return gkeabi.Report{Move: m}, nil
		}
	}
	return gkeabi.Report{Move: color.Pass()}, nil
}

var descriptor = gkeabi.Descriptor{
	Name:    "Random",
	Options: []gkeabi.Option{gkeabi.BoolOption("colorblind", false, "Always moves for Black.")},
	New:     func(gkeabi.Env) (gkeabi.Engine, error) { return player{}, nil },
}

func TestMinimalEnginePasses(t *testing.T) { verifytest.Run(t, descriptor) }

func TestSerializedEnginePasses(t *testing.T) { verifytest.Run(t, gkeabi.Serialize(descriptor)) }

func TestFaultyEngineFails(t *testing.T) {
	const marker = "VERIFYTEST_FAULTY"
	if os.Getenv(marker) != "" {
		verifytest.Run(t, descriptor, "colorblind=true")
		return
	}
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFaultyEngineFails$/sense/side-to-move")
	cmd.Env = append(os.Environ(), marker+"=1")
	output, err := cmd.CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "--- FAIL: TestFaultyEngineFails/sense/side-to-move")
	assert.Contains(t, string(output), "verifytest_test.go", "the failure should point at the author's own test")
}

func TestNeedsNoOtherModule(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}} {{len .CgoFiles}}{{end}}").Output()
	require.NoError(t, err)
	require.NotEmpty(t, output)
	for line := range strings.Lines(string(output)) {
		assert.Regexp(t, `^github.com/gkekit/gkekit/\S+ 0\n$`, line)
	}
}
