package network

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gkekit/gkekit/engine"
	"github.com/gkekit/gkekit/engine/board"
	"github.com/gkekit/gkekit/engine/network/internal/kernel"
	"github.com/gkekit/gkekit/gkeabi"
	"github.com/gkekit/gkekit/goban"
	"github.com/gkekit/gkekit/internal/kittest/randomnet"
)

// These tests need no real network. tests/network compares with KataGo.

func random(t testing.TB, version int) *Network {
	n, err := Read(bytes.NewReader(randomnet.Model(version, false)))
	require.NoError(t, err)
	return n
}

func unzipped(t testing.TB, version int, text bool) []byte {
	r, err := gzip.NewReader(bytes.NewReader(randomnet.Model(version, text)))
	require.NoError(t, err)
	data, err := io.ReadAll(r)
	require.NoError(t, err)
	return data
}

// randomBatch returns games of random moves, each with another symmetry.
func randomBatch(t testing.TB, size goban.Size, n int) []engine.Evaluation {
	var random board.Rand
	batch := make([]engine.Evaluation, n)
	for i := range batch {
		g, err := board.NewGame(goban.Position{Size: size, Rules: goban.Chinese, Komi: 7})
		require.NoError(t, err)
		for range size.Area() / 2 {
			if p := g.Empties()[random.Below(uint32(len(g.Empties())))]; g.Legal(p) {
				g.Play(p)
			}
		}
		batch[i] = engine.Evaluation{Game: g, Symmetry: board.Symmetry(i % 8)}
	}
	return batch
}

func numbers(a *engine.Answer) []float32 {
	return slices.Concat(a.Policy[:], a.Ownership[:], []float32{a.WinRate, a.Score / 20, a.FinalScore / 20, a.ScoreDeviation / 20})
}

func TestPlainGoGivesTheSameAnswers(t *testing.T) {
	defer func(was bool) { kernel.Vector = was }(kernel.Vector)
	if !Accelerated() {
		t.Skip("this processor runs plain Go anyway")
	}
	for _, version := range []int{8, 15, 17} {
		for _, size := range []goban.Size{goban.Square(2), {Width: 11, Height: 6}} {
			n, fast, plain := random(t, version), randomBatch(t, size, 2), randomBatch(t, size, 2)
			kernel.Vector = true
			require.NoError(t, n.NewEvaluator().Evaluate(t.Context(), fast))
			kernel.Vector = false
			require.NoError(t, n.NewEvaluator().Evaluate(t.Context(), plain))
			for i := range fast {
				require.InDeltaSlice(t, numbers(&plain[i].Answer), numbers(&fast[i].Answer), 1e-3)
			}
		}
	}
}

func TestAnAnswerDependsOnNothingButItsQuestion(t *testing.T) {
	n := random(t, 17)
	used := n.NewEvaluator()
	for _, size := range []goban.Size{goban.Square(25), goban.Square(3), {Width: 2, Height: 19}, goban.Square(9)} {
		batch, alone := randomBatch(t, size, 7), randomBatch(t, size, 7)
		require.NoError(t, used.Evaluate(t.Context(), batch))
		for i := range batch {
			require.NoError(t, n.NewEvaluator().Evaluate(t.Context(), alone[i:i+1]))
			require.True(t, alone[i].Answer == batch[i].Answer, "%v, question %d", size, i)
		}
	}
}

func TestHelpersChangeNoAnswer(t *testing.T) {
	n := random(t, 17)
	n.widest = 256 // so that it is worth helping
	owner, stranger, size := n.NewEvaluator(), random(t, 8).NewEvaluator(), goban.Size{Width: 13, Height: 9}
	want, got := randomBatch(t, size, 2), randomBatch(t, size, 2)
	require.NoError(t, owner.Evaluate(t.Context(), want))
	require.False(t, n.NewEvaluator().Help(owner), "there is no batch")

	var helpers sync.WaitGroup
	var helped atomic.Int32
	ctx, stop := context.WithCancel(t.Context())
	defer helpers.Wait()
	defer stop()
	for range 3 {
		helpers.Go(func() {
			for e := n.NewEvaluator(); ctx.Err() == nil; runtime.Gosched() {
				assert.False(t, stranger.Help(owner))
				if e.Help(owner) {
					helped.Add(1)
				}
			}
		})
	}
	for helped.Load() < 5 {
		require.NoError(t, owner.Evaluate(t.Context(), got))
		require.True(t, want[0].Answer == got[0].Answer && want[1].Answer == got[1].Answer)
	}
}

func TestEvaluateDoesNotAllocate(t *testing.T) {
	e, batch := random(t, 17).NewEvaluator(), randomBatch(t, goban.Square(9), 8)
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		if e.Evaluate(t.Context(), batch) != nil || e.Evaluate(t.Context(), batch[:3]) != nil {
			t.Fail()
		}
	}))
}

func TestEvaluateRefuses(t *testing.T) {
	e, batch := random(t, 8).NewEvaluator(), randomBatch(t, goban.Square(5), 1)
	assert.ErrorContains(t, e.Evaluate(t.Context(), append(batch, randomBatch(t, goban.Square(6), 1)...)), "mixes boards")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, e.Evaluate(ctx, batch), context.Canceled)
	assert.NoError(t, e.Evaluate(t.Context(), batch))

	for i := range e.network.tip.scale {
		e.network.tip.scale[i] = 3e38
	}
	assert.ErrorContains(t, e.Evaluate(t.Context(), batch), "not finite")
}

func TestBadFilesAreNamed(t *testing.T) {
	zipped, binary, text := randomnet.Model(15, false), string(unzipped(t, 15, false)), string(unzipped(t, 15, true))
	flipped := slices.Clone(zipped)
	flipped[len(flipped)-6] ^= 1
	weights := strings.Index(binary, "@BIN@") + 5
	edit := func(old, with string) string { return strings.Replace(text, old, with, 1) }
	for _, c := range [][2]string{
		{"", "empty"},
		{string(zipped[:len(zipped)/2]), "cut short"},
		{string(zipped[:len(zipped)-3]), "cut short"},
		{string(zipped[:5]), "cut short"},
		{binary[:len(binary)-9], "cut short"},
		{string(flipped), "damaged: gzip: invalid checksum"},
		{binary + "more", "more follows"},
		{binary[:weights] + "\xff\xff\xff\xff" + binary[weights+4:], `layer "layer2": a weight is NaN`},
		{string(randomnet.Gzip([]byte("1\n0.01 0.02\n"))), "Leela Zero"},
		{"\x08\x07\x12\x07pytorch", "ONNX"},
		{"version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		{"<!DOCTYPE html>", "web page"},
		{"(;GM[1] FF[4])", "not a KataGo model"},
		{strings.Repeat("\x00", 1000), "not a KataGo model"},
		{edit("\n15\n", "\n5\n"), "version 5 is too old"},
		{edit("\n15\n", "\n18\n"), "version 18 is too new"},
		{edit("150\n0\n", "150\n2\n"), "metadata of version 2"},
		{edit("150\n0\n0\n0\n", "150\n0\n0\n1\n"), "newer than"},
		{edit("gpool_block", "new_block"), `unknown kind of block "new_block"`},
		{edit("ACTIVATION_RELU", "ACTIVATION_GELU"), "unknown activation"},
		{edit("\n22\n20\n1\n1\n", "\n22\n21\n1\n1\n"), "the number of outputs is 21, not 20"},
		{edit("layer1\n3\n20\n", "layer1\n3\n2000000000\n"), "not from 1 to 4096"},
	} {
		_, err := Read(strings.NewReader(c[0]))
		assert.ErrorContains(t, err, c[1])
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, text := random(t, 12), unzipped(t, 12, true)
	for _, file := range [][]byte{
		unzipped(t, 12, false), text, bytes.TrimSpace(text), bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")),
		append([]byte("\xef\xbb\xbf"), text...),
	} {
		got, err := Read(bytes.NewReader(file))
		require.NoError(t, err)
		assert.True(t, assert.ObjectsAreEqual(want, got))
	}
}

func TestMemoryIsLimited(t *testing.T) {
	n := random(t, 15)
	_, err := read(bytes.NewReader(randomnet.Model(15, false)), n.Bytes-1)
	assert.ErrorIs(t, err, gkeabi.ErrNoMemory)

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = Read(strings.NewReader("huge 8 22 19 trunk 1 4096 1 1 1 1 conv 9 9 22 4096 1 1 @BIN@"))
	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, "cut short")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}

func TestLoadSharesTheWeightsUntilTheFileChanges(t *testing.T) {
	dir, err := os.MkdirTemp("", "network") // t.TempDir cannot clean up under Wine
	require.NoError(t, err)
	defer os.Remove(dir)
	path := filepath.Join(dir, "network.bin.gz")
	defer os.Remove(path)
	_, err = Load(path)
	assert.ErrorIs(t, err, os.ErrNotExist)
	var first *Network
	for i, version := range []int{8, 8, 15} {
		if i != 1 {
			require.NoError(t, os.WriteFile(path, randomnet.Model(version, false), 0o666))
		}
		n, err := Load(path)
		require.NoError(t, err)
		if i == 0 {
			first = n
		}
		assert.Equal(t, fmt.Sprint("random", version), n.Name)
		assert.Equal(t, version == 8, n == first)
	}
}

func FuzzRead(f *testing.F) {
	for _, version := range []int{8, 15, 17} {
		f.Add(unzipped(f, version, false))
	}
	f.Add(unzipped(f, 12, true))
	batch := randomBatch(f, goban.Size{Width: 3, Height: 6}, 2)
	f.Fuzz(func(t *testing.T, file []byte) {
		n, err := read(bytes.NewReader(file), 16<<20)
		if err == nil {
			err = n.NewEvaluator().Evaluate(t.Context(), batch)
		}
		if err == nil {
			require.InDelta(t, 0.5, batch[0].WinRate, 0.5)
		}
	})
}
