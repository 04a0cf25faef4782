package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/refengine/internal/playout"
	"github.com/gkekit/gkekit/refengine/internal/prior"
)

// centerGames writes games on 5x5 whose teacher always opens in the center,
// and expects Black to get the whole board.
func centerGames(t *testing.T) string {
	owners := make([]int8, 25)
	for i := range owners {
		owners[i] = 100
	}
	line, err := json.Marshal(record{5, []turn{{12, map[int]float32{12: 1}, owners}, {7, map[int]float32{25: 1}, owners}}})
	require.NoError(t, err)
	var text []byte
	for range 40 {
		text = append(append(text, line...), '\n')
	}
	path := filepath.Join(t.TempDir(), "games.jsonl")
	require.NoError(t, os.WriteFile(path, text, 0o600))
	return path
}

func TestLearnersLowerTheirLoss(t *testing.T) {
	training, validation, err := readPositions([]string{centerGames(t)})
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(1, 1))
	for _, l := range []learner{newPriorLearner(random), newPlayoutLearner()} {
		s := new(sample)
		s.set(validation[0], random)
		before := l.study(s, 0).loss
		learn(l, training, validation, 1, random)
		assert.Less(t, l.study(s, 0).loss, before-0.5)
	}
}

func TestCommandsWriteWeights(t *testing.T) {
	games, out := centerGames(t), filepath.Join(t.TempDir(), "weights.bin")
	read := func() []byte {
		data, err := os.ReadFile(out)
		require.NoError(t, err)
		return data
	}
	require.NoError(t, run([]string{"prior", "-epochs", "1", "-out", out, games}))
	assert.NoError(t, playout.CheckFile("prior", string(read()), prior.FeatureHash()))
	assert.Len(t, playout.Weights(string(read())), prior.Features*prior.Units)
	require.ErrorContains(t, run([]string{"balance", "-weights", out, games}), "not a file of playout weights")

	require.NoError(t, run([]string{"playout", "-epochs", "1", "-out", out, games}))
	learned := read()
	require.NoError(t, run([]string{"balance", "-steps", "0", "-weights", out, games}))
	assert.Equal(t, learned, read())
	require.NoError(t, run([]string{"balance", "-steps", "100", "-weights", out, games}))
	assert.NotEqual(t, learned, read())
}

func TestRefusesBadGames(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.jsonl")
	for text, want := range map[string]string{
		``:            "no games",
		`{"size":99}`: "game 1: board size",
		`{"size":5,"turns":[{"played":3},{"played":3}]}`: "on a stone",
	} {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		assert.ErrorContains(t, run([]string{"prior", path}), want)
	}
}
