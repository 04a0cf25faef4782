package gnugo

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest"
	"github.com/gkekit/gkekit/internal/toolchain/gnugo"
)

func TestWrapUnpatchedSource(t *testing.T) {
	source, err := gnugo.Source(t.Context())
	require.NoError(t, err)
	out := t.TempDir()
	cmd := exec.CommandContext(t.Context(), kittest.GKE(t), "wrap", source, "--name", "gnugo", "--args", "--mode gtp --level 1 --seed 77",
		"--target", "linux-amd64", "--out", out, "--run", "^(file|library)/|sense/(score-side|ko)$")
	cmd.Env = append(cmd.Environ(), "CFLAGS=-O0") // which compiles in a third of the time
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "is under the GPL, which binds the library too")

	engine, debian := spawn(t, filepath.Join(out, "linux-amd64", "gnugo.so")), newPeer(t, "--level", "1", "--seed", "77")
	for p := (goban.Position{Size: goban.Square(9), Komi: 6.5}); len(p.Moves) < 10; {
		got := run(t, engine, gkeabi.Request{Kind: gkeabi.KindMove, Position: p, Seed: 77}).Move
		require.Equal(t, move(t, p.Size, p.Next().String(), debian.ask("genmove", p).Move), got, "move %d", len(p.Moves)+1)
		p = p.With(got)
	}
	assert.Equal(t, "3.8", engine.Info().Version)
	assert.Subset(t, engine.Info().Features, []gkeabi.Feature{gkeabi.FeatureScore, gkeabi.FeatureDeadStones, gkeabi.FeatureBestMoves, gkeabi.FeatureClock})
}
